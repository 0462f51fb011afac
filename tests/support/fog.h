/* Occlusion with nothing drawn: a scattered world, and depth images that are flat at some distance.
 * What such a fog must leave is known in float64, and any subgroup size can run it. */
#ifndef WINNOW_TESTS_SUPPORT_FOG_H
#define WINNOW_TESTS_SUPPORT_FOG_H

#include "support/scatter.h"
#include "support/stage.h"

enum { FOG_HALF_SIZE = 60 };

/* Mesh counts whose buckets take one narrow sort pass, on lavapipe one wide one, and several. */
enum { FEW_MESHES = 2, SOME_MESHES = 16, MANY_MESHES = 400 };

stage *fog_stage(fixture *f, rng *r, uint32_t meshes, uint32_t instances);

/* Multisampled, so that nothing falls between the samples. */
shot fog_shot(stage *s, wn_view_desc desc);

/* Aims it with the fog `distance` ahead, and gives the camera whose far plane is the fog. */
wn_camera fog_aim(shot *s, camera_desc desc, double distance);

#endif
