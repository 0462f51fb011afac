/* The shapes of support/shapes.h again, finely divided and baked into small meshlets. The gem is a
 * ball, and the boulder has hollows. */
#ifndef WINNOW_TESTS_GRAIN_DENSE_H
#define WINNOW_TESTS_GRAIN_DENSE_H

#include "grain/baked.h"
#include "support/shapes.h"

stage *stage_with_dense_shapes(fixture *f);

#endif
