/* Preparing a queue's indirect draws. Read as both C and GLSL. */
#ifndef WINNOW_INTERNAL_PREPARE_H
#define WINNOW_INTERNAL_PREPARE_H

#include "winnow/layout.h"

/* What becomes of a draw's indices. Those from WIDEN up are written anew, 32 bits each. */
#define WN_REWRITE_NONE 0U
#define WN_REWRITE_PATTERN 1U /* Quads without indices borrow the context's. */
#define WN_REWRITE_WIDEN 2U
#define WN_REWRITE_QUADS 3U /* To a triangle list. */
#define WN_REWRITE_LOOPS 4U /* To line strips. */

/* New indices to allow for each old one. */
#define WN_REWRITE_GROWTH(rewrite) ((rewrite) == WN_REWRITE_WIDEN ? 1U : 2U)

#define WN_QUAD_CORNER(index) ((0x320210U >> 4U * (index)) & 3U)

/* Records `first_record` up to `end_record` of one draw. Every address can be read. */
WN_STRUCT(WnPrepareJob)
{
    WN_POINTER(WnWords) records;
    WN_POINTER(WnWords) count;
    WN_POINTER(WnWords) indices; /* The start of the VkBuffer. */
    wn_uint stride;              /* Words. */
    wn_uint first_record;
    wn_uint end_record;
    wn_uint max_count;
    wn_uint counted;

    wn_uint index_size;  /* Bytes; 0 without indices. */
    wn_uint first_index; /* Of the bound range. */
    wn_uint element_limit;
    wn_uint instance_limit;

    wn_uint rewrite;
    wn_uint restarts;
    wn_uint room; /* In old indices. */

    /* Where the results go, in words of the scratch buffer. The count precedes the records. */
    wn_uint new_records;
    wn_uint new_stride;
    wn_uint new_indices;
    wn_uint unused;
};

WN_ARRAY(WnPrepareJobs, WnPrepareJob, 8)

WN_STRUCT(WnPreparePush)
{
    WN_POINTER(WnPrepareJobs) jobs;
    WN_POINTER(WnWords) scratch;
    wn_uint job_count;
};

#endif
