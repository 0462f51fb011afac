/* Every format but glTF, through assimp. */
#ifndef WINNOW_TOOLS_ASSIMP_H
#define WINNOW_TOOLS_ASSIMP_H

#include "import/source.h"

bool assimp_knows(const char *path);

/* `file` is what source_read gave for `path`, and may be altered. The model starts without
 * geometry, and is the caller's to free even after a failure. */
bool assimp_load(builder *b, const char *path, uint8_t *file, size_t size);

#endif
