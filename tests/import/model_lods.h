#ifndef WINNOW_TESTS_IMPORT_MODEL_LODS_H
#define WINNOW_TESTS_IMPORT_MODEL_LODS_H

#include "import/model.h"

/* Adds the levels of wn_bake_lods to every mesh that has only its finest. On failure the model is
 * still whole, but some meshes lack their levels. */
bool model_build_lods(model *m, failure *why);

#endif
