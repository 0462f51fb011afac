/* Appends to a model's arrays, within its limits.
 *
 * The first failure sticks and turns later calls into no-ops, so a long run of them needs one check
 * at its end. */
#ifndef WINNOW_TOOLS_BUILDER_H
#define WINNOW_TOOLS_BUILDER_H

#include "import/model.h"

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* Set `model`, which need not be empty, and `why`. */
typedef struct builder {
    model *model;
    failure *why;
    bool failed;
    struct {
        size_t vertices, indices, parts, meshes, materials, instances, files;
    } capacity;
    uint64_t bytes_read; /* From files; zero for a generated scene. */
    uint64_t bytes_claimed;
} builder;

/* Records a failure unless there is one already, and returns false. */
#define BUILDER_FAIL(b, ...)                                                                       \
    ((b)->failed ? false : ((b)->failed = true, fail((b)->why, __VA_ARGS__)))

/* The bytes that what was read so far may unpack to. */
uint64_t builder_allowance(const builder *b);

/* Counts bytes that a file is about to be unpacked into, and fails if they are out of proportion to
 * what was read. The model's own arrays are counted without this call. */
bool builder_claim(builder *b, uint64_t bytes);

/* Zeroed memory for the caller to free, or NULL after a failure. */
void *builder_allocate(builder *b, size_t count, size_t size);

/* Makes room for `count` elements in an array of the caller's. Returns the array, which stays as it
 * was after a failure. */
void *builder_reserve(builder *b, void *array, size_t *capacity, size_t count, size_t size);

/* These return the new elements, for the caller to fill, or NULL after a failure. */
model_vertex *builder_add_vertices(builder *b, uint64_t count);
uint32_t *builder_add_indices(builder *b, uint64_t count);
model_instance *builder_add_instances(builder *b, uint64_t count);

/* These return the new element's index. A mesh's bounds and radius are measured from its parts. */
uint32_t builder_add_material(builder *b, model_material material);
uint32_t builder_add_part(builder *b, model_part part);
uint32_t builder_add_mesh(builder *b, const model_lod *lods, uint32_t lod_count);

/* Appends the finest level of `coarse` to the levels of `mesh`, which must have room. */
void builder_add_level(builder *b, uint32_t mesh, uint32_t coarse, float error);

/* Fails if a file places nothing, and says what it had instead. False after any failure. */
bool builder_require_triangles(builder *b, uint64_t instance_count);

/* Adds `count` meshes that share everything with `mesh`. */
void builder_repeat_mesh(builder *b, uint32_t mesh, uint32_t count);

/* vertices.c */

/* Where a vertex's attribute goes, or NULL after a failure. The first call makes the stream, so all
 * vertices must have been added by then. */
float *builder_attribute(builder *b, model_attribute attribute, uint32_t vertex);

/* Makes normals unit and zeroes what is broken, which is no reason to refuse a file. A bad position
 * is: this returns how many vertices came before the first. */
uint32_t builder_repair_vertices(builder *b, uint32_t first, uint32_t count);

float linear_from_srgb(float value);

/* names.c. A name is copied, and is "" for none. */

/* Once for a model. Each node must then be named. */
void builder_add_nodes(builder *b, uint32_t count);
void builder_name_node(builder *b, uint32_t node, const char *name);

/* The colour is clamped to [0, 1]. */
void builder_add_named_material(builder *b, model_material material, const char *name,
                                const double colour[4]);

#endif
