/* Transforms are composed in double, so that only the final rounding to float loses anything. */
#ifndef WINNOW_TOOLS_AFFINE_H
#define WINNOW_TOOLS_AFFINE_H

#include <winnow/scene.h>

typedef struct affine {
    double rows[3][4];
} affine;

affine affine_product(const affine *outer, const affine *inner);
affine affine_from_trs(const double translation[3], const double rotation[4],
                       const double scale[3]);

/* False if an element is not finite, or is beyond WN_MAX_COORDINATE. */
bool affine_round(const affine *exact, wn_transform *out);

#endif
