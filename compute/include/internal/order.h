/* What the kernels that sort slots into spatial order read. Read as both C and GLSL. */
#ifndef WINNOW_INTERNAL_ORDER_H
#define WINNOW_INTERNAL_ORDER_H

#include "internal/edit.h"
#include "internal/sort.h"

/* The key is a position on a curve, sorted in two halves with the low one first. */
#define WN_ORDER_LOW_BITS 30U
#define WN_ORDER_HIGH_BITS 28U

/* A dispatch takes the `count` items from `first` on. */
WN_STRUCT(WnOrderPush)
{
    WnSlots slots;
    WnSlots draft; /* Until it is filled, its spheres hold the keys' high halves. */
    WN_POINTER(WnNodes) trunks;
    WN_POINTER(WnItems) items;
    WN_POINTER(WnWords) state;
    wn_uint trunk_count;
    wn_uint first;
    wn_uint count;
    wn_uint high_half;
    wn_uint keyed;  /* The slots that there were when the sort began. */
    wn_uint sorted; /* Those of them that were not empty. */
};

#endif
