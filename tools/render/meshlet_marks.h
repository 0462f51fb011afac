/* Telling a triangle's meshlet from its vertices alone, so that it does not matter how culling
 * splits, joins or rewrites the draws.
 *
 * Each meshlet gets a colour of the palette that its neighbours lack. A vertex's mark has a bit for
 * the colour of each meshlet that uses it, and above those, a bit for each in which it is the first
 * corner of a triangle. A triangle takes a colour that its first corner offers and all three have.
 * Should two meshlets fit, it may take the neighbour's. */
#ifndef WINNOW_RENDER_MESHLET_MARKS_H
#define WINNOW_RENDER_MESHLET_MARKS_H

#include <winnow/asset.h>

/* A uint32_t for each vertex in each LOD, the finest LOD's first. `out` is to be destroyed even
 * after a failure. */
bool upload_meshlet_marks(VkCommandBuffer cmd, wn_context *context, const wn_asset_contents *baked,
                          wn_buffer **out);

#endif
