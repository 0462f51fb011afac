#version 460
// Shared memory that can be counted by hand.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint LANES = 1;

struct Padded {
    float first;
    vec3 second;
};

shared Padded padded[gl_WorkGroupSize.x / LANES + 1];
shared bool flags[LANES > 8 ? LANES : 8];

layout(binding = 0) buffer Result { float result; };

void main()
{
    padded[gl_LocalInvocationIndex].first = 1;
    flags[gl_LocalInvocationIndex] = true;
    barrier();
    result = flags[0] ? padded[0].first : 0;
}
