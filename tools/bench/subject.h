/* A user's INPUT as something to measure: its copies, and the camera's path among them. */
#ifndef WINNOW_BENCH_SUBJECT_H
#define WINNOW_BENCH_SUBJECT_H

#include "render/camera.h"

typedef struct subject {
    const model *model;
    uint32_t size[2]; /* Of the picture. */
    float lod_error;
    bool whole_lods;
    ball extent;    /* Of one copy. */
    double spacing; /* Between copies. */

    const char *path; /* In words. */
    model_camera start;
    double reach; /* How far the camera walks. With 0 it circles the model instead. */
} subject;

/* Borrows the model. The path is laid out for `instances`, and stays the same for fewer. */
subject subject_of(const model *m, uint32_t instances, const uint32_t size[2], float lod_error);

/* Those of the model come first, and then each copy's, in a square that grows from one corner. */
model_instance subject_instance(const subject *s, uint32_t index);

model_camera subject_camera(const subject *s, uint32_t frame);

#endif
