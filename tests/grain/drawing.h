/* A view's outputs, followed through the index buffers to the triangles that they draw. */
#ifndef WINNOW_TESTS_GRAIN_DRAWING_H
#define WINNOW_TESTS_GRAIN_DRAWING_H

#include "support/stage.h"

typedef struct drawn_triangle {
    uint32_t instance;
    uint32_t vertices[3];
} drawn_triangle;

typedef struct drawing {
    outputs outputs;
    drawn_triangle *triangles; /* In the order of the commands. Mesh tasks have none. */
    uint32_t triangle_count;
} drawing;

/* Waits for the GPU. The statistics must agree with the commands and, unless room ran out, no
 * triangle may be drawn twice. */
drawing drawing_collect(fixture *f, const pending_outputs *pending);

/* The same for the frame being recorded, or for a new cull without occlusion. */
drawing drawing_read(const shot *s);
drawing drawing_of_cull(const shot *s);

void assert_same_triangles(const drawing *a, const drawing *b);

/* And the same list, commands and statistics. */
void assert_same_drawing(const drawing *a, const drawing *b);

#endif
