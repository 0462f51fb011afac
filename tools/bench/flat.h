/* The baseline: a flat cull, with a thread for each instance. */
#ifndef WINNOW_BENCH_FLAT_H
#define WINNOW_BENCH_FLAT_H

#include "bench/flat_layout.h"
#include "bench/kernel.h"
#include "import/model.h"

#include <winnow/buffer.h>

typedef struct flat {
    const gpu *gpu;
    kernel culls[FLAT_PHASES];
    kernel first_level, later_level;
    wn_buffer *instances, *meshes, *commands, *count, *visibility, *pyramid;
    FlatPush push;
} flat;

/* For a model of one-part meshes under uniform scales, and a depth image of FLAT_WIDTH by
 * FLAT_HEIGHT, or none for a flat that only lends its instances. `out` is to be destroyed even
 * after a failure, with the GPU idle. */
bool flat_create(const gpu *g, const model *m, VkImageView depth, flat *out);
void flat_destroy(flat *f);

/* A perspective camera. */
void flat_set_camera(flat *f, const model_camera *camera);

/* Contenders' `record`, for a flat: a frustum cull, a pyramid, and early cull, pyramid, late cull.
 */
bool flat_record_cull(VkCommandBuffer cmd, void *user);
bool flat_record_pyramid(VkCommandBuffer cmd, void *user);
bool flat_record_frame(VkCommandBuffer cmd, void *user);

/* Resets the count at that byte offset, and runs the kernel with the flat's push constants. */
void flat_record_kernel(VkCommandBuffer cmd, const flat *f, const kernel *k, VkDeviceSize counter,
                        uint32_t workgroups);

/* How many instances the last frustum or early cull kept. Waits for the GPU. */
bool flat_survivors(const flat *f, uint32_t *out);

#endif
