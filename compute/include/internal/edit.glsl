// What the kernels that add, move, change and remove instances share.
#ifndef WINNOW_INTERNAL_EDIT_GLSL
#define WINNOW_INTERNAL_EDIT_GLSL

#include "internal/workgroup.glsl"

#include "internal/bounds.glsl"
#include "internal/slots.glsl"

layout(push_constant) uniform Push { WnEditPush push; };

// Twice WN_MAX_COORDINATE, so that nothing fails here that the CPU has let through.
const float FARTHEST = 2e18;

struct Pose {
    WnTransform transform;
    vec3 remainder; // Of its translation.
};

bool has_flag(uint flag)
{
    return (push.flags & flag) != 0;
}

uint edit_count()
{
    uint stored = has_flag(WN_EDIT_COUNTED) ? push.stored_count.at[0] : ~0u;
    return min(push.count, stored - min(stored, push.earlier));
}

// False if the edit names no instance.
bool find_target(uint i, out uint target, out Resident found)
{
    target = has_flag(WN_EDIT_LISTED) ? push.targets.at[i] : push.first + i;
    uint index = target & (has_flag(WN_EDIT_TOLD_MIRRORING) ? ~WN_ENTRY_MIRRORED : ~0u);
    return index < push.index_count && find(SLOTS(push.slots), index, found);
}

uint claim_of(uint i, uint radius)
{
    return WN_CLAIMED | i << 8 | radius & WN_BIAS_MASK;
}

// In 64 bits, as an array of the host's can be longer than an index reaches.
WnVectors element(WnVectors array, uint i, uint stride)
{
    return WnVectors(add_wide(uvec2(array), multiply_wide(i, 16 * stride)));
}

Pose new_pose(uint i)
{
    WnVectors rows = element(push.new_rows, i, push.row_stride);
    Pose pose = Pose(WnTransform(vec4[](rows.at[0], rows.at[1], rows.at[2])), vec3(0));
    if (has_flag(WN_EDIT_READS_REMAINDERS)) {
        pose.remainder = element(push.new_remainders, i, push.remainder_stride).at[0].xyz;
    }
    return pose;
}

Pose pose_of(uint index)
{
    Pose pose = Pose(push.transforms.at[index], vec3(0));
    if (has_flag(WN_EDIT_KEEPS_REMAINDERS)) {
        pose.remainder = push.extras.remainders.at[index].translation.xyz;
    }
    return pose;
}

// By the bits, since a compiler may assume that no float is a NaN.
bool within_reach(vec4 v)
{
    return all(lessThanEqual(floatBitsToUint(v) & 0x7FFFFFFFu, uvec4(floatBitsToUint(FARTHEST))));
}

// Writes to the next tree as well, if the instance has been copied there.
void store(uint index, Resident was, vec4 sphere, WnTag tag)
{
    fill(SLOTS(push.slots), was, sphere, tag);
    Resident copy;
    if (has_flag(WN_EDIT_KEEPS_DRAFT) && find(SLOTS(push.extras.draft), index, copy)) {
        fill(SLOTS(push.extras.draft), copy, sphere, tag);
    }
}

// Moves a box from about zero to the pose, and returns what its centre has no digits left for.
// The sum is Knuth's, which is exact.
vec3 translate_exactly(inout Box box, vec3 translation, vec3 remainder)
{
    precise vec3 small = box.centre + remainder;
    precise vec3 sum = translation + small;
    precise vec3 small_part = sum - translation;
    precise vec3 lost = (translation - (sum - small_part)) + (small - small_part);
    box.centre = sum;
    box.error += 4 * EPSILON * (abs(small) + abs(remainder) + EPSILON * abs(translation));
    return lost;
}

// Fits the instance's sphere to its pose, and settles the traits that follow from that.
void fit(Resident was, WnTag tag, Pose pose, uint bias)
{
    uint index = tag.entry & WN_ENTRY_INDEX_MASK;
    bool has_own_bounds = (tag.traits & WN_TRAIT_OWN_BOUNDS) != 0;
    WnMeshBounds bounds = push.bounds.at[tag.traits & WN_TRAIT_MESH_MASK];
    if (has_own_bounds) {
        // LODs go by the radius, so a smaller one would make them too coarse.
        float least = bounds.radius;
        bounds = push.extras.own_bounds.at[index];
        bounds.radius = max(bounds.radius, least);
    }
    mat3x4 rows = rows_of(pose.transform);
    bool sound = within_reach(rows[0]) && within_reach(rows[1]) && within_reach(rows[2]) &&
                 within_reach(vec4(pose.remainder, 0));
    Box box;
    if (has_flag(WN_EDIT_KEEPS_REMAINDERS)) {
        box = transform_box(mat3x4(mat3(rows)), bounds);
        vec3 lost = translate_exactly(box, transpose(rows)[3], pose.remainder);
        push.extras.remainders.at[index] = WnRemainder(vec4(pose.remainder, 0), vec4(lost, 0));
    } else {
        box = transform_box(rows, bounds);
    }
    float radius = bounds.radius * largest_stretch(mat3(rows)) + sum_of(box.error);
    vec4 sphere = vec4(box.centre, radius * (1 + 16 * EPSILON));
    sound = sound && within_reach(vec4(sphere.xyz, sphere.w / 8));
    sphere = sound ? sphere : vec4(0);
    sphere.w = pack_radius(sphere.w, bias);

    // By volume. A cube's figure is 0.19.
    bool slender = sound && !has_own_bounds && abs(determinant(box.axes / sphere.w)) < 0.125;
    bool live = sound && (tag.traits & WN_TRAIT_HIDDEN) == 0;
    tag.traits &= ~(WN_TRAIT_SLENDER | WN_TRAIT_LIVE | WN_TRAIT_BROKEN);
    tag.traits |= (slender ? WN_TRAIT_SLENDER : 0) | (live ? WN_TRAIT_LIVE : 0) |
                  (sound ? 0 : WN_TRAIT_BROKEN);
    store(index, was, sphere, tag);
}

// An instance keeps the pose that it had before the update's first move, unless it had none.
void keep_previous(uint index, WnTag was)
{
    uint serial = push.extras.serial;
    WnPreviousArray previous = push.extras.previous;
    if (was.traits == 0 || (previous.at[index].serial & ~WN_SERIAL_NEW) != serial) {
        bool had_none = was.traits == 0 || (was.traits & WN_TRAIT_BROKEN) != 0;
        Pose pose = pose_of(index);
        previous.at[index] = WnPrevious(pose.transform, pose.remainder, serial | (had_none ? WN_SERIAL_NEW : 0));
    }
}

// For a range, the caller stores the transforms.
void place(Resident was, WnTag tag, Pose pose, uint bias)
{
    uint index = tag.entry & WN_ENTRY_INDEX_MASK;
    if (has_flag(WN_EDIT_KEEPS_PREVIOUS)) {
        keep_previous(index, was.tag);
    }
    if (has_flag(WN_EDIT_LISTED)) {
        push.transforms.at[index] = pose.transform;
    }
    fit(was, tag, pose, bias);
}

#endif
