/* What the two shaders of the append case and their C agree on. Read as both C and GLSL. */
#ifndef WINNOW_BENCH_APPEND_LAYOUT_H
#define WINNOW_BENCH_APPEND_LAYOUT_H

#include "winnow/counter.h"

#define APPEND_THREADS 256U

/* An irregular half of the items, so that every subgroup diverges. */
#define IS_KEPT(item) (((item) * (item)*0x9E3779B9U) >> 31 == 0U)

#define OWN_ITEM                                                                                   \
    ((gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * APPEND_THREADS +                 \
     gl_LocalInvocationID.x)

WN_COUNTED(Items, wn_uint, 4)

WN_BLOCK(AppendValues)
{
    Items kept;
    wn_uint item_count;
};

WN_STRUCT(PlainAppendPush)
{
    WN_POINTER(ItemsElements) kept;
    WN_POINTER(ItemsElements) count;
    wn_uint capacity;
    wn_uint item_count;
};

#endif
