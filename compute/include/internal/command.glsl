#ifndef WINNOW_INTERNAL_COMMAND_GLSL
#define WINNOW_INTERNAL_COMMAND_GLSL

#include "internal/cull.h"

// Draws a part for a span of the list.
void write_command(WnWords commands, uint at, bool indexed, WnDraw draw, WnRun span)
{
    commands.at[at] = draw.count;
    commands.at[at + 1] = span.end - span.first;
    commands.at[at + 2] = draw.first;
    commands.at[at + 3] = indexed ? uint(draw.base_vertex) : span.first;
    if (indexed) {
        commands.at[at + 4] = span.first;
    }
}

#endif
