// Tests one instance for one view and phase, and finds its bucket.
#ifndef WINNOW_INTERNAL_INSTANCE_TEST_GLSL
#define WINNOW_INTERNAL_INSTANCE_TEST_GLSL

#include "internal/walk.glsl"

struct Candidate {
    vec4 sphere;
    WnTag tag;
    bool inside; // No plane can reject it.
};

Box box_of(WnTag tag, uint bounds)
{
    uint index = tag.entry & WN_ENTRY_INDEX_MASK;
    WnPlacements placements = WnPlacements(push.instances.transforms, job.remainders, uint(REMAINDERS), 0);
    WnMeshBounds box = push.instances.bounds.at[bounds];
    if (OWN_BOUNDS && (tag.traits & WN_TRAIT_OWN_BOUNDS) != 0) {
        box = job.own_bounds.at[index];
    }
    return transform_box(wn_relative_transform(origin, placements, index), box);
}

vec3 centre_of(Candidate candidate)
{
    precise vec3 centre = wn_relative(origin, candidate.sphere.xyz);
    if (REMAINDERS) {
        centre += job.remainders.at[candidate.tag.entry & WN_ENTRY_INDEX_MASK].centre.xyz;
    }
    return centre;
}

bool in_frustum(vec3 centre, float radius, WnTag tag)
{
    uint mesh = tag.traits & WN_TRAIT_MESH_MASK;
    // The late phase tests the box afterwards, in box_shows.
    bool slender = !LATE && (tag.traits & WN_TRAIT_SLENDER) != 0;
    FOR_EACH_EYE(eye) {
        float outside = distance_outside(eye, centre, radius);
        if (outside <= radius && (outside == 0 || !slender || box_in_frustum(eye, box_of(tag, mesh)))) {
            return true;
        }
    }
    return false;
}

// `remembered` is its bit of history. Returns whether the phase finds it visible.
bool test_instance(Candidate candidate, bool remembered, out WnItem item)
{
    WnTag tag = candidate.tag;
    uint mesh = tag.traits & WN_TRAIT_MESH_MASK;
    WnMeshLods lods = push.lods.at[mesh];
    vec3 centre = centre_of(candidate);
    float radius = candidate.sphere.w;
    float distance = distance_to(centre, radius);
    uint layer = tag.traits >> WN_TRAIT_LAYER_SHIFT & WN_TRAIT_LAYER_MASK;
    uint casting = tag.traits >> WN_TRAIT_CASTING_SHIFT & WN_TRAIT_CASTING_MASK;
    bool kept = (tag.traits & WN_TRAIT_LIVE) != 0 && (criteria.layers >> layer & 1) != 0 &&
                casting != criteria.hidden_casting && near_and_large_enough(distance, radius);
    if (EARLY && !remembered) {
        kept = kept && is_prominent(distance, radius) &&
               (distance < criteria.seed_distance || distance_outside(PREVIOUS, centre, radius) > radius);
    }
    kept = kept && (candidate.inside || in_frustum(centre, radius, tag));

    uint lod = choose_lod(lods, distance, radius);
    bool mirrored = (tag.entry & WN_ENTRY_MIRRORED) != 0;
    uint facing = casting == criteria.two_sided_casting ? 2 : uint(mirrored);
    uint first_bucket = lods.buckets & WN_FIRST_BUCKET_MASK;
    item.key = first_bucket + lod * (lods.buckets >> WN_FACINGS_SHIFT) + facing;
    item.value = tag.entry | lod << WN_ENTRY_LOD_SHIFT;
    if (EARLY) {
        return kept && ((lods.buckets | criteria.mesh_flags) & WN_MESH_OCCLUDES) != 0;
    }
    if (!LATE || !kept) {
        return kept;
    }
    // What is plump and covers samples around its centre needs no box if that centre shows.
    bool solid = (tag.traits & WN_TRAIT_SLENDER) == 0 &&
                 radius >= criteria.occluder_scale * foreshortening(distance);
    if (solid && point_shows(0, centre)) {
        return true;
    }
    return box_shows(box_of(tag, push.mesh_capacity + mesh * (WN_ENTRY_LOD_MASK + 1) + lod), candidate.inside);
}

#endif
