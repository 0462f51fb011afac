#include "support/maths.h"

mat3 diagonal(vec3 scales)
{
    return (mat3){{{scales.x, 0, 0}, {0, scales.y, 0}, {0, 0, scales.z}}};
}

mat3 transpose(mat3 m)
{
    const vec3 *r = m.rows;
    return (mat3){{{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}}};
}

mat3 multiply(mat3 a, mat3 b)
{
    const mat3 columns = transpose(b);
    return (mat3){
        {apply(columns, a.rows[0]), apply(columns, a.rows[1]), apply(columns, a.rows[2])}};
}

double determinant(mat3 m)
{
    return dot(m.rows[0], cross(m.rows[1], m.rows[2]));
}

vec3 solve(mat3 m, vec3 v)
{
    const vec3 *r = m.rows;
    const mat3 cofactors = {{cross(r[1], r[2]), cross(r[2], r[0]), cross(r[0], r[1])}};
    return scale(apply(transpose(cofactors), v), 1 / determinant(m));
}

mat3 look_along(vec3 forward, vec3 up)
{
    const vec3 back = normalise(scale(forward, -1));
    const vec3 right = normalise(cross(up, back));
    return (mat3){{right, cross(back, right), back}};
}

/* The Gram matrix is symmetric, so its characteristic cubic has a trigonometric solution. */
double largest_stretch(mat3 m)
{
    mat3 gram = multiply(transpose(m), m);
    vec3 *r = gram.rows;
    const double mean = (r[0].x + r[1].y + r[2].z) / 3;
    r[0].x -= mean;
    r[1].y -= mean;
    r[2].z -= mean;
    const double spread = sqrt((dot(r[0], r[0]) + dot(r[1], r[1]) + dot(r[2], r[2])) / 6);
    if (spread <= 1e-12 * mean) {
        return sqrt(mean);
    }
    const double cosine = determinant(gram) / (2 * spread * spread * spread);
    return sqrt(mean + 2 * spread * cos(acos(fmax(-1, fmin(cosine, 1))) / 3));
}

wn_transform transform_of(mat3 linear, vec3 position)
{
    const double last_column[3] = {position.x, position.y, position.z};
    wn_transform transform;
    for (int i = 0; i < 3; i++) {
        transform.rows[i][0] = (float)linear.rows[i].x;
        transform.rows[i][1] = (float)linear.rows[i].y;
        transform.rows[i][2] = (float)linear.rows[i].z;
        transform.rows[i][3] = (float)last_column[i];
    }
    return transform;
}

mat3 linear_part(const wn_transform *transform)
{
    return (mat3){
        {widen(transform->rows[0]), widen(transform->rows[1]), widen(transform->rows[2])}};
}

vec3 position_of(const wn_transform *transform)
{
    return xyz(transform->rows[0][3], transform->rows[1][3], transform->rows[2][3]);
}

wn_transform at(double x, double y, double z)
{
    return transform_of(diagonal(xyz(1, 1, 1)), xyz(x, y, z));
}
