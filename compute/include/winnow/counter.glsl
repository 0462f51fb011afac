// Append and counter buffers for compute shaders, at one atomic per subgroup:
//
//     WN_COUNTED(Points, vec4, 16)
//     WN_BLOCK(Values) { Points points; };
//     layout(push_constant) uniform Push { Values values; };
//
//     wn_append(values.points, point);
//
// Include this before any WN_COUNTED. But for wn_workgroup_*, the calls may be made in divergent
// code, and invocations may name different buffers. A dispatch that moves a counter both ways must
// keep it clear of zero and the capacity, and must not consume what it appends.
#ifndef WINNOW_COUNTER_GLSL
#define WINNOW_COUNTER_GLSL

#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_KHR_shader_subgroup_ballot : require

#include "winnow/counter.h"

// Moves the count by `change`, and returns what it was. Whoever takes it out of range puts it back,
// so it never wraps, and the next dispatch or copy finds it clamped.
int wn_move_counter(WnCounter counter, int change)
{
    int before = atomicAdd(counter.state.count, change);
    int after = before + change;
    int capacity = int(counter.capacity);
    if (change > 0 && after > capacity) {
        atomicMin(counter.state.count, capacity);
        atomicAdd(counter.state.overflow, uint(min(after - capacity, change)));
    }
    if (change < 0 && after < 0) {
        atomicMax(counter.state.count, 0);
        atomicAdd(counter.state.underflow, uint(-max(after, change)));
    }
    return before;
}

// The count that this invocation would find, had the active ones each moved it by `step` in turn.
// Each round serves those that share the first one's counter, which is usually all of them.
int wn_step_counter(WnCounter counter, int step)
{
    uvec2 address = uvec2(counter.state);
    int found;
    bool served = false;
    while (!served) {
        served = subgroupBroadcastFirst(address) == address;
        uvec4 sharers = subgroupBallot(served);
        int change = step * int(subgroupBallotBitCount(sharers));
        int before = 0;
        if (subgroupElect()) {
            before = wn_move_counter(counter, change);
        }
        found = subgroupBroadcastFirst(before) + step * int(subgroupBallotExclusiveBitCount(sharers));
    }
    return found;
}

// Adds one, and gives the count before. False, with the count unchanged, at the capacity.
bool wn_increment(WnCounter counter, out uint index)
{
    index = uint(wn_step_counter(counter, 1));
    return index < counter.capacity;
}

// Takes one, and gives the count after. False, with the count unchanged, at zero.
bool wn_decrement(WnCounter counter, out uint index)
{
    index = uint(wn_step_counter(counter, -1) - 1);
    return index < counter.capacity;
}

shared int wn_workgroup_total, wn_workgroup_before;

// As wn_increment for the invocations that want it, at one atomic per workgroup, which is several
// times faster where many do. It has barriers, so all must call it, and with the same counter.
bool wn_workgroup_increment(WnCounter counter, bool wanted, out uint index)
{
    if (gl_LocalInvocationIndex == 0) {
        wn_workgroup_total = 0;
    }
    barrier();
    uvec4 wanting = subgroupBallot(wanted);
    int in_subgroup = int(subgroupBallotBitCount(wanting));
    int earlier = 0;
    if (subgroupElect()) {
        earlier = atomicAdd(wn_workgroup_total, in_subgroup);
    }
    barrier();
    if (gl_LocalInvocationIndex == 0 && wn_workgroup_total > 0) {
        wn_workgroup_before = wn_move_counter(counter, wn_workgroup_total);
    }
    barrier();
    index = uint(wn_workgroup_before + subgroupBroadcastFirst(earlier)) + subgroupBallotExclusiveBitCount(wanting);
    return wanted && index < counter.capacity;
}

// For each WN_COUNTED. They return false, and touch no element, if the buffer is full or empty.
#undef WN_COUNTED_FUNCTIONS
#define WN_COUNTED_FUNCTIONS(name, type)                                                           \
    bool wn_append(name to, type element)                                                          \
    {                                                                                              \
        uint index;                                                                                \
        bool fits = wn_increment(to.counter, index);                                               \
        if (fits) {                                                                                \
            to.elements.at[index] = element;                                                       \
        }                                                                                          \
        return fits;                                                                               \
    }                                                                                              \
    bool wn_workgroup_append(name to, bool wanted, type element)                                   \
    {                                                                                              \
        uint index;                                                                                \
        bool fits = wn_workgroup_increment(to.counter, wanted, index);                             \
        if (fits) {                                                                                \
            to.elements.at[index] = element;                                                       \
        }                                                                                          \
        return fits;                                                                               \
    }                                                                                              \
    bool wn_consume(name from, out type element)                                                   \
    {                                                                                              \
        uint index;                                                                                \
        bool found = wn_decrement(from.counter, index);                                            \
        if (found) {                                                                               \
            element = from.elements.at[index];                                                     \
        }                                                                                          \
        return found;                                                                              \
    }

#endif
