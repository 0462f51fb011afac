/* How `render` and `view` end: with the last frame's files, and a report of what was culled. */
#ifndef WINNOW_RENDER_OUTCOME_H
#define WINNOW_RENDER_OUTCOME_H

#include "render/request.h"

typedef struct outcome {
    VkPhysicalDeviceProperties device;
    wn_view_stats stats;
} outcome;

/* Draws the request's frames offscreen, and writes the files that it names. */
bool draw_and_save(const render_request *request, renderer *r, const model_camera *camera,
                   outcome *out);

bool report_outcome(const render_request *request, const model *m, const outcome *result);

#endif
