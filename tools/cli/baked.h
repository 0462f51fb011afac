/* A baked file as a command's INPUT. */
#ifndef WINNOW_CLI_BAKED_H
#define WINNOW_CLI_BAKED_H

#include "import/model.h"

#include <winnow/asset_file.h>

/* With one to spare, so that NULL always means failure. */
#define ALLOCATE(array, count) ((array) = calloc((size_t)(count) + 1, sizeof *(array)))

/* Whether the path ends in .wnw. */
bool is_baked_path(const char *path);

/* Opens the file as out->baked_file, and outlines it in the rest of `out`: all of its scene, but of
 * its geometry only the positions and the finest LODs. Parts keep their numbers. `out` is to be
 * closed even after a failure. */
bool baked_open(const char *path, model *out, failure *why);
void baked_close(model *m);

/* Replaces a model with the outline of its bake in memory, as if that had been saved and opened. */
bool bake_in_place(model *m, bool with_lods, failure *why);

/* Leaves the library's last message in `why`. */
wn_logger log_to_failure(failure *why);

#endif
