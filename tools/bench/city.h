/* The scene and the camera path that the city cases share. */
#ifndef WINNOW_BENCH_CITY_H
#define WINNOW_BENCH_CITY_H

#include "render/camera.h"

enum { CITY_WIDTH = 1920, CITY_HEIGHT = 1080 };

bool load_city(uint32_t instances, model *out);

/* Drives down a street at eye level, a quarter of a metre a frame, looking from side to side. Each
 * `street` is elsewhere and runs another way. */
model_camera street_camera(uint32_t street, uint32_t frame);

#endif
