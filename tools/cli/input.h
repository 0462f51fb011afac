/* A command's INPUT. */
#ifndef WINNOW_CLI_INPUT_H
#define WINNOW_CLI_INPUT_H

#include "import/model.h"

/* On failure `out` is left empty. */
bool load_input(const char *input, bool with_lods, model *out);

typedef struct placed {
    uint64_t parts;
    uint64_t triangles;
} placed;

/* Over all instances, at the finest LOD. */
placed count_placed(const model *m);

#endif
