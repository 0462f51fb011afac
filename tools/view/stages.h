/* What survives each stage of the cull. */
#ifndef WINNOW_VIEW_STAGES_H
#define WINNOW_VIEW_STAGES_H

#include "cli/input.h"
#include "render/renderer.h"

enum { MOST_STAGES = 12 };

/* For a count that a stage does not have. */
#define UNCOUNTED UINT64_MAX

typedef struct survivors {
    const char *stage;
    uint64_t instances, triangles, draws;
} survivors;

typedef struct stages {
    const renderer *renderer;
    placed total;

    /* A cull with occlusion skips whole branches of what is hidden, so it never learns how much is
     * in the frustum. This view is culled beside it to count that. */
    wn_view *in_frustum;

    survivors rows[MOST_STAGES]; /* From the newest frame that has completed. */
    uint32_t row_count;
} stages;

/* `out` is to be destroyed even after a failure. */
bool stages_create(const renderer *r, stages *out);
void stages_destroy(stages *s);

/* Follows renderer_draw, with the same camera. */
bool stages_count(VkCommandBuffer cmd, stages *s, const model_camera *camera);

#endif
