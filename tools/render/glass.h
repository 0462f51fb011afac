/* A model's blended materials. They share one batch, so that they are sorted among each other, and
 * the shaders look up each part's material. */
#ifndef WINNOW_RENDER_GLASS_H
#define WINNOW_RENDER_GLASS_H

#include "import/model.h"

#include <winnow/winnow.h>

/* An instance with a blended part. */
typedef struct pane {
    uint32_t instance;
    double depth;
} pane;

/* All zero for a model that blends nothing. */
typedef struct glass {
    uint32_t batch;      /* The first blended material's. */
    uint32_t *batch_map; /* These two have an entry for each material. */
    wn_order *orders;
    wn_buffer *materials; /* A GlassMaterial for each, once uploaded. */

    pane *panes; /* For plain draws. */
    uint32_t pane_count;
} glass;

static inline bool is_blended(const model *m, uint32_t material)
{
    return m->materials[material].alpha == MODEL_BLENDED;
}

/* `out` is to be destroyed even after a failure. */
bool glass_create(const model *m, bool with_panes, glass *out);
void glass_destroy(glass *g);

/* Outside a render pass. */
bool glass_upload(VkCommandBuffer cmd, wn_context *context, const model *m, glass *g);

/* Makes a view sort the glass. The descriptor borrows from `g`. */
wn_view_desc glass_sorted_in(const glass *g, const model *m, wn_view_desc view);

/* Puts the panes in the order that such a view would. */
void glass_sort_panes(glass *g, const model *m, const model_camera *camera);

#endif
