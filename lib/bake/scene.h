/* Everything in an asset that is not geometry. */
#ifndef WINNOW_BAKE_SCENE_H
#define WINNOW_BAKE_SCENE_H

#include "bake/crew.h"

/* Sets the materials, nodes, names, cameras and instances of `contents`, and checks them. Its
 * instances still name the host's meshes. */
wn_result wn_gather_scene(wn_arena *arena, const wn_bake_desc *desc, wn_asset_contents *contents);

bool wn_renumber_instances(wn_arena *arena, const uint32_t *mesh_indices,
                           wn_asset_contents *contents);

#endif
