/* What a scene keeps for culling inside parts. */
#ifndef WINNOW_SCENE_MESHLETS_H
#define WINNOW_SCENE_MESHLETS_H

#include "scene/scene.h"

/* ---- meshlets.c ---- */

/* `name` is the part's, for messages. */
wn_result wn_check_detail(const wn_host *host, const wn_part *part, const char *name);

/* The bundles that a checked part of a LOD takes: none if it is always drawn whole. */
uint32_t wn_bundles_for(const wn_scene *scene, const wn_part *part);

/* Once a mesh has taken what it reserved, the bundles that are appended go there. */
wn_result wn_reserve_bundles(wn_scene *scene, uint64_t more, wn_extent *out);
void wn_take_bundles(wn_scene *scene, wn_extent reserved);

/* Completes a part from its detail, which has been checked and has room. */
void wn_add_meshlets(wn_scene *scene, const WnMeshBounds *mesh, wn_scene_part *part);

uint32_t wn_next_bundle(const wn_scene *scene);

/* Takes what the bundle has in each of the tables. */
void wn_append_bundle(wn_new_bundles *fresh, const void *const contents[WN_MESHLET_ARRAYS]);

wn_vec4 wn_sphere_around(const wn_vec4 *spheres, uint32_t count);

/* ---- hierarchy.c ---- */

/* After wn_check_detail. Adds to `bundles` those that the part takes. */
wn_result wn_check_hierarchy_part(const wn_scene *scene, const wn_part *part, const char *name,
                                  uint64_t *bundles);
void wn_add_hierarchy_part(wn_scene *scene, const WnMeshBounds *mesh, wn_scene_part *part);

/* How many meshlets, from the first, a cut can reach if it tolerates that error everywhere. */
uint32_t wn_meshlets_needed(const wn_part_detail *detail, float tolerated);

#endif
