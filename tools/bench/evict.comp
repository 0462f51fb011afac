#version 460
// Reads a large buffer of zeros, which pushes everything else out of the caches.

#extension GL_EXT_buffer_reference : require

layout(local_size_x = 128) in;
layout(constant_id = 0) const bool SKIM = false;
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Vectors { uvec4 at[]; };
layout(push_constant) uniform Push { Vectors vectors; uint count; };

void main()
{
    uvec4 seen = uvec4(0);
    const uint step = SKIM ? 4 : 1;
    const uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = step * gl_GlobalInvocationID.x; i < count; i += step * threads) {
        if (SKIM) {
            seen.x |= vectors.at[i].x;
        } else {
            seen |= vectors.at[i];
        }
    }
    // Never true, but the compiler cannot know, so it keeps the loads.
    if (seen != uvec4(0)) {
        vectors.at[0] = seen;
    }
}
