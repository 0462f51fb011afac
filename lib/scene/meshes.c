/* Checks a mesh, and adds it to the scene. */
#include "scene/meshlets.h"

#include <math.h>
#include <stdio.h>

float wn_rounded_up(double value)
{
    const float nearest = (float)value;
    return nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

static uint32_t index_size(const wn_index_binding *indices)
{
    return indices->type == VK_INDEX_TYPE_UINT16 ? 2 : 4;
}

/* Parts anywhere in one buffer then share a binding, and so a range. */
static wn_part normalised(wn_part part)
{
    if (part.indices.buffer) {
        part.first += (uint32_t)(part.indices.offset / index_size(&part.indices));
        part.indices.offset = 0;
    } else {
        part.indices = (wn_index_binding){0};
    }
    return part;
}

static wn_result check_part(const wn_host *host, const wn_part *part, const char *name)
{
#define REQUIRE(condition, rule) WN_REQUIRE(host, condition, "%s." rule, name)
    const wn_index_binding *indices = &part->indices;
    WN_CHECK(host, part->batch < WN_MAX_BATCHES, WN_ERROR_LIMIT,
             "%s.batch must be below WN_MAX_BATCHES", name);
    REQUIRE(part->count <= UINT32_MAX - part->first, "first + count must fit 32 bits");
    if (indices->buffer) {
        REQUIRE(indices->type == VK_INDEX_TYPE_UINT16 || indices->type == VK_INDEX_TYPE_UINT32,
                "indices.type must be UINT16 or UINT32");
        REQUIRE(indices->offset % index_size(indices) == 0,
                "indices.offset must be a multiple of the index size");
        REQUIRE(indices->offset / index_size(indices) <= UINT32_MAX - part->first - part->count,
                "indices.offset must leave the part within the buffer's first 2^32 indices");
    } else {
        REQUIRE(part->base_vertex == 0, "base_vertex must be 0 without an index buffer");
    }
    return wn_check_detail(host, part, name);
#undef REQUIRE
}

/* Naming a part costs more than checking it, so that is left for when it turns out faulty. */
static wn_result check_lod_part(const wn_host *host, const wn_mesh_desc *desc, uint32_t lod,
                                uint32_t index)
{
    const wn_part *part = &desc->lods[lod].parts[index];
    if (check_part(&(wn_host){0}, part, "") == WN_OK) {
        return WN_OK;
    }
    char name[48];
    (void)snprintf(name, sizeof name, "desc->lods[%u].parts[%u]", lod, index);
    return check_part(host, part, name);
}

static wn_result check_hierarchy(const wn_scene *scene, const wn_mesh_desc *desc,
                                 uint32_t *part_count, uint64_t *bundles)
{
    const wn_host *host = &scene->context->host;
    WN_REQUIRE(host,
               desc->hierarchy_lods <= desc->lod_count &&
                   !desc->hierarchy == (desc->hierarchy_lods == 0),
               "desc->hierarchy_lods must be from 1 to lod_count with a hierarchy, and 0 without");
    const uint32_t count = desc->hierarchy ? desc->lods->part_count : 0;
    WN_CHECK(host, count <= WN_MAX_PARTS - *part_count, WN_ERROR_LIMIT,
             "desc->hierarchy must not take the scene past WN_MAX_PARTS");
    *part_count += count;
    for (uint32_t l = 0; l < desc->hierarchy_lods; l++) {
        WN_REQUIRE(host, desc->lods[l].part_count == count,
                   "desc->lods[%u] must have as many parts as the finest, under a hierarchy", l);
        for (uint32_t p = 0; p < count; p++) {
            WN_REQUIRE(
                host,
                desc->lods[l].parts[p].indices.buffer &&
                    desc->lods[l].parts[p].batch == desc->hierarchy[p].batch,
                "desc->lods[%u].parts[%u] must be indexed, and in the batch of the hierarchy's", l,
                p);
        }
    }
    for (uint32_t p = 0; p < count; p++) {
        char name[32];
        (void)snprintf(name, sizeof name, "desc->hierarchy[%u]", p);
        WN_TRY(check_part(host, &desc->hierarchy[p], name));
        WN_TRY(wn_check_hierarchy_part(scene, &desc->hierarchy[p], name, bundles));
    }
    return WN_OK;
}

static wn_result check_mesh(const wn_scene *scene, const wn_mesh_desc *desc, uint32_t *part_count,
                            uint64_t *bundles)
{
    const wn_host *host = &scene->context->host;
    WN_REQUIRE(host, wn_box_is_valid(&desc->bounds),
               "desc->bounds must have min <= max, finite and within WN_MAX_COORDINATE");
    WN_REQUIRE(host, desc->radius >= 0 && isfinite(desc->radius),
               "desc->radius must be finite and not negative");
    WN_REQUIRE(host, desc->lod_count >= 1 && desc->lod_count <= WN_MAX_LODS,
               "desc->lod_count (%u) must be from 1 to WN_MAX_LODS", desc->lod_count);
    WN_REQUIRE(host, desc->lods, "desc->lods must not be null");

    *part_count = 0;
    for (uint32_t l = 0; l < desc->lod_count; l++) {
        const wn_lod *lod = &desc->lods[l];
        WN_REQUIRE(host, isfinite(lod->error) && lod->error >= (l > 0 ? lod[-1].error : 0),
                   "desc->lods[%u].error must be finite, and no less than 0 or the one before", l);
        WN_REQUIRE(
            host, wn_box_is_valid(&lod->bounds),
            "desc->lods[%u].bounds must have min <= max, finite and within WN_MAX_COORDINATE", l);
        WN_REQUIRE(host, lod->parts || lod->part_count == 0,
                   "desc->lods[%u].parts must not be null", l);
        WN_CHECK(host, lod->part_count <= WN_MAX_PARTS - *part_count, WN_ERROR_LIMIT,
                 "desc->lods[%u].part_count must not take the scene past WN_MAX_PARTS", l);
        *part_count += lod->part_count;
        for (uint32_t p = 0; p < lod->part_count; p++) {
            WN_TRY(check_lod_part(host, desc, l, p));
            *bundles += wn_bundles_for(scene, &lod->parts[p]);
        }
    }
    return check_hierarchy(scene, desc, part_count, bundles);
}

/* Widened by however far rounding moves the centre. */
WnMeshBounds wn_bounds_of(const wn_box *box, float given_radius)
{
    WnMeshBounds bounds = {0};
    double diagonal_squared = 0;
    double drift = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double half = ((double)box->max[axis] - box->min[axis]) / 2;
        const double centre = box->min[axis] + half;
        bounds.centre[axis] = (float)centre;
        const double error = fabs(bounds.centre[axis] - centre);
        bounds.extent[axis] = wn_rounded_up(half + error);
        diagonal_squared += half * half;
        drift += error;
    }
    const double around_box = sqrt(diagonal_squared);
    const double radius = given_radius > 0 ? fmin(given_radius, around_box) : around_box;
    bounds.radius = wn_rounded_up(radius + drift);
    return bounds;
}

static WnMeshBounds lod_bounds_of(const wn_mesh_desc *desc, uint32_t lod)
{
    const wn_box *own = &desc->lods[lod].bounds;
    bool given = false;
    for (int axis = 0; axis < 3; axis++) {
        given |= own->min[axis] != 0 || own->max[axis] != 0;
    }
    /* A cut can be finer than the LOD that it stands in for, and reach out of that one's box. */
    return wn_bounds_of(given && lod >= desc->hierarchy_lods ? own : &desc->bounds, 0);
}

/* Its parts follow those of the mesh's LODs. */
static void add_hierarchy(wn_scene *scene, const wn_mesh *mesh, const wn_mesh_desc *desc)
{
    for (uint32_t p = 0; desc->hierarchy && p < desc->lods->part_count; p++) {
        const uint32_t own = mesh->first_part[mesh->lod_count] + p;
        wn_scene_part *part = &scene->parts[own];
        *part = (wn_scene_part){.draw = normalised(desc->hierarchy[p])};
        wn_add_hierarchy_part(scene, &mesh->bounds, part);
        for (uint32_t l = 0; l < desc->hierarchy_lods; l++) {
            wn_scene_part *whole = &scene->parts[mesh->first_part[l] + p];
            whole->stand_in = own;
            whole->tolerated = l > 0 ? desc->lods[l].error : 0;
            whole->stand_in_meshlets = wn_meshlets_needed(part->draw.detail, whole->tolerated);
        }
        part->draw.detail = NULL;
    }
}

/* Finds the parts and bundles that a checked mesh will take. */
static wn_result reserve(wn_scene *scene, uint32_t part_count, uint64_t bundles, wn_mesh *mesh)
{
    const wn_host *host = &scene->context->host;
    mesh->parts = wn_extents_find(&scene->used_parts, part_count);
    WN_CHECK(host, wn_fits(mesh->parts.first, part_count, WN_MAX_PARTS), WN_ERROR_LIMIT,
             "desc must not take the scene past WN_MAX_PARTS");
    WN_TRY(wn_reserve_mesh(scene));
    WN_TRY(wn_reserve_bundles(scene, bundles, &mesh->bundles));
    WN_TRY(wn_extents_reserve(host, &scene->used_parts, 1));
    return WN_RESERVE(host, scene->parts, scene->part_capacity, mesh->parts.first + part_count);
}

wn_result wn_scene_add_mesh(wn_scene *scene, const wn_mesh_desc *desc, wn_mesh_id *out)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &scene->context->host;
    WN_REQUIRE(host, desc && out, "desc and out must not be null");
    uint32_t part_count;
    uint64_t bundles = 0;
    WN_TRY(check_mesh(scene, desc, &part_count, &bundles));
    wn_mesh added = {.bounds = wn_bounds_of(&desc->bounds, desc->radius),
                     .lod_count = desc->lod_count,
                     .facings = 1U << WN_FACING_NORMAL,
                     .batch = WN_OWN_BATCHES,
                     .has_id = true,
                     .next = WN_NO_MESH};
    WN_TRY(reserve(scene, part_count, bundles, &added));

    wn_extents_take(&scene->used_parts, added.parts);
    wn_take_bundles(scene, added.bundles);
    wn_mesh *mesh = wn_take_mesh(scene, &added);
    mesh->base = (uint32_t)(mesh - scene->meshes);
    mesh->first_part[0] = mesh->parts.first;
    for (uint32_t l = 0; l < WN_MAX_LODS; l++) {
        const bool usable = l < desc->lod_count && mesh->bounds.radius > 0;
        mesh->errors[l] = usable ? desc->lods[l].error / mesh->bounds.radius : INFINITY;
    }
    for (uint32_t l = 0; l < desc->lod_count; l++) {
        for (uint32_t p = 0; p < desc->lods[l].part_count; p++) {
            mesh->occludes |= !desc->lods[l].parts[p].no_depth_write;
            wn_scene_part *part = &scene->parts[mesh->first_part[l] + p];
            *part = (wn_scene_part){.draw = normalised(desc->lods[l].parts[p])};
            if (wn_bundles_for(scene, &part->draw) > 0) {
                wn_add_meshlets(scene, &mesh->bounds, part);
            }
            part->draw.detail = NULL;
        }
        mesh->lod_bounds[l] = lod_bounds_of(desc, l);
        mesh->first_part[l + 1] = mesh->first_part[l] + desc->lods[l].part_count;
    }
    add_hierarchy(scene, mesh, desc);
    for (int axis = 0; axis < 3; axis++) {
        const float reach = fabsf(mesh->bounds.centre[axis]) + mesh->bounds.extent[axis];
        scene->mesh_reach = fmaxf(scene->mesh_reach, reach);
    }
    wn_mesh_changed(scene, mesh->base);
    *out = ((wn_mesh_id)mesh->generation << 32 | (mesh->base + 1)) ^ scene->signature;
    return WN_OK;
}
