/* The buckets that survivors are sorted into. A mesh keeps its own while others come and go. */
#include "scene/scene.h"

#include "internal/limits.h"

uint32_t wn_buckets_per_lod(uint32_t facings)
{
    return wn_bits_for(facings + 1);
}

uint32_t wn_bucket_of(const wn_mesh *mesh, uint32_t lod, wn_facing facing)
{
    const wn_published_mesh *published = &mesh->published;
    return published->first_bucket + lod * wn_buckets_per_lod(published->facings) + facing;
}

/* A mesh pays only for the facings that it uses, since fewer buckets can mean fewer sort passes. */
static uint32_t buckets_wanted(const wn_mesh *mesh)
{
    return mesh->lod_count * wn_buckets_per_lod(mesh->facings);
}

static void take_buckets(wn_scene *scene, wn_mesh *mesh)
{
    mesh->buckets = wn_extents_find(&scene->used_buckets, buckets_wanted(mesh));
    wn_extents_take(&scene->used_buckets, mesh->buckets);
}

static bool gaps_cost(const wn_scene *scene)
{
    const wn_extents *all = &scene->used_buckets;
    return all->end > all->used + all->used / 2 ||
           wn_plan_short_sort(scene->context, all->end).passes >
               wn_plan_short_sort(scene->context, all->used).passes;
}

static void renumber_all(wn_scene *scene)
{
    wn_extents_clear(&scene->used_buckets);
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        wn_mesh *mesh = &scene->meshes[i];
        const uint32_t first = mesh->buckets.first;
        take_buckets(scene, mesh);
        if (mesh->buckets.count > 0 && mesh->buckets.first != first) {
            wn_mesh_changed(scene, i);
        }
    }
}

static void renumber_changed(wn_scene *scene)
{
    for (uint32_t i = 0; i < scene->changed_count; i++) {
        wn_mesh *mesh = &scene->meshes[scene->changed_meshes[i]];
        if (mesh->buckets.count != buckets_wanted(mesh)) {
            wn_extents_give_back(&scene->used_buckets, mesh->buckets);
            scene->bucket_debt -= WN_MIN(mesh->buckets.count, scene->bucket_debt);
            mesh->buckets.count = 0;
        }
    }
    for (uint32_t i = 0; i < scene->changed_count; i++) {
        wn_mesh *mesh = &scene->meshes[scene->changed_meshes[i]];
        if (mesh->buckets.count != buckets_wanted(mesh)) {
            take_buckets(scene, mesh);
        }
    }
}

/* Closing the gaps may change every mesh, so in a large scene it waits for an eighth to turn over.
 */
wn_result wn_assign_buckets(wn_scene *scene)
{
    const wn_extents *all = &scene->used_buckets;
    WN_TRY(wn_extents_reserve(&scene->context->host, &scene->used_buckets, scene->changed_count));
    if (scene->changed_count > scene->mesh_count / 8) {
        renumber_all(scene);
        /* The debt stands, as this may be the retry of an update that has closed the gaps. */
        scene->bucket_debt = WN_MIN(scene->bucket_debt, all->used / 8);
        return WN_OK;
    }
    renumber_changed(scene);
    if (gaps_cost(scene) && (scene->bucket_debt == 0 || all->used <= WN_MAX_NARROW_DIGITS)) {
        renumber_all(scene);
        scene->bucket_debt = all->used / 8;
    }
    return WN_OK;
}
