/* A part's indices are its meshlets one after another. Each meshlet grows beside the one before,
 * and pieces follow their k-d tree, so meshlets that survive a cull tend to merge into long draws.
 */
#include "bake/meshlets.h"

#include "bake/bounds.h"
#include "bake/grow.h"

#include <meshoptimizer.h>
#include <string.h>

/* How much fill a meshlet gives up for a narrower cone, from 0 to 1. */
static const float CONE_WEIGHT = 0.25F;

/* A closed surface has half as many vertices as triangles, and each rim or fragment adds some. With
 * more than this, in all or for each triangle, it takes meshoptimizer's k-d tree to join them. */
static const double MOST_SURPLUS = 2048;
static const double MOST_SURPLUS_EACH = 0.2;

/* Growing meshlets takes time quadratic in the number of triangles around a vertex. */
enum { MOST_TRIANGLES_AT_A_VERTEX = 2048 };

enum { CACHED_VERTICES = 16 };

typedef struct clustering {
    wn_mesh_bake *mesh;
    wn_run *run;
    wn_groups pieces;
} clustering;

static bool is_mostly_connected(const wn_piece *piece)
{
    const double triangles = wn_piece_triangles(piece).count;
    return piece->vertex_count - triangles / 2 <=
           WN_MIN(MOST_SURPLUS, MOST_SURPLUS_EACH * triangles);
}

static wn_clusters find_clusters(wn_arena *scratch, const wn_piece *piece, wn_meshlet_limits most)
{
    const size_t room =
        meshopt_buildMeshletsBound(piece->index_count, most.vertices, most.triangles);
    wn_clusters c = {0};
    c.meshlets = wn_take(scratch, room, sizeof *c.meshlets);
    c.vertices = wn_take(scratch, room * most.vertices, sizeof *c.vertices);
    c.corners = wn_take(scratch, room * most.triangles, 3);
    if (!c.meshlets || !c.vertices || !c.corners) {
        return c;
    }
    if (wn_has_crowded_vertex(scratch, piece, MOST_TRIANGLES_AT_A_VERTEX)) {
        c.count = (uint32_t)meshopt_buildMeshletsScan(
            c.meshlets, c.vertices, c.corners, piece->indices, piece->index_count,
            piece->vertex_count, most.vertices, most.triangles);
    } else if (is_mostly_connected(piece)) {
        wn_grow_clusters(scratch, piece, most, &c);
    } else {
        c.count = (uint32_t)meshopt_buildMeshlets(c.meshlets, c.vertices, c.corners, piece->indices,
                                                  piece->index_count, piece->positions[0],
                                                  piece->vertex_count, sizeof *piece->positions,
                                                  most.vertices, most.triangles, CONE_WEIGHT);
    }
    return c;
}

bool wn_reserve_patch(wn_arena *arena, wn_patch *patch, size_t meshlets, size_t vertices,
                      size_t triangles)
{
    patch->meshlets = wn_take(arena, meshlets, sizeof *patch->meshlets);
    patch->vertices = wn_take(arena, vertices, sizeof *patch->vertices);
    patch->corners = wn_take(arena, triangles, 3);
    return patch->meshlets && patch->vertices && patch->corners;
}

void wn_add_to_patch(wn_patch *patch, wn_meshlet meshlet, const uint32_t *vertices,
                     const uint8_t *corners)
{
    meshlet.first_vertex = patch->vertex_count;
    meshlet.first_triangle = patch->triangle_count;
    patch->meshlets[patch->meshlet_count++] = meshlet;
    memcpy(&patch->vertices[patch->vertex_count], vertices,
           meshlet.vertex_count * sizeof *vertices);
    memcpy(&patch->corners[3 * (size_t)patch->triangle_count], corners,
           3 * (size_t)meshlet.triangle_count);
    patch->vertex_count += meshlet.vertex_count;
    patch->triangle_count += meshlet.triangle_count;
}

static void order_for_cache(uint8_t *corners, struct meshopt_Meshlet meshlet)
{
    uint32_t wide[3 * WN_MAX_MESHLET_TRIANGLES] = {0};
    const uint32_t count = 3 * meshlet.triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        wide[i] = corners[i];
    }
    meshopt_optimizeVertexCacheFifo(wide, wide, count, meshlet.vertex_count, CACHED_VERTICES);
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = (uint8_t)wide[i];
    }
}

static void add_meshlet(wn_patch *patch, const wn_piece *piece, const wn_clusters *c,
                        struct meshopt_Meshlet found, float tolerance)
{
    uint32_t *vertices = &c->vertices[found.vertex_offset];
    uint8_t *corners = &c->corners[found.triangle_offset];
    order_for_cache(corners, found);

    wn_meshlet meshlet = {.vertex_count = (uint16_t)found.vertex_count,
                          .triangle_count = (uint16_t)found.triangle_count};
    wn_bound_meshlet(&meshlet, piece, vertices, corners, tolerance);
    for (uint32_t v = 0; v < found.vertex_count; v++) {
        vertices[v] = piece->vertices[vertices[v]];
    }
    wn_add_to_patch(patch, meshlet, vertices, corners);
}

static void fill_patch(wn_arena *arena, wn_patch *patch, wn_arena *scratch, const wn_piece *piece,
                       const wn_bake_options *options)
{
    const wn_clusters c = find_clusters(scratch, piece, wn_usable_meshlet_limits(options));
    size_t vertex_count = 0;
    for (uint32_t m = 0; m < c.count; m++) {
        vertex_count += c.meshlets[m].vertex_count;
    }
    if (!wn_reserve_patch(arena, patch, c.count, vertex_count, piece->index_count / 3)) {
        return;
    }
    for (uint32_t m = 0; m < c.count; m++) {
        add_meshlet(patch, piece, &c, c.meshlets[m], options->position_tolerance);
    }
    patch->bounds = wn_bound_piece(piece);
}

wn_patch wn_make_patch(wn_arena *arena, const wn_mesh_bake *mesh, wn_triangles triangles)
{
    wn_patch patch = {.bounds = WN_EMPTY_BOX};
    wn_arena scratch = {.crew = mesh->crew};
    wn_piece piece;
    if (triangles.count > 0 && wn_isolate_piece(&scratch, mesh->vertices, triangles, &piece)) {
        fill_patch(arena, &patch, &scratch, &piece, mesh->options);
    }
    wn_release(&scratch);
    return patch;
}

static void cluster_piece(void *context, uint32_t number)
{
    const clustering *job = context;
    wn_mesh_bake *mesh = job->mesh;
    const wn_triangles triangles = wn_group(&job->pieces, number);
    wn_arena memory = {.crew = mesh->crew};
    wn_patch *patch = &job->run->patches[number];
    *patch = wn_make_patch(&memory, mesh, triangles);
    patch->memory = memory;
    patch->first_triangle = job->pieces.starts[number];
    wn_crew_advance(mesh->crew, &mesh->work_left, triangles.count);
}

bool wn_build_meshlets(wn_mesh_bake *mesh, wn_run *run)
{
    wn_arena scratch = {.crew = mesh->crew};
    clustering job = {
        mesh, run, wn_cut_pieces(&scratch, mesh->vertices, run->triangles, WN_PIECE_TRIANGLES, 0)};
    run->memory.crew = mesh->crew;
    run->patches = wn_take_zeroed(&run->memory, job.pieces.count, sizeof *run->patches);
    run->patch_count = run->patches ? job.pieces.count : 0;
    wn_for_each(mesh->crew, run->patch_count, cluster_piece, &job);
    wn_release(&scratch);
    return wn_crew_ok(mesh->crew);
}
