/* How a view draws a part. */
#include "cull/view.h"

/* The view's own if the part has what that takes, or else the nearest that it has. */
static wn_grain grain_for(wn_grain wanted, const wn_scene_part *part)
{
    if (wanted == WN_GRAIN_INSTANCES || part->grains >> wanted & 1U) {
        return wanted;
    }
    return part->grains >> WN_GRAIN_MESHLETS & 1U ? WN_GRAIN_MESHLETS : WN_GRAIN_INSTANCES;
}

const wn_scene_part *wn_pieces_of(const wn_view *view, const wn_scene_part *part,
                                  uint32_t *meshlet_count)
{
    const bool cuts = part->stand_in_meshlets > 0 && !view->desc.whole_lods;
    *meshlet_count = cuts ? part->stand_in_meshlets : part->meshlet_count;
    return cuts ? &view->scene->parts[part->stand_in] : part;
}

static void refine(const wn_view *view, const wn_scene_part *part, wn_draw_state *state)
{
    uint32_t meshlet_count;
    const wn_scene_part *pieces = wn_pieces_of(view, part, &meshlet_count);
    const bool keeps_backs = state->facing == WN_FACING_BOTH || view->desc.keep_back_faces ||
                             view->desc.grain == WN_GRAIN_INSTANCES || pieces->double_sided;
    state->piece_indices = pieces->draw.indices;
    state->grain = grain_for(pieces != part ? wn_expansion_grain(view) : view->desc.grain, pieces);
    state->loses_back_faces = state->grain != WN_GRAIN_INSTANCES && !keeps_backs;
}

wn_draw_state wn_state_of(const wn_view *view, const wn_mesh *mesh, const wn_scene_part *part,
                          wn_facing facing)
{
    const wn_view_desc *desc = &view->desc;
    const uint32_t own = wn_batch_of(mesh, part);
    const uint32_t batch = own < desc->batch_map_count ? desc->batch_map[own] : own;
    wn_draw_state state = {.indices = part->draw.indices,
                           .piece_indices = part->draw.indices,
                           .batch = batch,
                           .order = batch < desc->batch_order_count ? desc->batch_orders[batch]
                                                                    : WN_ORDER_ANY,
                           .facing = facing,
                           .late_only = part->draw.no_depth_write};
    if (state.order != WN_ORDER_ANY) {
        state.facing = facing == WN_FACING_BOTH ? facing : WN_FACING_MIXED;
        state.late_only |= state.order == WN_ORDER_BACK_TO_FRONT;
    } else if (!mesh->whole) {
        refine(view, part, &state);
    }
    return state;
}
