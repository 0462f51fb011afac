// Compares every sample of two depth images, a workgroup to a row. The kernel defines IMAGE.

#include "difference.h"

layout(local_size_x = 64) in;
layout(binding = 0) uniform IMAGE found_image;
layout(binding = 1) uniform IMAGE expected_image;
layout(push_constant) uniform Push { Comparison comparison; };

void main()
{
    Difference difference = comparison.difference;
    uint y = gl_WorkGroupID.x;
    uint compared = 0;
    for (uint x = gl_LocalInvocationID.x; x < comparison.width; x += gl_WorkGroupSize.x) {
        for (int i = 0; i < comparison.samples; i++, compared++) {
            float found = texelFetch(found_image, ivec2(x, y), i).x;
            float expected = texelFetch(expected_image, ivec2(x, y), i).x;
            if (floatBitsToUint(found) != floatBitsToUint(expected) &&
                atomicAdd(difference.samples_differing, 1) == 0) {
                difference.x = x;
                difference.y = y;
                difference.sample_index = i;
                difference.found = found;
                difference.expected = expected;
            }
        }
    }
    atomicAdd(difference.samples_compared, compared);
}
