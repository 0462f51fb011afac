/* Checks the transforms that come from the CPU, and writes them to an inbox.
 *
 * A move has about ten nanoseconds in all, so they go in runs. A run is checked while the next is
 * fetched, and then written in one stream. */
#ifndef WINNOW_SCENE_POSES_H
#define WINNOW_SCENE_POSES_H

#include "scene/scene.h"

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

/* A quick proof that none is mirrored, or takes any of the scene's meshes out of the limits. Where
 * it fails, each takes the two tests after it. */
bool wn_are_ordinary(const wn_scene *scene, wn_poses poses, uint32_t first, uint32_t count);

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
