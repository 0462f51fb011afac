/* Draws a view so that each pixel holds a number that the vertex shader saw. Back faces are culled,
 * and there is no depth test: the last triangle over a pixel shows. */
#ifndef WINNOW_TESTS_SUPPORT_CANVAS_H
#define WINNOW_TESTS_SUPPORT_CANVAS_H

#include "support/probe.h"
#include "support/viewer.h"

#define BLANK UINT32_MAX

typedef struct canvas {
    fixture *fixture;
    uint32_t size; /* Pixels each way. */
    wn_target *target;
    wn_material *material;
    wn_properties *properties;
    VkDeviceAddress positions;
} canvas;

/* `positions` has x, y and z for each vertex. Lasts until fixture_release. */
canvas *canvas_create(fixture *f, uint32_t size, const float *positions, uint32_t vertex_count);

/* Orthographic, down -Z, with the unit square at (x, y) filling that pixel. */
wn_camera canvas_camera(const canvas *c);

/* Clears the canvas, and draws every batch of the view's last cull. */
const wn_readback *canvas_record(const canvas *c, const viewer *v, uint32_t question);

/* The same, waiting for the picture. */
const uint32_t *canvas_draw(const canvas *c, const viewer *v, uint32_t question);

/* From the bottom left corner. */
uint32_t canvas_pixel(const canvas *c, const uint32_t *picture, uint32_t x, uint32_t y);

uint32_t canvas_covered(const canvas *c, const uint32_t *picture);

#endif
