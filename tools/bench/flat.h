/* The baseline: a flat cull, with a thread for each instance. */
#ifndef WINNOW_BENCH_FLAT_H
#define WINNOW_BENCH_FLAT_H

#include "bench/flat_layout.h"
#include "bench/kernel.h"
#include "import/model.h"

#include <winnow/buffer.h>

typedef struct flat {
    const gpu *gpu;
    kernel cull;
    wn_buffer *instances, *meshes, *commands, *count;
    FlatPush push;
} flat;

/* For a model of one-part meshes under uniform scales. `out` is to be destroyed even after a
 * failure, with the GPU idle. */
bool flat_create(const gpu *g, const model *m, flat *out);
void flat_destroy(flat *f);

/* A perspective camera. */
void flat_set_camera(flat *f, const model_camera *camera, uint32_t width, uint32_t height);

/* A contender's `record`, for a flat. */
bool flat_record(VkCommandBuffer cmd, void *user);

/* How many instances the last cull kept. Waits for the GPU. */
bool flat_survivors(const flat *f, uint32_t *out);

#endif
