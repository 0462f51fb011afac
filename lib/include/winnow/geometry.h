/* What scenes and baked files have in common: boxes, transforms and limits. It needs no Vulkan. */
#ifndef WINNOW_GEOMETRY_H
#define WINNOW_GEOMETRY_H

#include <winnow/base.h>

#define WN_MAX_LODS 8U
#define WN_MAX_BATCHES (1U << 20)
#define WN_MAX_MESHES (1U << 20)
#define WN_MAX_PARTS (1U << 24)    /* Over all LODs of all meshes. */
#define WN_MAX_MESHLETS (1U << 26) /* In a scene, with each part's rounded up to 32. */
#define WN_MAX_INSTANCES (80U << 20)
#define WN_MAX_COORDINATE 1e18F /* For bounds, transforms and where they put the bounds. */

typedef struct wn_box {
    float min[3];
    float max[3];
} wn_box;

/* Whether min <= max, and both are within WN_MAX_COORDINATE. */
static inline bool wn_box_is_valid(const wn_box *box)
{
    bool valid = true;
    for (int axis = 0; axis < 3; axis++) {
        valid &= -WN_MAX_COORDINATE <= box->min[axis] && box->min[axis] <= box->max[axis] &&
                 box->max[axis] <= WN_MAX_COORDINATE;
    }
    return valid;
}

/* Mesh to world: three rows, with the translation in the last column, as in VkTransformMatrixKHR.
 * Any finite affine map will do: stretched, sheared, mirrored or flat. */
typedef struct wn_transform {
    float rows[3][4];
} wn_transform;

#endif
