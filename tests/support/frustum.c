#include "support/frustum.h"

#include <float.h>
#include <string.h>

/* Generous for a few matrix products, and still only parts per million. */
static const double ROUNDING = 32 * FLT_EPSILON;

/* Pixels beyond the viewport from which the rasteriser's snapping might bring a vertex in. */
static const double SNAPPING = 0.125;

static vec3 row_of(const float matrix[16], int row)
{
    return xyz(matrix[row], matrix[4 + row], matrix[8 + row]);
}

static double sum_of(vec3 v)
{
    return v.x + v.y + v.z;
}

/* Where the dot product of `weights` and the clip position is not negative. */
static plane plane_of(const wn_camera *camera, const double weights[4])
{
    plane p = {0};
    for (int row = 0; row < 4; row++) {
        for (int k = 0; k < 4; k++) {
            const double factor = weights[row] * camera->projection[k * 4 + row];
            const vec3 normal = scale(row_of(camera->view, k), factor);
            const double offset = camera->view[12 + k] * factor;
            p.normal = add(p.normal, normal);
            p.offset += offset;
            p.error_per_unit += ROUNDING * sum_of(absolute(normal));
            p.error += ROUNDING * fabs(offset);
        }
    }
    return p;
}

static void allow_for_snapping(plane *side, const plane *w, uint32_t pixels)
{
    side->error_per_unit += 2 * SNAPPING / pixels * length(w->normal);
    side->error += 2 * SNAPPING / pixels * fabs(w->offset);
}

frustum frustum_of(const wn_camera *camera)
{
    static const double clip_volume[PLANE_COUNT][4] = {{1, 0, 0, 1},  {-1, 0, 0, 1}, {0, 1, 0, 1},
                                                       {0, -1, 0, 1}, {0, 0, 1, 0},  {0, 0, -1, 1}};
    const float *view = camera->view;
    const float *projection = camera->projection;
    const mat3 turn = {{row_of(view, 0), row_of(view, 1), row_of(view, 2)}};
    frustum f = {.eye = solve(turn, scale(widen(&view[12]), -1)),
                 .pixels_per_unit = fmax(fabs(projection[0] * 0.5 * camera->width),
                                         fabs(projection[5] * 0.5 * camera->height)),
                 .orthographic = length(row_of(projection, 3)) == 0};
    for (int i = 0; i < PLANE_COUNT; i++) {
        f.planes[i] = plane_of(camera, clip_volume[i]);
    }
    const plane w = plane_of(camera, (const double[]){0, 0, 0, 1});
    for (int i = 0; i < 4; i++) {
        allow_for_snapping(&f.planes[i], &w, i < 2 ? camera->width : camera->height);
    }
    return f;
}

solid solid_of(const wn_mesh_desc *mesh, const wn_transform *transform, vec3 origin)
{
    const vec3 low = widen(mesh->bounds.min);
    const vec3 high = widen(mesh->bounds.max);
    solid s = {.linear = linear_part(transform), .extent = scale(subtract(high, low), 0.5)};
    s.radius = mesh->radius > 0 ? fmin(mesh->radius, length(s.extent)) : length(s.extent);

    const vec3 middle = scale(add(low, high), 0.5);
    const vec3 offset = apply(s.linear, middle);
    const vec3 in_world = add(position_of(transform), offset);
    s.centre = subtract(in_world, origin);
    s.position_error =
        2 * fmin(FLT_EPSILON * sum_of(absolute(in_world)), sum_of(absolute(offset))) +
        2 * ROUNDING * largest_stretch(s.linear) * (length(middle) + length(s.extent));
    return s;
}

static double height_above(const plane *p, vec3 point)
{
    return dot(p->normal, point) + p->offset;
}

/* In mesh space, about the centre of the bounds, the solid is simple and the planes are no worse.
 */
static plane in_mesh_space(const plane *p, const solid *s)
{
    return (plane){.normal = apply(transpose(s->linear), p->normal),
                   .offset = height_above(p, s->centre)};
}

/* Clips a convex polygon by each plane in turn, and tells whether any of it is left. */
static bool survives_clipping(const plane planes[PLANE_COUNT], const vec3 *corners, size_t count)
{
    enum { ROOM = 32 };
    vec3 polygon[ROOM];
    memcpy(polygon, corners, count * sizeof *corners);
    for (int p = 0; p < PLANE_COUNT && count > 0; p++) {
        vec3 clipped[ROOM];
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            const vec3 from = polygon[i];
            const vec3 to = polygon[(i + 1) % count];
            const double a = height_above(&planes[p], from);
            const double b = height_above(&planes[p], to);
            if (a >= 0) {
                clipped[kept++] = from;
            }
            if ((a >= 0) != (b >= 0)) {
                clipped[kept++] = add(from, scale(subtract(to, from), a / (a - b)));
            }
        }
        memcpy(polygon, clipped, kept * sizeof *clipped);
        count = kept;
    }
    return count > 0;
}

static bool sees_box_surface(const plane planes[PLANE_COUNT], vec3 extent)
{
    const mat3 axes = diagonal(extent);
    for (int face = 0; face < 6; face++) {
        const vec3 middle = scale(axes.rows[face % 3], face < 3 ? 1 : -1);
        const vec3 u = add(axes.rows[(face + 1) % 3], axes.rows[(face + 2) % 3]);
        const vec3 v = subtract(axes.rows[(face + 1) % 3], axes.rows[(face + 2) % 3]);
        const vec3 corners[] = {add(middle, u), add(middle, v), subtract(middle, u),
                                subtract(middle, v)};
        if (survives_clipping(planes, corners, 4)) {
            return true;
        }
    }
    return false;
}

static vec3 clamp(vec3 v, vec3 limit)
{
    return xyz(fmax(-limit.x, fmin(v.x, limit.x)), fmax(-limit.y, fmin(v.y, limit.y)),
               fmax(-limit.z, fmin(v.z, limit.z)));
}

/* Tries the segments from the centre to where the sphere reaches farthest into each plane. */
static bool sees_spoke(const plane planes[PLANE_COUNT], const solid *s)
{
    for (int p = 0; p < PLANE_COUNT; p++) {
        const vec3 tip =
            scale(planes[p].normal, s->radius / fmax(length(planes[p].normal), 1e-100));
        if (survives_clipping(planes, (const vec3[]){{0, 0, 0}, clamp(tip, s->extent)}, 2)) {
            return true;
        }
    }
    return false;
}

bool frustum_sees(const frustum *f, const solid *s)
{
    plane planes[PLANE_COUNT];
    for (int i = 0; i < PLANE_COUNT; i++) {
        planes[i] = in_mesh_space(&f->planes[i], s);
    }
    const double to_fit_sphere = s->radius > 0 ? s->radius / length(s->extent) : 0;
    return sees_spoke(planes, s) || sees_box_surface(planes, scale(s->extent, to_fit_sphere));
}

static bool is_outside(const plane *p, const solid *s, double reach_towards_plane, double size)
{
    const double error = p->error + p->error_per_unit * (sum_of(absolute(s->centre)) + 3 * size) +
                         length(p->normal) * s->position_error;
    return height_above(p, s->centre) + reach_towards_plane + error < 0;
}

bool frustum_excludes_sphere(const frustum *f, const solid *s, double radius)
{
    bool outside = false;
    for (const plane *p = f->planes; !outside && p < f->planes + PLANE_COUNT; p++) {
        outside = is_outside(p, s, radius * length(p->normal), radius);
    }
    return outside;
}

bool frustum_excludes_box(const frustum *f, const solid *s)
{
    const double size = largest_stretch(s->linear) * length(s->extent);
    bool outside = false;
    for (const plane *p = f->planes; !outside && p < f->planes + PLANE_COUNT; p++) {
        outside = is_outside(p, s, dot(absolute(in_mesh_space(p, s).normal), s->extent), size);
    }
    return outside;
}
