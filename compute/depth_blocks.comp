#version 460
// Makes the keys, and sorts each workgroup's block of them in shared memory.

#include "internal/depth_keys.glsl"
#include "winnow/instance.glsl"

// Leaves a squared depth's sign, its exponent and two bits more: eight bands as the depth doubles.
const uint WITHIN_BAND = (1 << 21) - 1;

shared uvec4 block[THREADS];

// Distance rather than depth along the view axis, so that turning the camera reorders nothing.
float squared_depth_of(vec3 point)
{
    vec3 from_eye = point - push.eye.xyz;
    float along_axis = dot(push.eye, vec4(point, 1));
    return push.orthographic != 0 ? along_axis * abs(along_axis) : dot(from_eye, from_eye);
}

// Compares as the float does, with both zeros equal.
uint ordered_bits(float value)
{
    uint magnitude = floatBitsToUint(abs(value));
    return (1u << 31) + (value < 0 ? -magnitude : magnitude);
}

uvec4 key_of(uint n)
{
    Ledger segments = open_ledger(push.segment_ledger);
    uint segment = entry_holding(segments, n);
    uint entry = push.list.at[push.segments.at[segment].first + n - sum_before(segments, segment).x];
    WnSortedDraw draw = push.draws.at[segment / 2];
    WnInstance instance = wn_decode_entry(push.sorted.scene, entry);
    uint depth = ordered_bits(squared_depth_of(wn_position(instance, draw.centre)));
    // Within a band the parts come together, and so share commands.
    uint rough = depth & ~WITHIN_BAND | draw.part & WITHIN_BAND;
    return make_key(draw.range, draw.rough != 0 ? rough : ~depth, entry, draw.part);
}

// Merges pairs of runs, until the block is one. Returns the key that ends up at THREAD.
uvec4 sort_block(uvec4 key)
{
    block[THREAD] = key;
    barrier();
    for (uint run = 1; run < THREADS; run *= 2) {
        uint other = THREAD & -run ^ run;
        uint lesser = 0;
        for (uint left = run; left > 0; left /= 2) {
            uint step = (left + 1) / 2;
            lesser += precedes(block[other + lesser + step - 1], key) ? step : 0;
        }
        barrier();
        block[(THREAD & ~run) + lesser] = key;
        barrier();
        key = block[THREAD];
    }
    return key;
}

void main()
{
    uint count = count_keys();
    for (uint first = gl_WorkGroupID.x * THREADS; first < count; first += gl_NumWorkGroups.x * THREADS) {
        uint n = first + THREAD;
        uvec4 key = key_of(min(n, count - 1));
        key = sort_block(n < count ? key : make_key(~0u, 0, 0, THREAD));
        if (n < count) {
            push.keys.at[n] = key;
        }
    }
}
