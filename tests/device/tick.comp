#version 460
// Adds one to a word.

#include "winnow/layout.h"

layout(local_size_x = 1) in;
WN_BLOCK(Values) { WnWords ticks; };
layout(push_constant) uniform Push { Values values; };

void main()
{
    atomicAdd(values.ticks.at[0], 1);
}
