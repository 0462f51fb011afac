/* Continuous detail, after Cignoni et al.'s "Batched Multi Triangulation" and Karis's Nanite.
 * Neighbouring meshlets are simplified together inside a pinned rim, and split into new ones. The
 * next level groups those along other lines, so no rim stays for long. */
#include "bake/hierarchy.h"

/* A level must hand on at most this share of its triangles, which keeps the time linear. */
static const double WORTHWHILE_SHARE = 0.9;

/* A cut pays for its rims and steps. It wins that back on an instance that is near at one end, but
 * not if it needs more than this many times a LOD's triangles at the same error. */
static const double LARGEST_EXCESS = 1.5;

enum { MOST_LEVELS = 64 };

static wn_nodes list_leaves(wn_arena *arena, const wn_mesh_bake *mesh)
{
    size_t count = 0;
    for (const wn_run *run = mesh->runs; run < mesh->runs + mesh->source_count; run++) {
        for (uint32_t p = 0; p < run->patch_count; p++) {
            count += run->patches[p].meshlet_count;
        }
    }
    wn_nodes leaves = {wn_take(arena, count, sizeof *leaves.at), 0};
    for (uint32_t s = 0; leaves.at && s < mesh->source_count; s++) {
        const wn_run *run = &mesh->runs[s];
        for (const wn_patch *patch = run->patches; patch < run->patches + run->patch_count;
             patch++) {
            for (uint32_t m = 0; m < patch->meshlet_count; m++) {
                leaves.at[leaves.count++] = wn_node_of(patch, m, s, NULL);
            }
        }
    }
    return leaves;
}

static wn_nodes survivors_of(const wn_family *family)
{
    return family->replaced ? family->heirs : family->members;
}

/* Also numbers the level's groups. */
static wn_nodes list_survivors(wn_arena *arena, wn_level level, uint32_t *group_count)
{
    size_t count = 0;
    for (wn_family *f = level.families; f < level.families + level.count; f++) {
        count += survivors_of(f).count;
        f->number = *group_count;
        *group_count += f->replaced;
    }
    wn_nodes all = {wn_take(arena, count, sizeof *all.at), 0};
    for (uint32_t f = 0; all.at && f < level.count; f++) {
        const wn_nodes own = survivors_of(&level.families[f]);
        for (uint32_t n = 0; n < own.count; n++) {
            all.at[all.count++] = own.at[n];
        }
    }
    return all;
}

bool wn_build_hierarchy(wn_mesh_bake *mesh, const wn_points *points)
{
    wn_arena scratch = {.crew = mesh->crew};
    wn_level levels[MOST_LEVELS];
    uint32_t level_count = 0;
    wn_nodes roots = list_leaves(&scratch, mesh);
    for (bool gaining = true; gaining && roots.count > 1 && level_count < MOST_LEVELS;) {
        const uint32_t before = wn_triangles_in(roots);
        const wn_level level = wn_gather_families(&scratch, points, roots, level_count);
        levels[level_count++] = level;
        if (!wn_coarsen(mesh, points, level)) {
            break;
        }
        roots = list_survivors(&scratch, level, &mesh->hierarchy.group_count);
        gaining = wn_triangles_in(roots) <= WORTHWHILE_SHARE * before;
    }
    if (wn_crew_ok(mesh->crew) && mesh->hierarchy.group_count > 0) {
        wn_flatten(mesh, levels, level_count, roots);
    }
    for (uint32_t l = 0; l < level_count; l++) {
        for (uint32_t f = 0; f < levels[l].count; f++) {
            wn_release(&levels[l].families[f].memory);
        }
    }
    wn_release(&scratch);
    return wn_crew_ok(mesh->crew);
}

uint32_t wn_triangles_in_cut(const wn_hierarchy *hierarchy, float error)
{
    uint32_t count = 0;
    const wn_meshlet_link *link = hierarchy->links;
    for (const wn_run *run = hierarchy->runs; run < hierarchy->runs + hierarchy->run_count; run++) {
        for (const wn_patch *patch = run->patches; patch < run->patches + run->patch_count;
             patch++) {
            for (uint32_t m = 0; m < patch->meshlet_count; m++, link++) {
                const bool drawn = wn_meshlet_is_in_cut(*link, hierarchy->groups, error);
                count += drawn ? patch->meshlets[m].triangle_count : 0;
            }
        }
    }
    return count;
}

static bool can_stand_in(const wn_mesh_bake *mesh, uint32_t lod)
{
    uint32_t parts = 0;
    uint32_t triangles = 0;
    for (const wn_run *run = mesh->runs; run < mesh->runs + mesh->run_count; run++) {
        parts += run->lod == lod;
        triangles += run->lod == lod ? run->triangles.count : 0;
    }
    return parts == mesh->source_count && triangles >= WN_HIERARCHY_TRIANGLES &&
           wn_triangles_in_cut(&mesh->hierarchy, mesh->errors[lod]) <= LARGEST_EXCESS * triangles;
}

void wn_fit_hierarchy(wn_mesh_bake *mesh)
{
    wn_hierarchy *h = &mesh->hierarchy;
    while (h->run_count > 0 && h->lod_count < mesh->lod_count && can_stand_in(mesh, h->lod_count)) {
        h->lod_count++;
    }
}
