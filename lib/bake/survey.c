/* One pass over the input, after which no stage has to doubt it. */
#include "bake/firsts.h"
#include "bake/mesh.h"

#include <math.h>

#define REFUSE_PART(mesh, source, format, ...)                                                     \
    wn_crew_fail((mesh)->crew, WN_ERROR_INVALID_ARGUMENT, "mesh %u, LOD %u, part %u: " format,     \
                 (mesh)->number, (source)->lod, (source)->number, __VA_ARGS__)

typedef struct part_survey {
    const wn_mesh_bake *mesh;
    wn_source *source;
    wn_lock lock; /* Of `source`. */
} part_survey;

static bool within_limits(const float position[3])
{
    return fabsf(position[0]) <= WN_MAX_COORDINATE && fabsf(position[1]) <= WN_MAX_COORDINATE &&
           fabsf(position[2]) <= WN_MAX_COORDINATE;
}

static void survey_corners(void *context, uint32_t first, uint32_t end)
{
    part_survey *survey = context;
    const wn_mesh_bake *mesh = survey->mesh;
    wn_source *source = survey->source;
    const wn_bake_part *part = source->part;
    wn_source seen = {.lowest_index = UINT32_MAX, .bounds = WN_EMPTY_BOX};

    for (uint32_t corner = first; corner < end; corner++) {
        const uint32_t index = wn_part_index(part, corner);
        if (index >= part->vertex_count) {
            REFUSE_PART(mesh, source, "index %u must be below vertex_count (%u)", index,
                        part->vertex_count);
            return;
        }
        float position[3];
        wn_attribute_decode(mesh->layout->position, wn_part_vertex(mesh, part, index), 3, position);
        if (!within_limits(position)) {
            REFUSE_PART(mesh, source, "vertex %u is not finite, or is beyond %g", index,
                        (double)WN_MAX_COORDINATE);
            return;
        }
        seen.lowest_index = WN_MIN(seen.lowest_index, index);
        seen.highest_index = WN_MAX(seen.highest_index, index);
        seen.hash += wn_hash_bytes(corner, wn_part_vertex(mesh, part, index), mesh->layout->stride);
        wn_box_add(&seen.bounds, position, position);
    }

    /* None of these cares in which order the ranges arrive. */
    wn_lock_acquire(&survey->lock);
    source->lowest_index = WN_MIN(source->lowest_index, seen.lowest_index);
    source->highest_index = WN_MAX(source->highest_index, seen.highest_index);
    source->hash += seen.hash;
    wn_box_add(&source->bounds, seen.bounds.min, seen.bounds.max);
    wn_lock_release(&survey->lock);
}

static void survey_source(void *context, uint32_t number)
{
    const wn_mesh_bake *mesh = context;
    part_survey survey = {.mesh = mesh, .source = &mesh->sources[number]};
    const wn_bake_part *part = survey.source->part;
    if (!part->vertices) {
        REFUSE_PART(mesh, survey.source, "%s must not be NULL", "vertices");
    } else if (part->index_count % 3 != 0) {
        REFUSE_PART(mesh, survey.source, "index_count (%u) must be a multiple of 3",
                    part->index_count);
    } else if (part->index_size != 0 && part->index_size != 2 && part->index_size != 4) {
        REFUSE_PART(mesh, survey.source, "index_size (%u) must be 2 or 4", part->index_size);
    } else if (part->material >= mesh->material_count) {
        REFUSE_PART(mesh, survey.source, "material (%u) must be below %u", part->material,
                    mesh->material_count);
    }
    wn_lock_create(&survey.lock);
    wn_for_ranges(mesh->crew, part->index_count, WN_GRAIN, survey_corners, &survey);
    wn_lock_destroy(&survey.lock);
}

static bool check_lods(wn_mesh_bake *mesh, uint64_t *part_count)
{
    const wn_bake_mesh *input = mesh->input;
    if (!input->lods || input->lod_count < 1 || input->lod_count > WN_MAX_LODS) {
        return wn_crew_fail(mesh->crew, WN_ERROR_INVALID_ARGUMENT, "mesh %u must have 1 to %u LODs",
                            mesh->number, WN_MAX_LODS);
    }
    float least_error = 0;
    for (uint32_t l = 0; l < input->lod_count; l++) {
        const wn_bake_lod *lod = &input->lods[l];
        if (!isfinite(lod->error) || lod->error < least_error) {
            return wn_crew_fail(mesh->crew, WN_ERROR_INVALID_ARGUMENT,
                                "mesh %u, LOD %u: error (%g) must be finite and at least %g",
                                mesh->number, l, (double)lod->error, (double)least_error);
        }
        if (lod->part_count > 0 && !lod->parts) {
            return wn_crew_fail(mesh->crew, WN_ERROR_INVALID_ARGUMENT,
                                "mesh %u, LOD %u: parts must not be NULL", mesh->number, l);
        }
        least_error = mesh->errors[mesh->lod_count++] = lod->error;
        *part_count += lod->part_count;
    }
    return *part_count <= WN_MAX_PARTS ||
           wn_crew_fail(mesh->crew, WN_ERROR_LIMIT, "mesh %u must have at most %u parts",
                        mesh->number, WN_MAX_PARTS);
}

bool wn_survey(wn_mesh_bake *mesh)
{
    uint64_t part_count = 0;
    if (!check_lods(mesh, &part_count)) {
        return false;
    }
    mesh->sources = wn_take(&mesh->memory, (size_t)part_count, sizeof *mesh->sources);
    for (uint32_t l = 0; mesh->sources && l < mesh->lod_count; l++) {
        const wn_bake_lod *lod = &mesh->input->lods[l];
        for (uint32_t p = 0; p < lod->part_count; p++) {
            const wn_bake_part *part = &lod->parts[p];
            if (!wn_fits(3ULL * mesh->triangles.count, part->index_count,
                         WN_MAX_BAKE_MESH_INDICES)) {
                return wn_crew_fail(mesh->crew, WN_ERROR_LIMIT,
                                    "mesh %u must have at most %u indices", mesh->number,
                                    WN_MAX_BAKE_MESH_INDICES);
            }
            if (part->index_count > 0) {
                mesh->sources[mesh->source_count++] =
                    (wn_source){.part = part,
                                .lod = l,
                                .number = p,
                                .lowest_index = UINT32_MAX,
                                .bounds = WN_EMPTY_BOX,
                                .first_triangle = mesh->triangles.count};
                mesh->triangles.count += part->index_count / 3;
            }
        }
    }
    return wn_for_each(mesh->crew, mesh->source_count, survey_source, mesh);
}
