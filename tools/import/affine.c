#include "import/affine.h"

#include <math.h>

affine affine_product(const affine *outer, const affine *inner)
{
    affine product;
    for (int row = 0; row < 3; row++) {
        const double *r = outer->rows[row];
        for (int column = 0; column < 4; column++) {
            product.rows[row][column] = r[0] * inner->rows[0][column] +
                                        r[1] * inner->rows[1][column] +
                                        r[2] * inner->rows[2][column] + (column == 3 ? r[3] : 0);
        }
    }
    return product;
}

affine affine_from_trs(const double translation[3], const double rotation[4], const double scale[3])
{
    double x = rotation[0];
    double y = rotation[1];
    double z = rotation[2];
    double w = rotation[3];
    /* Normalises the quaternion: rounded and quantized ones are not quite of unit length. */
    double norm = x * x + y * y + z * z + w * w;
    double k = norm == 0 ? 0 : 2 / norm;
    affine result = {{
        {1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w), translation[0]},
        {k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w), translation[1]},
        {k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y), translation[2]},
    }};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            result.rows[row][column] *= scale[column];
        }
    }
    return result;
}

bool affine_round(const affine *exact, wn_transform *out)
{
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            if (!(fabs(exact->rows[row][column]) <= WN_MAX_COORDINATE)) {
                return false;
            }
            out->rows[row][column] = (float)exact->rows[row][column];
        }
    }
    return true;
}
