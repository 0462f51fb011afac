/* Assertions about models. */
#ifndef WINNOW_TESTS_IMPORT_CHECKS_H
#define WINNOW_TESTS_IMPORT_CHECKS_H

#include "import/model.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Loads `input`, and asserts that the model is sound. */
model load(const char *input);

/* Asserts that loading fails, leaves nothing behind, and says `cause` in one line. */
void assert_refused(const char *input, const char *cause);

/* Every index is in range, bounds hold every LOD, and errors never decrease. */
void assert_sound(const model *m);

void assert_near(double actual, double expected, double tolerance);
void assert_floats(const float *actual, const float *expected, size_t count);

uint32_t triangles_of(const model *m, model_lod lod);
const model_vertex *corner_of(const model *m, model_part part, uint32_t corner);

/* With points welded by position, each edge is used as often one way as the other; if `manifold`,
 * exactly once. */
void assert_closed(const model *m, model_lod lod, bool manifold);

#endif
