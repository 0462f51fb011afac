/* The shapes that a sketch is drawn with. */
#include "import/scenes/sketch.h"

void sketch_triangle(sketch *s, vec3s a, vec3s b, vec3s c)
{
    vec3s normal = glms_normalize(glms_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a)));
    sketch_smooth_triangle(s, (vec3s[]){a, b, c}, (vec3s[]){normal, normal, normal});
}

void sketch_quad(sketch *s, vec3s a, vec3s b, vec3s c, vec3s d)
{
    sketch_triangle(s, a, b, c);
    sketch_triangle(s, a, c, d);
}

void sketch_floor(sketch *s, float x0, float z0, float x1, float z1, float y)
{
    sketch_quad(s, xyz(x0, y, z0), xyz(x0, y, z1), xyz(x1, y, z1), xyz(x1, y, z0));
}

void sketch_panel(sketch *s, float x0, float y0, float x1, float y1, float z)
{
    sketch_quad(s, xyz(x0, y0, z), xyz(x1, y0, z), xyz(x1, y1, z), xyz(x0, y1, z));
}

void sketch_box(sketch *s, vec3s min, vec3s max)
{
    sketch_tapered_box(s, min, max, (vec2s){{0, 0}});
}

void sketch_tapered_box(sketch *s, vec3s min, vec3s max, vec2s inset)
{
    vec3s low = xyz(min.x + inset.x, max.y, min.z + inset.y);
    vec3s high = xyz(max.x - inset.x, max.y, max.z - inset.y);
    vec3s base[] = {min, xyz(min.x, min.y, max.z), xyz(max.x, min.y, max.z),
                    xyz(max.x, min.y, min.z)};
    vec3s top[] = {low, xyz(low.x, max.y, high.z), high, xyz(high.x, max.y, low.z)};
    for (int side = 0; side < 4; side++) {
        int next = (side + 1) % 4;
        sketch_quad(s, base[side], base[next], top[next], top[side]);
    }
    sketch_quad(s, top[0], top[1], top[2], top[3]);
    sketch_quad(s, base[3], base[2], base[1], base[0]);
}

static vec3s step_along(vec3s from, vec3s direction, float distance)
{
    return glms_vec3_add(from, glms_vec3_scale(direction, distance));
}

void sketch_tube(sketch *s, vec3s from, float from_radius, vec3s to, float to_radius,
                 uint32_t sides)
{
    vec3s axis = glms_normalize(glms_vec3_sub(to, from));
    vec3s u = glms_normalize(glms_cross(axis, fabsf(axis.y) < 0.9F ? xyz(0, 1, 0) : xyz(1, 0, 0)));
    vec3s v = glms_cross(axis, u);
    float slope = (from_radius - to_radius) / glms_vec3_distance(from, to);

    for (uint32_t side = 0; side < sides; side++) {
        vec3s base[2];
        vec3s top[2];
        vec3s n[2];
        for (uint32_t edge = 0; edge < 2; edge++) {
            float angle = 2 * GLM_PIf * (float)((side + edge) % sides) / (float)sides;
            vec3s outwards = step_along(glms_vec3_scale(u, cosf(angle)), v, sinf(angle));
            base[edge] = step_along(from, outwards, from_radius);
            top[edge] = step_along(to, outwards, to_radius);
            n[edge] = glms_normalize(step_along(outwards, axis, slope));
        }
        sketch_triangle(s, from, base[1], base[0]);
        sketch_smooth_triangle(s, (vec3s[]){base[0], base[1], top[1]}, (vec3s[]){n[0], n[1], n[1]});
        if (to_radius > 0) {
            sketch_smooth_triangle(s, (vec3s[]){base[0], top[1], top[0]},
                                   (vec3s[]){n[0], n[1], n[0]});
            sketch_triangle(s, to, top[0], top[1]);
        }
    }
}

/* Smooth and irregular, from 0 to 1. */
static float lumps(vec3s p, float seed)
{
    float broad = sinf(3.1F * p.x + seed + 1.7F * sinf(2.3F * p.y)) *
                  sinf(2.7F * p.z + 2 * seed + 1.3F * sinf(2.9F * p.x));
    float fine = sinf(6.3F * p.y + 3 * seed + 2.1F * p.z) * sinf(5.1F * p.x - 3.7F * p.z + seed);
    return 0.5F + 0.35F * broad + 0.15F * fine;
}

static vec3s blob_point(const blob *shape, vec3s direction)
{
    direction = glms_normalize(direction);
    float reach = 1 - shape->dent * lumps(direction, shape->seed);
    return step_along(shape->centre, glms_vec3_mul(direction, shape->radii), reach);
}

static vec3s blob_normal(const blob *shape, vec3s direction)
{
    const float nudge = 0.01F;
    direction = glms_normalize(direction);
    vec3s u = glms_normalize(
        glms_cross(direction, fabsf(direction.y) < 0.9F ? xyz(0, 1, 0) : xyz(1, 0, 0)));
    vec3s v = glms_cross(direction, u);
    vec3s here = blob_point(shape, direction);
    vec3s along_u = glms_vec3_sub(blob_point(shape, step_along(direction, u, nudge)), here);
    vec3s along_v = glms_vec3_sub(blob_point(shape, step_along(direction, v, nudge)), here);
    return glms_normalize(glms_cross(along_u, along_v));
}

static void blob_triangle(sketch *s, const blob *shape, vec3s a, vec3s b, vec3s c)
{
    vec3s p[] = {blob_point(shape, a), blob_point(shape, b), blob_point(shape, c)};
    if (shape->faceted) {
        sketch_triangle(s, p[0], p[1], p[2]);
    } else {
        vec3s normals[] = {blob_normal(shape, a), blob_normal(shape, b), blob_normal(shape, c)};
        sketch_smooth_triangle(s, p, normals);
    }
}

/* A point of the lattice on an icosahedron's face. The corners are whole numbers (89 / 55 is close
 * to the golden ratio), so the sums are exact and neighbouring faces agree on their edge. */
static vec3s lattice_point(uint32_t face, uint32_t frequency, uint32_t i, uint32_t j)
{
    static const vec3s corners[12] = {
        {{-55, 89, 0}}, {{55, 89, 0}}, {{-55, -89, 0}}, {{55, -89, 0}},
        {{0, -55, 89}}, {{0, 55, 89}}, {{0, -55, -89}}, {{0, 55, -89}},
        {{89, 0, -55}}, {{89, 0, 55}}, {{-89, 0, -55}}, {{-89, 0, 55}},
    };
    static const uint8_t faces[20][3] = {
        {0, 11, 5},  {0, 5, 1},  {0, 1, 7},  {0, 7, 10}, {0, 10, 11}, {1, 5, 9}, {5, 11, 4},
        {11, 10, 2}, {10, 7, 6}, {7, 1, 8},  {3, 9, 4},  {3, 4, 2},   {3, 2, 6}, {3, 6, 8},
        {3, 8, 9},   {4, 9, 5},  {2, 4, 11}, {6, 2, 10}, {8, 6, 7},   {9, 8, 1},
    };
    vec3s p = glms_vec3_scale(corners[faces[face][0]], (float)(frequency - i - j));
    p = step_along(p, corners[faces[face][1]], (float)i);
    return step_along(p, corners[faces[face][2]], (float)j);
}

void sketch_blob(sketch *s, blob shape, uint32_t frequency)
{
    for (uint32_t face = 0; face < 20; face++) {
        for (uint32_t i = 0; i < frequency; i++) {
            for (uint32_t j = 0; i + j < frequency; j++) {
                vec3s next_i = lattice_point(face, frequency, i + 1, j);
                vec3s next_j = lattice_point(face, frequency, i, j + 1);
                blob_triangle(s, &shape, lattice_point(face, frequency, i, j), next_i, next_j);
                if (i + j + 1 < frequency) {
                    blob_triangle(s, &shape, next_i, lattice_point(face, frequency, i + 1, j + 1),
                                  next_j);
                }
            }
        }
    }
}
