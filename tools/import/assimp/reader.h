/* What the parts of the assimp reader share. */
#ifndef WINNOW_TOOLS_ASSIMP_READER_H
#define WINNOW_TOOLS_ASSIMP_READER_H

#include "import/source.h"

#include <assimp/scene.h>

/* Checks and mends what assimp would trust or misread, and returns the bytes to show it. */
byte_span assimp_prepare(builder *b, const char *path, uint8_t *file, size_t size);

/* Fails unless the body of a PLY holds all that its header and its lists claim. Returns the size of
 * the header. */
size_t ply_check(builder *b, byte_span file);

void assimp_read_materials(builder *b, const struct aiScene *scene);

/* A part for each of assimp's meshes, empty where it has no triangles, for the caller to free. */
model_part *assimp_read_parts(builder *b, const struct aiScene *scene, bool with_normals);

void assimp_read_nodes(builder *b, const struct aiScene *scene, const model_part *parts);

/* A camera belongs to the node of the same name. False if there were several to choose from. It
 * replaces the cameras of an earlier call. */
bool assimp_read_cameras(builder *b, const struct aiScene *scene);

#endif
