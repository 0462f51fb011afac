/* A model on the GPU: its geometry, and a scene with a batch for each material. */
#ifndef WINNOW_RENDER_GPU_MODEL_H
#define WINNOW_RENDER_GPU_MODEL_H

#include "import/model.h"

#include <winnow/winnow.h>

/* Instance i of the model has wn_instance_index i. */
typedef struct gpu_model {
    wn_scene *scene;
    wn_buffer *vertices;
    wn_vertex_layout layout; /* The position is at location 0, and any normal at 1. */

    /* One or the other. */
    wn_buffer *indices; /* uint32_t */
    wn_loaded_asset *baked;
} gpu_model;

/* Submits one frame, which uploads the geometry; the scene still needs its first update.
 * `out` is to be destroyed even after a failure. */
bool gpu_model_create(wn_device *device, const model *m, gpu_model *out);
void gpu_model_destroy(gpu_model *g);

/* Binds the vertices, which is all that drawing a view needs. */
bool gpu_model_bind(wn_pass *pass, const gpu_model *g);

/* A plain draw of one of the model's parts, with `instance` as its first instance. */
bool gpu_model_draw_part(wn_pass *pass, const gpu_model *g, const model *m, uint32_t part,
                         uint32_t instance);

#endif
