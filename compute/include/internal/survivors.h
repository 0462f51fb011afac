/* What gathering a batch's survivors reads and writes. Read as both C and GLSL. */
#ifndef WINNOW_INTERNAL_SURVIVORS_H
#define WINNOW_INTERNAL_SURVIVORS_H

#include "winnow/counter.h"
#include "winnow/layout.h"

#define WN_SURVIVORS_MARK 0U
#define WN_SURVIVORS_MARK_EXPANDED 1U
#define WN_SURVIVORS_MARK_SEGMENTS 2U /* Which stand in for a sorted range's commands. */
#define WN_SURVIVORS_COUNT 3U
#define WN_SURVIVORS_GATHER 4U

#define WN_MAX_SURVIVOR_CHUNKS 256U

/* Starts zeroed, as do the marks. */
WN_BLOCK(WnSurvivorTally)
{
    wn_uint marked_words; /* No mark lies past them. */
    wn_uint in_chunk[WN_MAX_SURVIVOR_CHUNKS];
};

WN_STRUCT(WnSurvivorsPush)
{
    WN_POINTER(WnSurvivorTally) tally;
    WN_POINTER(WnWords) marks; /* A bit for each entry of the list. */
    WN_POINTER(WnWords) list;
    WN_POINTER(WnWords) survivors;
    WN_POINTER(WnCounterState) counter;

    /* The range being marked. */
    WN_POINTER(WnView) expanded;
    WN_POINTER(WnWords) commands;
    WN_POINTER(WnWords) command_count;
    wn_uint command_words;

    wn_uint step;
};

#endif
