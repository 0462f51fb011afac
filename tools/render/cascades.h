/* Fitting the sun's shadow cascades around what a camera sees. */
#ifndef WINNOW_RENDER_CASCADES_H
#define WINNOW_RENDER_CASCADES_H

#include "render/camera.h"
#include "render/shaders/sun.h"

/* Texels along a cascade's side, for a picture of this size. */
uint32_t cascade_size(uint32_t width, uint32_t height);

/* How far from a camera within the model its shadows are worth drawing. `scene` encloses it. */
double shadow_reach(const model *m, const ball *scene);

/* Gives the sun's cameras, finest first, for a scene whose origin is at `from`. Each sees a cube
 * whose texels keep their size and their place in the world as `from` moves and turns.
 *
 * `viewer` is camera_matrices(from, ...). It becomes their lod_camera, so it must outlive them. */
void fit_cascades(const model_camera *from, const wn_camera *viewer, const ball *scene,
                  double reach, wn_camera out[CASCADE_COUNT]);

#endif
