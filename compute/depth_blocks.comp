#version 460
// Makes the keys, and sorts each workgroup's block of them in shared memory.

#include "internal/depth_merging.glsl"
#include "winnow/instance.glsl"

// Leaves a squared depth's sign, its exponent and two bits more: eight bands as the depth doubles.
const uint WITHIN_BAND = (1 << 21) - 1;

shared uvec2 orders[THREADS], others[THREADS]; // The halves of the keys.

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

// ---- With few segments, each workgroup numbers the keys itself, which spares a dispatch ----

shared uint segment_starts[THREADS];

bool plans_alone()
{
    return WN_PLANS_ALONE(push.draw_count, THREADS);
}

// The first workgroup also leaves the ledger, for the kernels that follow.
void plan()
{
    uint segments = 2 * push.draw_count;
    uint own = instances_in(min(THREAD, segments - 1));
    uint total;
    uint start = workgroup_prefix(THREAD < segments ? own : 0, total);
    segment_starts[THREAD] = start;
    if (gl_WorkGroupID.x == 0 && THREAD <= segments) {
        push.segment_ledger.before_entry[THREAD] = uvec2(start, 0);
        if (THREAD == 0) {
            push.segment_ledger.count = segments;
            push.segment_ledger.chunk_shift = findMSB(THREADS); // One chunk, with zero before it.
        }
    }
    barrier();
}

uint start_of(uint segment)
{
    return plans_alone() ? segment_starts[min(segment, THREADS - 1)]
                         : sum_before(open_ledger(push.segment_ledger), segment).x;
}

uint segment_holding(uint n)
{
    uint segment = 0;
    for (uint step = first_step(2 * push.draw_count); step > 0; step /= 2) {
        segment += start_of(segment + step) <= n ? step : 0;
    }
    return segment;
}

// ---- A block ----

// Two cold loads away, so they are fetched while the keys are numbered.
WnOrigin origin;
WnPlacements placements;

uvec4 key_of(uint n, out WnRun span)
{
    uint segment = segment_holding(n);
    uint entry = push.list.at[push.segments.at[segment].first + n - start_of(segment)];
    WnSortedDraw draw = push.draws.at[segment / 2];
    WnSortedRange range = push.ranges.at[draw.range];
    span = WnRun(start_of(2 * range.first_draw), start_of(2 * (range.first_draw + range.draw_count)));
    WnInstance instance;
    instance.transform = wn_relative_transform(origin, placements, entry & WN_ENTRY_INDEX_MASK);
    uint depth = ordered_bits(squared_depth_of(wn_position(instance, draw.centre)));
    // Within a band the parts come together, and so share commands.
    uint rough = depth & ~WITHIN_BAND | draw.part & WITHIN_BAND;
    return make_key(draw.rough != 0 ? rough : ~depth, entry, draw.part, draw.range);
}

// Merges pairs of runs, until the block is one. Returns the key that ends up at THREAD.
uvec4 sort_block(uvec4 key, WnRun span)
{
    orders[THREAD] = order_of(key);
    barrier();
    for (uint run = 1; run < THREADS; run *= 2) {
        uint other = THREAD & -run ^ run;
        Search search = open_search(other, run, span, THREAD, key);
        for (uint step = run; step > 0; step /= 2) {
            int probe = probe_of(search, step);
            narrow(search, probe, orders[probe]);
        }
        uint place = (THREAD & ~run) + place_found(search) - other;
        barrier();
        orders[place] = key.xy;
        others[place] = key.zw;
        barrier();
        key = uvec4(orders[THREAD], others[THREAD]);
    }
    return key;
}

void main()
{
    origin = push.sorted.scene.origin;
    placements = push.sorted.scene.placements;
    if (plans_alone()) {
        plan();
    }
    uint count = start_of(2 * push.draw_count);
    WnDepthKeys target = keys_with(schedule_for(count).merges);
    for (uint first = gl_WorkGroupID.x * THREADS; first < count; first += gl_NumWorkGroups.x * THREADS) {
        uint n = first + THREAD;
        WnRun span;
        uvec4 key = key_of(min(n, count - 1), span);
        // A thread past the end is a range by itself, and so stays where it is.
        span = n < count ? WnRun(max(span.first, first) - first, span.end - first) : WnRun(THREAD, THREAD + 1);
        key = sort_block(key, span);
        if (n < count) {
            store_key(target, n, key);
        }
    }
}
