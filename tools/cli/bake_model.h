/* From a model to an asset, through winnow::bake. */
#ifndef WINNOW_CLI_BAKE_MODEL_H
#define WINNOW_CLI_BAKE_MODEL_H

#include "import/model.h"

#include <winnow/bake.h>

/* The asset's vertices have each attribute that any of the model's has, as floats. */
bool bake_model(const model *m, const wn_bake_options *options, wn_progress progress,
                wn_asset **out, failure *why);

#endif
