/* This runs the baker's stages itself, since neither the time of one nor the simplifier's own
 * errors can be had from wn_bake. */
#include "hierarchy.h"

#include "bake/points.h"
#include "clocks.h"
#include "import/model.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdio.h>
#include <stdlib.h>

/* The fastest counts. */
enum { RUNS = 5 };

static const float SHARES_OF_SIZE[] = {0.001F, 0.01F};

typedef struct figures {
    duration yardstick, leaves, above;
    uint32_t by_estimate[WN_COUNT_OF(SHARES_OF_SIZE)], by_error[WN_COUNT_OF(SHARES_OF_SIZE)];
} figures;

static void keep_least(duration *least, duration start)
{
    const duration taken = time_since(start);
    *least = (duration){fmin(least->wall, taken.wall), fmin(least->processor, taken.processor)};
}

/* One call of meshopt_buildMeshlets for the whole mesh, with the baker's arguments. */
static void time_yardstick(wn_mesh_bake *mesh, figures *f)
{
    const wn_bake_options *o = mesh->options;
    const size_t index_count = 3 * (size_t)mesh->triangles.count;
    const size_t room =
        meshopt_buildMeshletsBound(index_count, o->meshlet_vertices, o->meshlet_triangles);
    struct meshopt_Meshlet *meshlets = wn_take_zeroed(&mesh->memory, room, sizeof *meshlets);
    uint32_t *vertices =
        wn_take_zeroed(&mesh->memory, room * o->meshlet_vertices, sizeof *vertices);
    uint8_t *corners = wn_take_zeroed(&mesh->memory, room * o->meshlet_triangles, 3);
    float(*positions)[3] = wn_take(&mesh->memory, mesh->vertex_count, sizeof *positions);
    if (!meshlets || !vertices || !corners || !positions) {
        return;
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        positions[i / 3][i % 3] = mesh->vertices[i / 3].position[i % 3];
    }
    const duration start = time_now();
    meshopt_buildMeshlets(meshlets, vertices, corners, (const uint32_t *)mesh->triangles.at,
                          index_count, positions[0], mesh->vertex_count, sizeof *positions,
                          o->meshlet_vertices, o->meshlet_triangles, 0.25F);
    keep_least(&f->yardstick, start);
}

static void count_cuts(const wn_mesh_bake *mesh, uint32_t *counts)
{
    const float size = wn_longest_side(&mesh->sources[0].bounds);
    for (size_t i = 0; i < WN_COUNT_OF(SHARES_OF_SIZE); i++) {
        counts[i] = wn_triangles_in_cut(&mesh->hierarchy, SHARES_OF_SIZE[i] * size);
    }
}

static void time_hierarchy(wn_mesh_bake *mesh, figures *f)
{
    duration start = time_now();
    wn_build_meshlets(mesh, mesh->runs);
    keep_least(&f->leaves, start);

    wn_points points;
    start = time_now();
    if (wn_find_points(&mesh->memory, mesh, &points) && wn_build_hierarchy(mesh, &points)) {
        keep_least(&f->above, start);
        count_cuts(mesh, f->by_error);
        for (uint32_t g = 0; g < mesh->hierarchy.group_count; g++) {
            mesh->hierarchy.groups[g].error = mesh->hierarchy.estimates[g];
        }
        count_cuts(mesh, f->by_estimate);
    }
}

static bool run_stages(const wn_bake_desc *desc, figures *f)
{
    wn_crew crew;
    wn_layout layout;
    wn_crew_start(&crew, desc);
    wn_mesh_bake mesh = {.crew = &crew,
                         .layout = &layout,
                         .options = &desc->options,
                         .input = desc->meshes,
                         .material_count = 1,
                         .memory.crew = &crew};
    if (wn_layout_read(&crew.host, desc, &layout) == WN_OK && wn_survey(&mesh) && wn_weld(&mesh)) {
        time_yardstick(&mesh, f);
        time_hierarchy(&mesh, f);
    }
    wn_release_mesh(&mesh);
    return wn_crew_finish(&crew) == WN_OK;
}

static void print_time(const char *name, duration taken, duration yardstick)
{
    printf("  %-28s %7.3f s %5.2fx %9.3f s %5.2fx\n", name, taken.wall, taken.wall / yardstick.wall,
           taken.processor, taken.processor / yardstick.processor);
}

static bool print_whole_bake(const char *name, const wn_bake_desc *desc, duration yardstick)
{
    duration least = {INFINITY, INFINITY};
    size_t size = 0;
    for (int run = 0; run < RUNS; run++) {
        wn_asset *asset;
        const duration start = time_now();
        if (wn_bake(desc, &asset) != WN_OK) {
            return false;
        }
        keep_least(&least, start);
        size = wn_asset_size(asset);
        wn_asset_destroy(asset);
    }
    print_time(name, least, yardstick);
    printf("    of %zu bytes\n", size);
    return true;
}

static bool measure(wn_bake_desc desc)
{
    figures f = {.yardstick = {INFINITY, INFINITY}};
    f.leaves = f.above = f.yardstick;
    for (int run = 0; run < RUNS; run++) {
        if (!run_stages(&desc, &f)) {
            return false;
        }
    }
    printf("threads: %-21u %16s %18s\n", desc.options.threads, "wall", "processor");
    print_time("meshopt_buildMeshlets", f.yardstick, f.yardstick);
    print_time("the finest LOD's meshlets", f.leaves, f.yardstick);
    print_time("the hierarchy above them", f.above, f.yardstick);
    for (size_t i = 0; i < WN_COUNT_OF(SHARES_OF_SIZE); i++) {
        printf("  cut at %g%%: %u triangles by meshoptimizer's error, %u by the measured one\n",
               100 * (double)SHARES_OF_SIZE[i], f.by_estimate[i], f.by_error[i]);
    }
    const bool with = print_whole_bake("the whole bake", &desc, f.yardstick);
    desc.options.no_hierarchy = true;
    return with && print_whole_bake("the same with no hierarchy", &desc, f.yardstick);
}

bool bench_hierarchy(const char *input, uint32_t threads)
{
    static const wn_attribute POSITION = {WN_SEMANTIC_POSITION, 0, WN_COMPONENT_FLOAT32, 3, 0};
    model m;
    failure why;
    bool ok = model_load(input, &m, &why);
    float(*positions)[3] = ok ? calloc(m.vertex_count, sizeof *positions) : NULL;
    if (positions) {
        for (size_t i = 0; i < 3 * (size_t)m.vertex_count; i++) {
            positions[i / 3][i % 3] = m.vertices[i / 3].position[i % 3];
        }
        const wn_bake_part part = {.vertices = positions + m.parts->base_vertex,
                                   .vertex_count = m.vertex_count - m.parts->base_vertex,
                                   .indices = m.indices + m.parts->first_index,
                                   .index_count = m.parts->index_count};
        const wn_bake_mesh mesh = {&(wn_bake_lod){.parts = &part, .part_count = 1}, 1};
        ok = measure((wn_bake_desc){.attributes = &POSITION,
                                    .attribute_count = 1,
                                    .vertex_stride = sizeof *positions,
                                    .meshes = &mesh,
                                    .mesh_count = 1,
                                    .options = {.threads = threads,
                                                .meshlet_vertices = 64,
                                                .meshlet_triangles = 124,
                                                .max_lods = WN_MAX_LODS}}) ||
             fail(&why, "%s cannot be baked", input);
    } else if (ok) {
        ok = fail(&why, "out of memory");
    }
    if (!ok) {
        (void)fprintf(stderr, "winnow-bake-bench: %s\n", why.message);
    }
    free(positions);
    model_free(&m);
    return ok;
}
