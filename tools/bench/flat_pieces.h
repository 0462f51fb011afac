/* The baseline inside meshes: a thread for each meshlet, or each triangle, of every instance. */
#ifndef WINNOW_BENCH_FLAT_PIECES_H
#define WINNOW_BENCH_FLAT_PIECES_H

#include "bench/flat.h"

#include <winnow/scene.h>

typedef struct flat_pieces {
    flat instances;
    kernel cull;
    wn_buffer *tables, *outputs;
    uint32_t workgroups;
} flat_pieces;

/* For the model's instances, each taken to be of `part`, which has 32-bit indices, float positions,
 * and a power of two of meshlets or, without any, of triangles. `out` is to be destroyed even after
 * a failure, with the GPU idle. */
bool flat_pieces_create(const gpu *g, const model *m, const wn_part *part, VkDeviceAddress indices,
                        flat_pieces *out);
void flat_pieces_destroy(flat_pieces *f);

/* A contender's `record`. flat_survivors(&f->instances) then counts the pieces kept. */
bool flat_pieces_record(VkCommandBuffer cmd, void *user);

#endif
