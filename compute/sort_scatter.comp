#version 460
// One pass of the sort, once its digits have been tallied.

#include "internal/scatter.glsl"

void main()
{
    if (take_share(pass, gl_WorkGroupID.x)) {
        scatter(sort_of(pass), false);
    }
}
