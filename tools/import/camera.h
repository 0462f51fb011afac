/* What readers do alike to a camera. Each returns its fault, or NULL. */
#ifndef WINNOW_TOOLS_IMPORT_CAMERA_H
#define WINNOW_TOOLS_IMPORT_CAMERA_H

#include "import/affine.h"
#include "import/model.h"

#define CAMERA_UNPLACED "is not placed in the scene"

/* Keeps the line of sight and, as nearly as it can, up. Scale, shear and mirroring are dropped. */
const char *camera_place(const affine *world, model_camera *camera);

const char *camera_check_lens(const model_camera *camera);

#endif
