/* Reads the geometry, nodes, cameras and base colours of glTF 2.0, trusting nothing in the file. */
#ifndef WINNOW_TOOLS_GLTF_H
#define WINNOW_TOOLS_GLTF_H

#include "import/model.h"

/* `out` starts empty, and is the caller's to free even after a failure. */
bool gltf_load(const char *path, model *out, failure *why);

#endif
