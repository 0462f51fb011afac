/* Stages whose geometry is baked, and loaded with wn_cmd_load_asset. They last until
 * fixture_release. */
#ifndef WINNOW_TESTS_GRAIN_BAKED_H
#define WINNOW_TESTS_GRAIN_BAKED_H

#include "import/model.h"
#include "support/stage.h"

#include <winnow/bake.h>

/* Fills in the attributes, materials and logger. Each vertex starts with three floats, and a part's
 * material is its batch on a stage. LODs are made only if the options ask. */
const wn_asset *bake_for_stage(fixture *f, wn_bake_desc desc);

/* With the asset's meshes, and no instances. */
stage *stage_with_asset(fixture *f, const wn_asset *asset);

/* With the model's finest LODs, placed as it has them. `out` receives the model. */
stage *stage_with_model(fixture *f, const char *folder, const char *name, const model **out);

#endif
