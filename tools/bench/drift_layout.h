/* What the shader that stands in for a simulation reads. Read as both C and GLSL. */
#ifndef WINNOW_BENCH_DRIFT_LAYOUT_H
#define WINNOW_BENCH_DRIFT_LAYOUT_H

#include "winnow/layout.h"

#define DRIFT_THREADS 256U

WN_STRUCT(DriftPush)
{
    WN_POINTER(WnTransforms) starts;
    WN_POINTER(WnTransforms) transforms;
    wn_uint start_count;
    wn_uint count;
    float half_size; /* Of the world. */
    float travelled; /* The furthest that any has gone along an axis. */
};

#endif
