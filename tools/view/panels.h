/* Rectangles of the window that show a picture or a level of the depth pyramid. */
#ifndef WINNOW_VIEW_PANELS_H
#define WINNOW_VIEW_PANELS_H

#include "render/renderer.h"

typedef enum panel_place { PANEL_WHOLE, PANEL_INSET } panel_place;

typedef struct panels {
    wn_material *picture, *pyramid;
    wn_properties *values; /* PanelValues */
} panels;

/* `out` is to be destroyed even after a failure. */
bool panels_create(wn_context *context, panels *out);
void panels_destroy(panels *p);

bool panels_draw_picture(wn_pass *pass, const panels *p, panel_place place,
                         const wn_target *target);

/* After renderer_draw with this camera. The pyramid has that level. */
bool panels_draw_pyramid(wn_pass *pass, const panels *p, panel_place place, const renderer *r,
                         const model_camera *camera, uint32_t level);

#endif
