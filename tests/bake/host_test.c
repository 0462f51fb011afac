/* Threads, callbacks and refusals. */
#include "checks.h"

#include <stdatomic.h>
#include <stdio.h>

typedef struct progress_log {
    float last;
    uint32_t reports, setbacks;
} progress_log;

static void note_progress(void *user, float done)
{
    progress_log *log = user;
    log->setbacks += done <= log->last;
    log->last = done;
    log->reports++;
}

static void any_number_of_threads_gives_the_same_bytes(void **state)
{
    (void)state;
    /* Flat-shaded, so that there is much to weld and every point has vertices to choose among. */
    torus *large = loose_torus(RINGS_OF_THREE_PIECES);
    for (uint32_t i = 0; i < large->part.vertex_count; i++) {
        memmove(large->vertices[i].normal, large->vertices[i - i % 6].normal, sizeof(float[3]));
    }
    torus *small = torus_create(12);
    const wn_bake_mesh meshes[] = {small->mesh, large->mesh, small->mesh};
    wn_bake_desc desc = large->desc;
    desc.meshes = meshes;
    desc.mesh_count = 3;
    desc.options.threads = 1;
    const baked alone = bake(&desc);
    assert_int_equal(alone.file->meshes[1].lod_count, WN_MAX_LODS);
    assert_int_equal(alone.file->hierarchy_count, 1);

    for (desc.options.threads = 2; desc.options.threads < 20; desc.options.threads += 15) {
        progress_log log = {0};
        desc.progress = (wn_progress){note_progress, &log};
        const baked together = bake(&desc);
        assert_int_equal(wn_asset_size(together.asset), wn_asset_size(alone.asset));
        assert_true(memcmp(wn_asset_data(together.asset), wn_asset_data(alone.asset),
                           wn_asset_size(alone.asset)) == 0);
        assert_true(log.reports > 8 && log.setbacks == 0 && log.last == 1);
        wn_asset_destroy(together.asset);
    }
    wn_asset_destroy(alone.asset);
    torus_destroy(large);
    torus_destroy(small);
}

typedef struct complaints {
    char last[512];
    uint32_t count;
} complaints;

static void note_complaint(void *user, wn_log_level level, const char *message)
{
    complaints *c = user;
    c->count += level == WN_LOG_ERROR;
    (void)snprintf(c->last, sizeof c->last, "%s", message);
}

typedef struct ration {
    atomic_int until_refusal, live;
} ration;

static void *reallocate_rationed(void *user, void *memory, size_t size)
{
    ration *r = user;
    if (size == 0) {
        r->live--;
        free(memory);
        return NULL;
    }
    if (r->until_refusal-- == 0) {
        return NULL;
    }
    r->live += memory == NULL;
    return realloc(memory, size);
}

static void fail_allocations(uint32_t rings, int stride)
{
    torus *t = torus_create(rings);
    t->desc.options.threads = 2;
    wn_result result = WN_ERROR_OUT_OF_MEMORY;
    int allowed = 0;
    for (; result == WN_ERROR_OUT_OF_MEMORY; allowed += stride) {
        ration r = {allowed, 0};
        complaints heard = {0};
        t->desc.allocator = (wn_allocator){reallocate_rationed, &r};
        t->desc.logger = (wn_logger){note_complaint, &heard};
        wn_asset *asset = NULL;
        result = wn_bake(&t->desc, &asset);
        assert_int_equal(heard.count, result != WN_OK);
        assert_int_equal(asset != NULL, result == WN_OK);
        wn_asset_destroy(asset);
        assert_int_equal(r.live, 0);
    }
    assert_int_equal(result, WN_OK);
    assert_true(allowed > 50);
    torus_destroy(t);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    fail_allocations(5, 1);
    fail_allocations(27, 23); /* Dense enough for a hierarchy. */
}

static void the_hosts_random_numbers_are_left_alone(void **state)
{
    (void)state;
    torus *t = torus_create(40);
    // NOLINTBEGIN(cert-msc30-c,cert-msc32-c,cert-msc50-cpp,cert-msc51-cpp): METIS uses these.
    srand(7);
    const int expected = rand();
    srand(7);
    wn_asset_destroy(bake(&t->desc).asset);
    assert_int_equal(rand(), expected);
    // NOLINTEND(cert-msc30-c,cert-msc32-c,cert-msc50-cpp,cert-msc51-cpp)
    torus_destroy(t);
}

static void assert_refused(torus *t, wn_result expected, const char *words)
{
    complaints heard = {0};
    t->desc.logger = (wn_logger){note_complaint, &heard};
    wn_asset *asset = NULL;
    assert_int_equal(wn_bake(&t->desc, &asset), expected);
    assert_null(asset);
    assert_int_equal(heard.count, 1);
    if (!strstr(heard.last, words)) {
        fail_msg("\"%s\" lacks \"%s\"", heard.last, words);
    }
    torus_destroy(t);
}

/* `spoil` is an expression that changes a fresh torus, `t`. */
#define REFUSED(spoil, words) (t = torus_create(4), (spoil), assert_refused(t, expected, words))

static void bad_input_is_refused_by_name(void **state)
{
    (void)state;
    const wn_asset_instance astray = {.mesh = 1, .node = WN_ASSET_NONE};
    const wn_bake_lod backwards[] = {{.error = 2}, {.error = 1}};
    torus *t;
    wn_result expected = WN_ERROR_INVALID_ARGUMENT;
    REFUSED(t->vertices[7].position[2] = NAN, "mesh 0, LOD 0, part 0: vertex 7 is not finite");
    REFUSED(t->vertices[7].position[0] = 2e18F, "vertex 7 is not finite, or is beyond 1e+18");
    REFUSED(t->indices[9] = 45, "index 45 must be below vertex_count (45)");
    REFUSED(t->part.index_count = 2, "index_count (2) must be a multiple of 3");
    REFUSED(t->part.index_count = 0, "at least one triangle");
    REFUSED(t->desc.mesh_count = 0, "at least one triangle");
    REFUSED(t->part.index_size = 1, "index_size (1)");
    REFUSED(t->part.vertices = NULL, "vertices must not be NULL");
    REFUSED(t->part.material = 1, "material (1) must be below 1");
    REFUSED(t->lod.parts = NULL, "parts must not be NULL");
    REFUSED(t->mesh.lod_count = 0, "mesh 0 must have 1 to 8 LODs");
    REFUSED((t->mesh = (wn_bake_mesh){backwards, 2}), "LOD 1: error (1)");
    REFUSED(t->desc.vertex_stride = 28, "attribute 2");
    REFUSED((t->desc.attributes++, t->desc.attribute_count--), "a position");
    REFUSED(t->desc.node_count = 1, "nodes must not be null");
    REFUSED((t->desc.instances = &astray, t->desc.instance_count = 1), "instance 0 names mesh 1");
    REFUSED(t->desc.options.meshlet_vertices = 257, "meshlet_vertices (257)");
    REFUSED(t->desc.options.meshlet_triangles = 3, "meshlet_triangles (3)");
    REFUSED(t->desc.options.max_lods = 9, "max_lods (9)");
    REFUSED(t->desc.options.lod_ratio = NAN, "lod_ratio");
    REFUSED(t->desc.options.position_tolerance = -1, "position_tolerance (-1)");

    expected = WN_ERROR_LIMIT;
    REFUSED(t->part.index_count = 3U << 30, "at most 1073741824 indices");
    REFUSED(t->desc.mesh_count = WN_MAX_MESHES + 1, "at most 1048576 meshes");
}

int main(void)
{
    const struct CMUnitTest host[] = {
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(the_hosts_random_numbers_are_left_alone),
        cmocka_unit_test(bad_input_is_refused_by_name),
    };
    return cmocka_run_group_tests(host, NULL, NULL);
}
