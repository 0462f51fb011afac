/* Baking, opening and reading assets, and compiling GLSL. None of it needs the device. */
#include "faults/life.h"

#include <stdlib.h>
#include <string.h>
#include <winnow/bake.h>
#include <winnow/glsl.h>

enum { SIDE = 34, VERTICES = SIDE * SIDE, INDICES = 6 * (SIDE - 1) * (SIDE - 1) };

/* A bumpy square from -1 to 1 that faces +Z, dense enough for a hierarchy. */
typedef struct terrain {
    float vertices[VERTICES][3];
    uint32_t indices[INDICES];
} terrain;

static terrain *terrain_create(void)
{
    static const uint32_t corners[] = {0, 1, SIDE + 1, 0, SIDE + 1, SIDE};
    terrain *t = must_allocate(1, sizeof *t);
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t row = i / SIDE;
        float *v = t->vertices[i];
        v[0] = (float)(i % SIDE) * 2 / SIDE - 1;
        v[1] = (float)row * 2 / SIDE - 1;
        v[2] = sinf(5 * v[0]) * cosf(4 * v[1]) / 5;
    }
    for (uint32_t i = 0; i < INDICES; i++) {
        t->indices[i] = i / 6 + i / 6 / (SIDE - 1) + corners[i % 6];
    }
    return t;
}

static void add_indices(void *total, const wn_simplified_part *part)
{
    *(uint32_t *)total += part->index_count;
}

/* Its meshes are the terrain, and a blended strip of it. */
static wn_bake_desc spoilt_bake(life *l, const terrain *t, uint32_t index_count,
                                wn_allocator allocator)
{
    static const wn_bake_material materials[] = {[BLENDED] = {.alpha_mode = WN_ALPHA_BLEND}};
    static const wn_asset_instance instances[] = {
        {{{{3, 0, 0, -3}, {0, 3, 0, 0}, {0, 0, 3, -8}}}, 0, WN_ASSET_NONE},
        {{{{-3, 0, 0, 3}, {0, 3, 0, 0}, {0, 0, 3, -9}}}, 0, WN_ASSET_NONE},
        {{{{3, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 3, -6}}}, 1, WN_ASSET_NONE}};
    static wn_attribute position;
    static wn_bake_part parts[2];
    static const wn_bake_lod lods[] = {{0, &parts[0], 1}, {0, &parts[1], 1}};
    static const wn_bake_mesh meshes[] = {{&lods[0], 1}, {&lods[1], 1}};
    position = (wn_attribute){
        .type = BAD(0, UINT32_MAX), .components = BAD(3, 0), .offset = BAD(0, UINT32_MAX - 3)};
    parts[0] = (wn_bake_part){SET(t->vertices), BAD(VERTICES, 3),    t->indices,
                              BAD(4, 3),        BAD(index_count, 4), SOLID};
    parts[1] = (wn_bake_part){t->vertices, VERTICES, t->indices, 4, 6 * SIDE, BLENDED};
    return (wn_bake_desc){.attributes = SET(&position),
                          .attribute_count = BAD(1, 0),
                          .vertex_stride = BAD(sizeof *t->vertices, 0),
                          .meshes = SET(meshes),
                          .materials = materials,
                          .instances = instances,
                          .mesh_count = LIMITED(LENGTH(meshes), UINT32_MAX),
                          .material_count = LENGTH(materials),
                          .instance_count = LENGTH(instances),
                          .options = {.threads = BAD(1, UINT32_MAX),
                                      .meshlet_vertices = BAD(0, UINT32_MAX),
                                      .meshlet_triangles = BAD(0, 1),
                                      .max_lods = BAD(0, UINT32_MAX),
                                      .lod_ratio = FINITE(0),
                                      .position_tolerance = FINITE(0)},
                          .logger = log_into(&l->log),
                          .allocator = allocator};
}

/* tests/bake refuses wn_bake its memory, on several threads. */
static void bake(life *l)
{
    terrain *t = terrain_create();
    MUST(wn_bake(OWNER((wn_bake_desc[]){spoilt_bake(l, t, INDICES, memory_watch_cpu(&l->memory))}),
                 SET(&l->asset)));
    assert_int_equal(wn_asset_get_contents(l->asset)->hierarchy_count, 1);
    uint32_t total = 0;
    MUST(
        wn_bake_lods(OWNER((wn_bake_desc[]){spoilt_bake(l, t, 9 * SIDE, saboteur_cpu(&l->memory))}),
                     SET(add_indices), &total));
    assert_true(total > 0);
    observe(l, "the indices of LODs", &total, sizeof total);
    free(t);
}

static void reopen(life *l)
{
    const wn_asset_desc desc = {log_into(&l->log), saboteur_cpu(&l->memory)};
    const size_t size = wn_asset_size(l->asset);
    char *bytes = must_allocate(size + 1, 1);
    const char *misaligned = memcpy(bytes + 1, wn_asset_data(l->asset), size);
    wn_asset *assets[3] = {0};
    MUST(wn_asset_open_file(SET(OR(OR(RELEASED_FILE, "", WN_ERROR_IO), "/", WN_ERROR_IO)), &desc,
                            SET(&assets[0])));
    MUST(wn_asset_open_memory(
        SET(misaligned), OR(OR(size, 0, WN_ERROR_INVALID_FILE), SIZE_MAX, WN_ERROR_INVALID_FILE),
        &desc, SET(&assets[1])));
    MUST(wn_asset_create(SET(wn_asset_get_contents(l->asset)), &desc, SET(&assets[2])));
    for (uint32_t i = 0; i < LENGTH(assets); i++) {
        observe(l, "a file", wn_asset_data(assets[i]), wn_asset_size(assets[i]));
        wn_asset_destroy(assets[i]);
    }
    free(bytes);
}

static void read_nothing(const wn_asset *asset)
{
    assert_null(wn_asset_get_contents(NULL));
    assert_null(wn_asset_data(NULL));
    assert_int_equal(wn_asset_size(NULL), 0);
    assert_null(wn_asset_name(NULL, 0));
    assert_null(wn_asset_name(asset, UINT32_MAX - 1));
    assert_null(wn_asset_find_attribute(NULL, WN_SEMANTIC_POSITION, 0));
    assert_null(wn_asset_find_attribute(asset, INT32_MAX, UINT32_MAX));

    const float one = 1;
    const wn_attribute *const faulty[] = {NULL,
                                          &(wn_attribute){.type = UINT32_MAX, .components = 1},
                                          &(wn_attribute){.components = UINT32_MAX}};
    for (uint32_t i = 0; i < LENGTH(faulty); i++) {
        float out = NAN;
        wn_attribute_decode(faulty[i], &one, 1, &out);
        wn_attribute_decode(faulty[i], NULL, 1, NULL);
        assert_true(out == 0);
        assert_int_equal(wn_attribute_format(faulty[i]), VK_FORMAT_UNDEFINED);
    }
}

/* tests/lib/glsl_test.c refuses it its memory, as each attempt takes a compilation. */
static void compile(life *l)
{
#ifdef WITH_GLSL
    wn_glsl_shader *shader = NULL;
    MUST(wn_glsl_compile(
        OWNER((&(wn_glsl_desc){.text = SET("#version 460\nvoid main() {}"),
                               .stage = BAD(BAD(VK_SHADER_STAGE_COMPUTE_BIT, 0), INT32_MAX),
                               .defines = SET(&(wn_glsl_define){.name = SET("A")}),
                               .define_count = 1,
                               .debug = true,
                               .logger = log_into(&l->log)})),
        SET(&shader)));
    wn_glsl_destroy(shader);
    wn_glsl_destroy(NULL);
    assert_null(wn_glsl_spirv(NULL).words);
#else
    (void)l;
#endif
}

void assets_create(life *l)
{
    bake(l);
    reopen(l);
    read_nothing(l->asset);
    if (l->bare && l->other != l) { /* The compiler takes long to start. */
        compile(l);
    }
}
