/* Brings changed meshes to the GPU and to the views. Meshes are linked in the order of their last
 * changes, so a view finds what it has missed, however much that is, and writes nothing here. */
#include "scene/scene.h"

#include "gpu/patch.h"

#include <string.h>

void wn_mesh_changed(wn_scene *scene, uint32_t mesh)
{
    if (!scene->meshes[mesh].changed) {
        scene->meshes[mesh].changed = scene->meshes_changed = true;
        scene->changed_meshes[scene->changed_count++] = mesh;
    }
}

void wn_mesh_needs_facings(wn_scene *scene, uint32_t mesh, uint32_t facings)
{
    if (facings & ~scene->meshes[mesh].facings) {
        scene->meshes[mesh].facings |= facings;
        wn_mesh_changed(scene, mesh);
    }
}

void wn_allow_mirroring(wn_scene *scene)
{
    const bool all = !scene->published.gpu_may_mirror;
    for (uint32_t i = 0; i < (all ? scene->mesh_count : scene->changed_count); i++) {
        const uint32_t mesh = all ? i : scene->changed_meshes[i];
        if (scene->meshes[mesh].facings) {
            wn_mesh_needs_facings(scene, mesh, 1U << WN_FACING_MIRRORED);
        }
    }
}

/* Gives it the version that follows the published one, and the last place in the chain. */
static void announce(wn_scene *scene, uint32_t index, wn_published *next)
{
    wn_mesh *meshes = scene->meshes;
    wn_published_mesh *own = &meshes[index].published;
    if (index != next->newest_mesh) {
        if (own->version > 0) {
            meshes[own->newer].published.older = own->older;
        }
        if (own->version > 0 && own->older != WN_NO_MESH) {
            meshes[own->older].published.newer = own->newer;
        }
        if (next->newest_mesh != WN_NO_MESH) {
            meshes[next->newest_mesh].published.newer = index;
        }
        own->older = next->newest_mesh;
        own->newer = WN_NO_MESH;
        next->newest_mesh = index;
    }
    own->version = next->mesh_version = scene->published.mesh_version + 1;
    own->instance_room = meshes[index].instance_room;
}

uint32_t wn_first_mesh_after(const wn_scene *scene, uint64_t version)
{
    uint32_t first = WN_NO_MESH;
    for (uint32_t m = scene->published.newest_mesh;
         m != WN_NO_MESH && scene->meshes[m].published.version > version;
         m = scene->meshes[m].published.older) {
        first = m;
    }
    return first;
}

static WnMeshLods lods_of(const wn_mesh *mesh)
{
    const float *errors = mesh->errors;
    return (WnMeshLods){.errors_1_to_4 = {errors[1], errors[2], errors[3], errors[4]},
                        .errors_5_to_7 = {errors[5], errors[6], errors[7]},
                        .buckets = mesh->buckets.first | (mesh->occludes ? WN_MESH_OCCLUDES : 0) |
                                   wn_buckets_per_lod(mesh->facings) << WN_FACINGS_SHIFT};
}

void wn_cmd_publish_meshes(VkCommandBuffer cmd, wn_scene *scene,
                           const wn_transient staged[WN_MESH_ARRAYS], wn_published *next)
{
    wn_patch patches[WN_MESH_ARRAYS];
    for (int a = 0; a < WN_MESH_ARRAYS; a++) {
        patches[a] = (wn_patch){.cmd = cmd,
                                .context = scene->context,
                                .staged = staged[a],
                                .array = next->meshes.arrays[a]};
    }
    for (uint32_t i = 0; i < scene->changed_count; i++) {
        const uint32_t index = scene->changed_meshes[i];
        wn_mesh *mesh = &scene->meshes[index];
        const WnMeshLods lods = lods_of(mesh);
        const void *records[WN_MESH_ARRAYS] = {&lods, &mesh->bounds, mesh->lod_bounds};
        for (int a = 0; a < WN_MESH_ARRAYS; a++) {
            const size_t size = wn_mesh_bytes(a);
            memcpy(wn_patch_item(&patches[a], index, size), records[a], size);
        }
        announce(scene, index, next);
        mesh->published.draws_version = mesh->published.version;
        mesh->published.facings = mesh->facings;
        mesh->published.first_bucket = mesh->buckets.first;
        mesh->changed = false;
    }
    for (int a = 0; a < WN_MESH_ARRAYS; a++) {
        wn_patch_flush(&patches[a]);
    }
    scene->changed_count = 0;
    scene->meshes_changed = false;
}

static void publish_room(wn_scene *scene, uint32_t index, wn_published *next)
{
    const wn_mesh *mesh = &scene->meshes[index];
    if (mesh->instance_count > mesh->published.instance_room) {
        announce(scene, index, next);
    }
}

/* It goes by the meshes or by the edited instances, whichever are fewer. */
void wn_publish_rooms(wn_scene *scene, wn_published *next)
{
    const wn_edits *edits = &scene->edits;
    if (edits->additions.count + edits->change_count >= scene->mesh_count) {
        for (uint32_t m = 0; m < scene->mesh_count; m++) {
            publish_room(scene, m, next);
        }
        return;
    }
    /* Additions take their ids from the top of the free ones, and then new indices. */
    const uint32_t fresh = scene->index_count - scene->published.index_count;
    for (uint32_t i = 0; i < edits->additions.count; i++) {
        const wn_instance_id id = i < fresh ? scene->published.index_count + i
                                            : scene->free_ids[scene->free_count + i - fresh];
        publish_room(scene, wn_mesh_of(scene, id), next);
    }
    for (uint32_t i = 0; i < edits->change_count; i++) {
        publish_room(scene, edits->changes[i].traits & WN_TRAIT_MESH_MASK, next);
    }
}
