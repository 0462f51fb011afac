/* The two calls, and the order of the stages in mesh.h. */
#include "bake/points.h"
#include "bake/scene.h"

#include <math.h>
#include <string.h>

typedef struct bake {
    const wn_bake_desc *desc;
    wn_bake_options options;
    wn_layout layout;
    wn_crew crew;
    wn_arena memory;

    wn_mesh_bake *meshes;    /* One for each of the host's. */
    wn_mesh_bake **distinct; /* The first of each set of identical ones. */
    uint32_t *mesh_indices;  /* From the one list to the other. */
    uint32_t distinct_count;
} bake;

static wn_result read_options(const wn_host *host, wn_bake_options o, wn_bake_options *out)
{
    o.meshlet_vertices = o.meshlet_vertices ? o.meshlet_vertices : 64;
    o.meshlet_triangles = o.meshlet_triangles ? o.meshlet_triangles : 124;
    o.max_lods = o.max_lods ? o.max_lods : WN_MAX_LODS;
    WN_REQUIRE(host, o.threads <= WN_MAX_BAKE_THREADS, "threads (%u) must be at most %u", o.threads,
               WN_MAX_BAKE_THREADS);
    WN_REQUIRE(host, o.meshlet_vertices >= 3 && o.meshlet_vertices <= WN_MAX_MESHLET_VERTICES,
               "meshlet_vertices (%u) must be 3 to %u", o.meshlet_vertices,
               WN_MAX_MESHLET_VERTICES);
    WN_REQUIRE(host, o.meshlet_triangles >= 4 && o.meshlet_triangles <= WN_MAX_MESHLET_TRIANGLES,
               "meshlet_triangles (%u) must be 4 to %u", o.meshlet_triangles,
               WN_MAX_MESHLET_TRIANGLES);
    WN_REQUIRE(host, o.max_lods <= WN_MAX_LODS, "max_lods (%u) must be at most %u", o.max_lods,
               WN_MAX_LODS);
    WN_REQUIRE(host, o.lod_ratio >= 0 && o.lod_ratio <= 0.8F, "lod_ratio (%g) must be 0 to 0.8",
               (double)o.lod_ratio);
    WN_REQUIRE(host, o.position_tolerance >= 0 && isfinite(o.position_tolerance),
               "position_tolerance (%g) must be finite and not negative",
               (double)o.position_tolerance);
    *out = o;
    return WN_OK;
}

/* Starts the crew, which `finish` must then end, whatever this returns. */
static wn_result start(bake *b, const wn_bake_desc *desc)
{
    *b = (bake){.desc = desc, .memory.crew = &b->crew};
    wn_crew_start(&b->crew, desc);
    const wn_host *host = &b->crew.host;
    WN_TRY(read_options(host, desc->options, &b->options));
    WN_TRY(wn_layout_read(host, desc, &b->layout));
    WN_REQUIRE(host, desc->meshes || desc->mesh_count == 0, "meshes must not be null");
    WN_CHECK(host, desc->mesh_count <= WN_MAX_MESHES, WN_ERROR_LIMIT,
             "there must be at most %u meshes", WN_MAX_MESHES);
    return WN_OK;
}

static void release_runs(wn_run *runs, uint32_t count)
{
    for (uint32_t r = 0; r < count; r++) {
        for (uint32_t p = 0; p < runs[r].patch_count; p++) {
            wn_release(&runs[r].patches[p].memory);
        }
        wn_release(&runs[r].memory);
    }
}

void wn_release_mesh(wn_mesh_bake *mesh)
{
    release_runs(mesh->runs, mesh->run_count);
    release_runs(mesh->hierarchy.runs, mesh->hierarchy.run_count);
    wn_release(&mesh->hierarchy.memory);
    wn_release(&mesh->fetch_memory);
    wn_release(&mesh->memory);
}

static void release_meshes(bake *b)
{
    for (uint32_t m = 0; b->meshes && m < b->desc->mesh_count; m++) {
        wn_release_mesh(&b->meshes[m]);
    }
    b->meshes = NULL;
}

/* `result` is that of the work on the caller's thread, which logs its own refusals. */
static wn_result finish(bake *b, wn_result result)
{
    release_meshes(b);
    wn_release(&b->memory);
    WN_TRY(wn_crew_finish(&b->crew));
    /* The input is held to the file's rules, but it is no file. */
    return result == WN_ERROR_INVALID_FILE ? WN_ERROR_INVALID_ARGUMENT : result;
}

static void survey_mesh(void *meshes, uint32_t number)
{
    wn_survey((wn_mesh_bake *)meshes + number);
}

static bool survey_meshes(bake *b, uint32_t material_count)
{
    const uint32_t count = b->desc->mesh_count;
    b->meshes = wn_take(&b->memory, count, sizeof *b->meshes);
    for (uint32_t m = 0; b->meshes && m < count; m++) {
        b->meshes[m] = (wn_mesh_bake){.crew = &b->crew,
                                      .layout = &b->layout,
                                      .options = &b->options,
                                      .input = &b->desc->meshes[m],
                                      .number = m,
                                      .material_count = material_count,
                                      .memory.crew = &b->crew};
    }
    return b->meshes && wn_for_each(&b->crew, count, survey_mesh, b->meshes);
}

/* Progress counts the triangles of each piece that is simplified or clustered. */
static void expect_work(wn_mesh_bake *mesh, uint32_t passes)
{
    mesh->work_left = (uint64_t)passes * mesh->triangles.count;
    mesh->crew->work_in_all += mesh->work_left;
}

/* ---- wn_bake ---- */

static bool list_distinct_meshes(bake *b)
{
    const uint32_t count = b->desc->mesh_count;
    b->distinct = wn_take(&b->memory, count, sizeof(wn_mesh_bake *));
    b->mesh_indices = wn_find_originals(&b->memory, b->meshes, count);
    if (!b->distinct || !b->mesh_indices) {
        return false;
    }
    for (uint32_t m = 0; m < count; m++) {
        const uint32_t original = b->mesh_indices[m];
        b->mesh_indices[m] = original == m ? b->distinct_count : b->mesh_indices[original];
        if (original == m) {
            wn_mesh_bake *mesh = b->distinct[b->distinct_count++] = &b->meshes[m];
            const uint32_t passes = 1 + 2U * wn_wants_lods(mesh) + 2U * wn_wants_hierarchy(mesh);
            expect_work(mesh, mesh->twin ? 0 : passes);
        }
    }
    return true;
}

typedef struct runs {
    wn_mesh_bake *mesh;
    uint32_t first;
} runs;

static void cluster_run(void *context, uint32_t number)
{
    const runs *r = context;
    wn_build_meshlets(r->mesh, &r->mesh->runs[r->first + number]);
}

typedef struct sides {
    wn_mesh_bake *mesh;
    wn_points points; /* If the mesh wants LODs. */
} sides;

/* Side by side, so that each keeps threads busy while the other narrows to one piece. */
static void bake_coarse_or_given(void *context, uint32_t given)
{
    const sides *s = context;
    wn_mesh_bake *mesh = s->mesh;
    if (given) {
        wn_for_each(mesh->crew, mesh->source_count, cluster_run, &(runs){mesh, 0});
        if (wn_order_vertices(mesh) && wn_wants_hierarchy(mesh)) {
            wn_build_hierarchy(mesh, &s->points);
        }
    } else if (wn_wants_lods(mesh) && wn_simplify(mesh, &s->points)) {
        wn_for_each(mesh->crew, mesh->run_count - mesh->source_count, cluster_run,
                    &(runs){mesh, mesh->source_count});
    }
}

static void bake_mesh(void *meshes, uint32_t number)
{
    wn_mesh_bake *mesh = ((wn_mesh_bake **)meshes)[number];
    wn_arena scratch = {.crew = mesh->crew};
    sides s = {.mesh = mesh};
    if (!mesh->twin && wn_weld(mesh) &&
        (!wn_wants_lods(mesh) || wn_find_points(&scratch, mesh, &s.points)) &&
        wn_for_each(mesh->crew, 2, bake_coarse_or_given, &s)) {
        wn_fit_hierarchy(mesh);
        wn_crew_advance(mesh->crew, &mesh->work_left, UINT64_MAX);
    }
    wn_release(&scratch);
}

static bool bake_meshes(bake *b)
{
    bool ok = wn_for_each(&b->crew, b->distinct_count, bake_mesh, (void *)b->distinct);
    for (uint32_t m = 0; ok && m < b->distinct_count; m++) {
        ok = !b->distinct[m]->twin || wn_borrow_from_twin(b->distinct[m]);
    }
    return ok;
}

static wn_result make_asset(bake *b, wn_asset **out)
{
    const wn_bake_desc *desc = b->desc;
    wn_asset_contents contents;
    WN_REQUIRE(&b->crew.host, out, "out must not be null");
    WN_TRY(wn_gather_scene(&b->memory, desc, &contents));
    if (survey_meshes(b, contents.material_count) && list_distinct_meshes(b)) {
        WN_REQUIRE(&b->crew.host, b->crew.work_in_all > 0,
                   "meshes must have at least one triangle");
    }
    if (!bake_meshes(b) || !wn_assemble(&b->memory, b->distinct, b->distinct_count, &contents) ||
        (b->distinct_count < desc->mesh_count &&
         !wn_renumber_instances(&b->memory, b->mesh_indices, &contents))) {
        return (wn_result)b->crew.result;
    }
    release_meshes(b);
    WN_TRY(wn_asset_create(&contents, &(wn_asset_desc){desc->logger, desc->allocator}, out));
    if (desc->mesh_indices) {
        memcpy(desc->mesh_indices, b->mesh_indices, desc->mesh_count * sizeof *b->mesh_indices);
    }
    return WN_OK;
}

wn_result wn_bake(const wn_bake_desc *desc, wn_asset **out)
{
    if (!desc) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    bake b;
    const wn_result started = start(&b, desc);
    return finish(&b, started == WN_OK ? make_asset(&b, out) : started);
}

/* ---- wn_bake_lods ---- */

static void restore_host_indices(const wn_mesh_bake *mesh, wn_triangles triangles)
{
    for (uint32_t t = 0; t < triangles.count; t++) {
        uint32_t *corners = triangles.at[t].corners;
        for (int c = 0; c < 3; c++) {
            const wn_vertex *vertex = &mesh->vertices[corners[c]];
            const uint8_t *first = mesh->sources[vertex->source].part->vertices;
            corners[c] = (uint32_t)((size_t)(vertex->bytes - first) / mesh->layout->stride);
        }
    }
}

static void simplify_mesh(void *meshes, uint32_t number)
{
    wn_mesh_bake *mesh = (wn_mesh_bake *)meshes + number;
    wn_arena scratch = {.crew = mesh->crew};
    wn_points points;
    if (wn_wants_lods(mesh) && wn_weld(mesh) && wn_find_points(&scratch, mesh, &points) &&
        wn_simplify(mesh, &points)) {
        for (uint32_t r = mesh->source_count; r < mesh->run_count; r++) {
            restore_host_indices(mesh, mesh->runs[r].triangles);
        }
        wn_crew_advance(mesh->crew, &mesh->work_left, UINT64_MAX);
    }
    wn_release(&scratch);
}

/* Identical meshes are not shared here: they may number their vertices differently. */
static wn_result make_lods(bake *b, wn_simplified_receiver *receive, void *user)
{
    const uint32_t count = b->desc->mesh_count;
    WN_REQUIRE(&b->crew.host, receive, "receive must not be null");
    const bool surveyed = survey_meshes(b, UINT32_MAX);
    for (uint32_t m = 0; surveyed && m < count; m++) {
        expect_work(&b->meshes[m], wn_wants_lods(&b->meshes[m]) ? 2 : 0);
    }
    if (!surveyed || !wn_for_each(&b->crew, count, simplify_mesh, b->meshes)) {
        return (wn_result)b->crew.result;
    }
    for (uint32_t m = 0; m < count; m++) {
        const wn_mesh_bake *mesh = &b->meshes[m];
        for (uint32_t r = mesh->source_count; r < mesh->run_count; r++) {
            const wn_run *run = &mesh->runs[r];
            receive(user, &(wn_simplified_part){.mesh = m,
                                                .lod = run->lod,
                                                .error = mesh->errors[run->lod],
                                                .part = mesh->sources[run->source].number,
                                                .indices = (const uint32_t *)run->triangles.at,
                                                .index_count = 3 * run->triangles.count});
        }
    }
    return WN_OK;
}

wn_result wn_bake_lods(const wn_bake_desc *desc, wn_simplified_receiver *receive, void *user)
{
    if (!desc) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    bake b;
    const wn_result started = start(&b, desc);
    return finish(&b, started == WN_OK ? make_lods(&b, receive, user) : started);
}
