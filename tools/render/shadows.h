/* The sun's shadow maps, and the views that fill them. */
#ifndef WINNOW_RENDER_SHADOWS_H
#define WINNOW_RENDER_SHADOWS_H

#include "render/cascades.h"
#include "render/surfaces.h"

typedef struct shadows {
    wn_view *views[CASCADE_COUNT];
    wn_target *maps[CASCADE_COUNT];
} shadows;

/* `size` is from cascade_size. `out` is to be destroyed even after a failure. */
bool shadows_create(wn_context *context, const surfaces *casters, uint32_t size, wn_view_desc view,
                    shadows *out);
void shadows_destroy(shadows *s);

/* Points the views, and tells the surfaces where to look their shadows up. */
bool shadows_aim(const shadows *s, const wn_camera cascades[CASCADE_COUNT],
                 const surfaces *receivers);

#endif
