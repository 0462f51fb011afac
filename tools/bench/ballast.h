/* A buffer larger than any cache. Reading it empties them, and shows the device's bandwidth. */
#ifndef WINNOW_BENCH_BALLAST_H
#define WINNOW_BENCH_BALLAST_H

#include "bench/kernel.h"

#include <winnow/buffer.h>

enum { BALLAST_BYTES = 256 << 20 };

typedef struct ballast {
    kernel read;
    wn_buffer *zeros;
} ballast;

/* With `skim`, a read takes one word of each 64 bytes: as good for a CPU's caches, and far quicker
 * there. Submits a frame. `out` starts zeroed, and is to be destroyed even after a failure. */
bool ballast_create(const gpu *g, VkDeviceSize bytes, bool skim, ballast *out);
void ballast_destroy(const ballast *b);

/* A contender's `record`, for a ballast. */
bool ballast_record_read(VkCommandBuffer cmd, void *user);

#endif
