/* Reads the geometry, nodes, cameras and base colours of glTF 2.0, trusting nothing in the file. */
#ifndef WINNOW_TOOLS_GLTF_H
#define WINNOW_TOOLS_GLTF_H

#include "import/source.h"

/* `file` holds the .gltf or .glb, and buffers are sought beside `path`. The model starts without
 * geometry, and is the caller's to free even after a failure. */
bool gltf_load(const builder *out, const char *path, byte_span file);

#endif
