/* Checks the transforms that come from the CPU, and writes them to an inbox. It is inline because
 * a move has about ten nanoseconds in all. */
#ifndef WINNOW_SCENE_POSES_H
#define WINNOW_SCENE_POSES_H

#include "scene/scene.h"

#include <math.h>

_Static_assert(sizeof(wn_transform) == sizeof(WnTransform), "transforms are uploaded as given");

/* A quick proof that the transform is not mirrored, and keeps any of the scene's meshes within the
 * limits. The few that it fails for take the two tests after it. */
static inline bool wn_is_ordinary(const wn_transform *transform, float mesh_reach)
{
    const float *a = transform->rows[0];
    const float *b = transform->rows[1];
    const float *c = transform->rows[2];
    float sums[4];
    for (int i = 0; i < 4; i++) {
        sums[i] = fabsf(a[i]) + fabsf(b[i]) + fabsf(c[i]);
    }
    const float size = sums[0] + sums[1] + sums[2];
    const float determinant = a[0] * (b[1] * c[2] - b[2] * c[1]) +
                              a[1] * (b[2] * c[0] - b[0] * c[2]) +
                              a[2] * (b[0] * c[1] - b[1] * c[0]);
    return size * (mesh_reach + 1) + sums[3] <= WN_MAX_COORDINATE / 2 &&
           determinant > size * size * size * 1e-6F + 1e-30F;
}

/* False for a NaN as well. */
static inline bool wn_is_within_limits(const wn_transform *transform, const WnMeshBounds *bounds)
{
    bool within = true;
    for (int r = 0; r < 3; r++) {
        const float *row = transform->rows[r];
        float reach = fabsf(row[3]);
        for (int c = 0; c < 3; c++) {
            reach += fabsf(row[c]) * (fabsf(bounds->centre[c]) + bounds->extent[c] + 1);
        }
        within &= reach <= WN_MAX_COORDINATE;
    }
    return within;
}

/* It is decided here, so that the GPU never finds a facing without a range. */
static inline bool wn_is_mirrored(const wn_transform *transform)
{
    const float *a = transform->rows[0];
    const float *b = transform->rows[1];
    const float *c = transform->rows[2];
    return a[0] * ((double)b[1] * c[2] - (double)b[2] * c[1]) -
               a[1] * ((double)b[0] * c[2] - (double)b[2] * c[0]) +
               a[2] * ((double)b[0] * c[1] - (double)b[1] * c[0]) <
           0;
}

/* Accepts NULL. */
wn_result wn_check_positions(const wn_scene *scene, const wn_world_position *positions,
                             uint32_t count);

/* Adds a position, which may be NULL, to the translation, and keeps what a float has no room for.
 */
void wn_write_double_pose(const wn_inbox_rows *rows, uint32_t row, const wn_transform *transform,
                          const wn_world_position *position);

static inline void wn_write_pose(const wn_scene *scene, const wn_inbox_rows *rows, uint32_t row,
                                 const wn_transform *transform, const wn_world_position *position)
{
    if (scene->instance_arrays >> WN_INSTANCE_REMAINDERS & 1U) {
        wn_write_double_pose(rows, row, transform, position);
    } else {
        ((wn_transform *)rows->columns[WN_INBOX_TRANSFORMS])[row] = *transform;
    }
}

#endif
