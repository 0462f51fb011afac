/* Meshes' ids and lifetimes, and their guises: the same parts in another batch, or drawn whole. To
 * the GPU a guise is just another mesh, so culling knows nothing of either. */
#include "scene/scene.h"

wn_result wn_reserve_mesh(wn_scene *scene)
{
    const wn_host *host = &scene->context->host;
    if (scene->free_mesh != WN_NO_MESH) {
        return WN_OK;
    }
    WN_CHECK(host, scene->mesh_count < WN_MAX_MESHES, WN_ERROR_LIMIT,
             "the scene must not have more than WN_MAX_MESHES meshes");
    WN_TRY(WN_RESERVE(host, scene->changed_meshes, scene->changed_capacity, scene->mesh_count + 1));
    return WN_RESERVE(host, scene->meshes, scene->mesh_capacity, scene->mesh_count + 1);
}

wn_mesh *wn_take_mesh(wn_scene *scene, const wn_mesh *contents)
{
    const bool reused = scene->free_mesh != WN_NO_MESH;
    wn_mesh *mesh = &scene->meshes[reused ? scene->free_mesh : scene->mesh_count++];
    const uint32_t generation = reused ? mesh->generation : 0;
    const wn_published_mesh published = reused ? mesh->published : (wn_published_mesh){0};
    scene->free_mesh = reused ? mesh->next : WN_NO_MESH;
    *mesh = *contents;
    mesh->generation = generation;
    mesh->changed = false;
    mesh->buckets = (wn_extent){0};
    mesh->published = published;
    return mesh;
}

wn_result wn_find_guise(wn_scene *scene, uint32_t base, uint32_t batch, bool whole, uint32_t *out)
{
    for (*out = base; *out != WN_NO_MESH; *out = scene->meshes[*out].next) {
        if (scene->meshes[*out].batch == batch && scene->meshes[*out].whole == whole) {
            return WN_OK;
        }
    }
    WN_TRY(wn_reserve_mesh(scene));
    wn_mesh guise = scene->meshes[base];
    guise.has_id = false;
    guise.batch = batch;
    guise.whole = whole;
    guise.facings = 0;
    guise.instance_count = guise.instance_room = 0;
    *out = (uint32_t)(wn_take_mesh(scene, &guise) - scene->meshes);
    scene->meshes[base].next = *out;
    return WN_OK;
}

wn_result wn_scene_remove_meshes(wn_scene *scene, const wn_mesh_id *ids, uint32_t count)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_TRY(wn_check_unused_meshes(scene, ids, count, 0));
    for (uint32_t i = 0; i < count; i++) {
        if (!wn_is_mesh(scene, ids[i])) {
            continue; /* It was given twice. */
        }
        const uint32_t base = wn_mesh_index(ids[i]);
        uint32_t last = base;
        for (uint32_t m = base; m != WN_NO_MESH; m = scene->meshes[m].next) {
            scene->meshes[m].facings = 0;
            scene->meshes[m].has_id = false;
            wn_mesh_changed(scene, m);
            last = m;
        }
        scene->meshes[last].next = scene->removed_mesh;
        scene->removed_mesh = base;
    }
    return WN_OK;
}

wn_result wn_check_unused_meshes(const wn_scene *scene, const wn_mesh_id *ids, uint32_t count,
                                 uint64_t leaving)
{
    const wn_host *host = &scene->context->host;
    WN_REQUIRE(host, ids || count == 0, "ids must not be null");
    uint64_t instances = 0;
    for (uint32_t i = 0; i < count; i++) {
        WN_CHECK(host, wn_is_mesh(scene, ids[i]), WN_ERROR_STALE_ID,
                 "ids[%u] must be a mesh of this scene", i);
        for (uint32_t m = wn_mesh_index(ids[i]); m != WN_NO_MESH; m = scene->meshes[m].next) {
            instances += scene->meshes[m].instance_count;
        }
        WN_CHECK(host, instances <= leaving, WN_ERROR_INVALID_OPERATION,
                 "a mesh must have no instances left when it is removed");
    }
    return WN_OK;
}

static void give_back_room(wn_scene *scene, const wn_mesh *mesh)
{
    wn_extents_give_back(&scene->used_parts, mesh->parts);
    wn_extents_give_back(&scene->used_bundles, mesh->bundles);
}

static void free_index(wn_scene *scene, uint32_t index)
{
    scene->meshes[index].next = scene->free_mesh;
    scene->free_mesh = index;
}

void wn_take_back_mesh(wn_scene *scene, wn_mesh_id id)
{
    wn_mesh *mesh = &scene->meshes[wn_mesh_index(id)];
    give_back_room(scene, mesh);
    wn_new_bundles *fresh = &scene->new_bundles;
    if (mesh->bundles.count > 0) {
        wn_extent *last = &fresh->places[fresh->place_count - 1];
        fresh->count -= mesh->bundles.count;
        last->count -= mesh->bundles.count;
        fresh->place_count -= last->count == 0;
    }
    mesh->has_id = mesh->changed = false;
    mesh->facings = 0;
    scene->changed_count--;
    if (mesh->generation == 0) {
        scene->mesh_count--;
    } else {
        free_index(scene, mesh->base);
    }
}

void wn_free_removed_meshes(wn_scene *scene)
{
    while (scene->removed_mesh != WN_NO_MESH) {
        const uint32_t index = scene->removed_mesh;
        wn_mesh *mesh = &scene->meshes[index];
        scene->removed_mesh = mesh->next;
        if (mesh->base == index) {
            give_back_room(scene, mesh);
        }
        /* An index whose generation has wrapped is never used again. */
        if (++mesh->generation != 0) {
            free_index(scene, index);
        }
    }
}
