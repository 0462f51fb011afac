/* A model on the GPU: its geometry, and a scene with a batch for each material. */
#ifndef WINNOW_RENDER_GPU_MODEL_H
#define WINNOW_RENDER_GPU_MODEL_H

#include "import/model.h"

#include <winnow/winnow.h>

/* Instance i of the model has wn_instance_index i. */
typedef struct gpu_model {
    wn_scene *scene;
    wn_buffer *vertices; /* model_vertex */
    wn_buffer *indices;  /* uint32_t */
} gpu_model;

/* Submits one frame, which uploads the geometry; the scene still needs its first update.
 * `out` is to be destroyed even after a failure. */
bool gpu_model_create(wn_device *device, const model *m, gpu_model *out);
void gpu_model_destroy(gpu_model *g);

#endif
