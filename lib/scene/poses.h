/* Checks the transforms that come from the CPU, and writes them to an inbox.
 *
 * A move has about ten nanoseconds in all, so they go in runs. A run is checked while the next is
 * fetched, and then written in one stream. */
#ifndef WINNOW_SCENE_POSES_H
#define WINNOW_SCENE_POSES_H

#include "scene/scene.h"

#include <math.h>

enum { WN_RUN = 128 };

typedef struct wn_poses {
    const wn_transform *first;
    size_t stride;
    const wn_world_position *positions; /* Optional. */
} wn_poses;

static inline const wn_transform *wn_transform_at(wn_poses poses, uint32_t i)
{
    return (const wn_transform *)((const char *)poses.first + i * poses.stride);
}

/* Of a run. Unlike a maximum, a sum keeps a NaN. */
typedef struct wn_pose_tally {
    float sums[4]; /* Of the sizes in each column. */
    float least_determinant;
} wn_pose_tally;

#define WN_NO_POSES ((wn_pose_tally){.least_determinant = INFINITY})

/* Inline, so that a caller's own cache misses overlap these. */
static inline void wn_tally_pose(wn_pose_tally *tally, wn_poses poses, uint32_t i)
{
    const float *a = wn_transform_at(poses, i)->rows[0];
    const float *b = wn_transform_at(poses, i)->rows[1];
    const float *c = wn_transform_at(poses, i)->rows[2];
    wn_prefetch(a, WN_RUN * poses.stride);
    wn_prefetch(c, WN_RUN * poses.stride);
    for (int column = 0; column < 4; column++) {
        tally->sums[column] += fabsf(a[column]) + fabsf(b[column]) + fabsf(c[column]);
    }
    const float determinant = a[0] * (b[1] * c[2] - b[2] * c[1]) +
                              a[1] * (b[2] * c[0] - b[0] * c[2]) +
                              a[2] * (b[0] * c[1] - b[1] * c[0]);
    tally->least_determinant = WN_MIN(determinant, tally->least_determinant);
}

/* A quick proof that none is mirrored, or takes any of the scene's meshes out of the limits. Where
 * it fails, each takes the two tests after it. */
bool wn_are_ordinary(const wn_scene *scene, wn_pose_tally tally);

/* False for a NaN as well. */
bool wn_is_within_limits(const wn_transform *transform, const WnMeshBounds *bounds);

/* It is decided here, so that the GPU never finds a facing without a range. */
bool wn_is_mirrored(const wn_transform *transform);

wn_result wn_check_positions(const wn_scene *scene, wn_poses poses, uint32_t count);

/* Fills the rows with the poses from `first` on. */
void wn_write_poses(const wn_inbox *inbox, const wn_inbox_rows *rows, wn_poses poses,
                    uint32_t first);

/* After a call has written that many, or failed to: orders its streamed writes before any later. */
void wn_finish_poses(uint32_t count);

#endif
