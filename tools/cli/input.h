/* A command's INPUT. */
#ifndef WINNOW_CLI_INPUT_H
#define WINNOW_CLI_INPUT_H

#include "import/model.h"

/* As against a built-in scene. */
bool input_is_file(const char *input);

/* On failure `out` is left empty. */
bool load_input(const char *input, model *out);

/* Gives it meshlets, and LODs if asked, unless it is a baked file. On failure it is closed. */
bool bake_input(const char *input, bool with_lods, model *m);
void close_input(model *m);

/* These complain if writing `output`, which may be NULL, would replace the file `source`, or any
 * that the model was read from. */
bool spares_file(const char *output, const char *source);
bool spares_input(const char *output, const model *m);

typedef struct placed {
    uint64_t parts;
    uint64_t triangles;
} placed;

/* Over all instances, at the finest LOD. */
placed count_placed(const model *m);

#endif
