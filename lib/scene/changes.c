/* Hides instances, and gives them other meshes, batches or bounds. An instance has at most one
 * change in an update, which later calls amend. */
#include "scene/scene.h"

/* What a call asks of each instance. NULL leaves a thing as it is. */
typedef struct request {
    const bool *hidden;
    const wn_mesh_id *meshes;
    const uint32_t *batch;
    const bool *has_own_bounds;
    const wn_box *bounds;
} request;

static uint32_t with_trait(uint32_t traits, uint32_t trait, const bool *wanted)
{
    return wanted ? (traits & ~trait) | (*wanted ? trait : 0) : traits;
}

/* It may make a guise, which shows nowhere until an instance takes it. */
static wn_result new_traits(wn_scene *scene, const request *r, wn_instance_id id, uint32_t i,
                            uint32_t *out)
{
    uint32_t traits = scene->instances[wn_instance_index(id)].traits;
    traits = with_trait(traits, WN_TRAIT_HIDDEN, r->hidden);
    traits = with_trait(traits, WN_TRAIT_OWN_BOUNDS, r->has_own_bounds);
    const wn_mesh *old = &scene->meshes[traits & WN_TRAIT_MESH_MASK];
    const uint32_t base = r->meshes ? wn_mesh_index(r->meshes[i]) : old->base;
    const bool whole = traits & WN_TRAIT_OWN_BOUNDS && scene->meshes[base].bundles.count > 0;
    uint32_t mesh;
    WN_TRY(wn_find_guise(scene, base, r->batch ? *r->batch : old->batch, whole, &mesh));
    *out = (traits & ~WN_TRAIT_MESH_MASK) | mesh;
    return WN_OK;
}

static wn_result reserve(wn_scene *scene, uint32_t count)
{
    const wn_host *host = &scene->context->host;
    wn_edits *edits = &scene->edits;
    WN_TRY(WN_RESERVE_ZEROED(host, edits->places, edits->place_capacity, scene->index_count));
    const size_t most = WN_MIN((size_t)edits->change_count + count, scene->index_count);
    return WN_RESERVE(host, edits->changes, edits->change_capacity, most);
}

static WnChange *change_of(wn_edits *edits, uint32_t index)
{
    uint32_t place = edits->places[index] - edits->earlier_changes;
    if (place >= edits->change_count || edits->changes[place].index != index) {
        place = edits->change_count++;
        edits->places[index] = place + edits->earlier_changes;
        edits->changes[place] = (WnChange){.index = index};
    }
    return &edits->changes[place];
}

/* Only the GPU knows how the instance faces, so the mesh must serve all that the old one did. */
static void hand_over(wn_scene *scene, wn_mesh *from, wn_mesh *to)
{
    from->instance_count--;
    wn_count_instance(to);
    wn_mesh_needs_facings(scene, (uint32_t)(to - scene->meshes), from->facings);
}

/* The mesh to prefetch while ids[i] is dealt with, from a record that was prefetched before. */
static uint32_t mesh_ahead(const wn_scene *scene, const wn_instance_id *ids, uint32_t i,
                           uint32_t count)
{
    wn_prefetch_instance(scene, wn_id_ahead(ids, i, count));
    return wn_mesh_of(scene, ids[WN_MIN(i + WN_LOOKAHEAD / 2, count - 1)]);
}

static wn_result change(wn_scene *scene, const wn_instance_id *ids, uint32_t count, request r)
{
    uint32_t traits = 0;
    WN_TRY(wn_check_ids(scene, ids, count));
    WN_TRY(reserve(scene, count));
    for (uint32_t i = 0; !r.hidden && i < count; i++) { /* Hiding needs no guise. */
        wn_prefetch_mesh(scene, mesh_ahead(scene, ids, i, count));
        WN_TRY(new_traits(scene, &r, ids[i], i, &traits));
    }
    for (uint32_t i = 0; i < count; i++) {
        wn_prefetch_mesh(scene, mesh_ahead(scene, ids, i, count));
        wn_prefetch(scene->edits.places,
                    wn_instance_index(wn_id_ahead(ids, i, count)) * sizeof(uint32_t));
        const uint32_t index = wn_instance_index(ids[i]);
        (void)new_traits(scene, &r, ids[i], i, &traits); /* Every guise exists by now. */
        hand_over(scene, &scene->meshes[wn_mesh_of(scene, ids[i])],
                  &scene->meshes[traits & WN_TRAIT_MESH_MASK]);
        WnChange *amended = change_of(&scene->edits, index);
        amended->traits = scene->instances[index].traits = traits;
        if (r.bounds) {
            amended->bounds = wn_bounds_of(&r.bounds[i], 0);
            amended->has_bounds = true;
            scene->instance_arrays |= 1U << WN_INSTANCE_OWN_BOUNDS;
        }
    }
    return WN_OK;
}

wn_result wn_scene_hide_instances(wn_scene *scene, const wn_instance_id *ids, bool hidden,
                                  uint32_t count)
{
    return scene ? change(scene, ids, count, (request){.hidden = &hidden})
                 : WN_ERROR_INVALID_ARGUMENT;
}

wn_result wn_scene_swap_meshes(wn_scene *scene, const wn_instance_id *ids, const wn_mesh_id *meshes,
                               uint32_t count)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &scene->context->host;
    WN_TRY(wn_check_id_count(scene, ids, count));
    WN_REQUIRE(host, meshes || count == 0, "meshes must not be null");
    for (uint32_t i = 0; i < count; i++) {
        WN_CHECK(host, wn_is_mesh(scene, meshes[i]), WN_ERROR_STALE_ID,
                 "meshes[%u] must be a mesh of this scene", i);
    }
    return change(scene, ids, count, (request){.meshes = meshes});
}

wn_result wn_scene_swap_batch(wn_scene *scene, const wn_instance_id *ids, uint32_t batch,
                              uint32_t count)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_CHECK(&scene->context->host, batch < WN_MAX_BATCHES || batch == WN_OWN_BATCHES,
             WN_ERROR_LIMIT, "batch (%u) must be below WN_MAX_BATCHES, or WN_OWN_BATCHES", batch);
    return change(scene, ids, count, (request){.batch = &batch});
}

wn_result wn_scene_override_bounds(wn_scene *scene, const wn_instance_id *ids, const wn_box *bounds,
                                   uint32_t count)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_TRY(wn_check_id_count(scene, ids, count));
    for (uint32_t i = 0; bounds && i < count; i++) {
        WN_REQUIRE(&scene->context->host, wn_box_is_valid(&bounds[i]),
                   "bounds[%u] must have min <= max, finite and within WN_MAX_COORDINATE", i);
    }
    const bool given = bounds != NULL;
    return change(scene, ids, count, (request){.has_own_bounds = &given, .bounds = bounds});
}
