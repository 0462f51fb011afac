/* Counts the instances that own a pixel: the fewest that any cull could draw. */
#ifndef WINNOW_BENCH_OWNERS_H
#define WINNOW_BENCH_OWNERS_H

#include "render/renderer.h"

/* Draws one frame, and then its survivors again by number. Waits for the GPU. */
bool draw_and_count_owners(renderer *r, const model_camera *camera, uint32_t *out);

#endif
