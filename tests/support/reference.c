/* Each rule is judged twice: on the exact bounding sphere, for what must be kept, and on the
 * loosest sphere that an implementation may use, for what must go. Between them, either will do. */
#include "support/reference.h"

#include "support/frustum.h"

/* A sheared sphere's radius may be a cheap bound; Gershgorin's is up to 17% too large. */
static const double SHEARED_ALLOWANCE = 1.17;
static const double ROUNDING_ALLOWANCE = 1.0002;

/* Of a double position, once it is split into two floats and added to. */
static const double DOUBLE_ROUNDING = 1e-12;

/* The product of a box's half-sizes over the cube of its sphere's radius. A cube has 0.19. */
static const double SLENDER = 0.1;

typedef struct sphere {
    double radius;
    double gap; /* From the eye to its nearest point. */
} sphere;

typedef struct judged {
    const wn_camera *camera;
    const frustum *frustum;
    solid solid;
    double mesh_radius;
    bool has_own_bounds;
    sphere exact, loose;
} judged;

static verdict least(verdict a, verdict b)
{
    return a < b ? a : b;
}

static verdict verdict_of(bool certainly, bool possibly)
{
    return !possibly ? NEVER : certainly ? ALWAYS : EITHER;
}

static bool rows_are_perpendicular(mat3 m)
{
    const vec3 *r = m.rows;
    return fabs(dot(r[0], r[1])) + fabs(dot(r[1], r[2])) + fabs(dot(r[2], r[0])) <=
           1e-5 * (dot(r[0], r[0]) + dot(r[1], r[1]) + dot(r[2], r[2]));
}

static void measure_spheres(judged *j)
{
    const mat3 linear = j->solid.linear;
    const bool sheared =
        !rows_are_perpendicular(linear) && !rows_are_perpendicular(transpose(linear));
    const double distance = length(subtract(j->solid.centre, j->frustum->eye));
    const double error = j->solid.position_error;

    j->exact.radius = fmax(j->solid.radius, j->mesh_radius) * largest_stretch(linear);
    j->exact.gap = distance - j->exact.radius;
    j->loose.radius =
        j->exact.radius * ROUNDING_ALLOWANCE * (sheared ? SHEARED_ALLOWANCE : 1) + error;
    j->loose.gap = distance / ROUNDING_ALLOWANCE - j->loose.radius - error;
}

static double pixels(const judged *j, double size, double distance)
{
    if (j->frustum->orthographic) {
        return size * j->frustum->pixels_per_unit;
    }
    return distance > 0 ? size * j->frustum->pixels_per_unit / distance : INFINITY;
}

static verdict judge_frustum(const judged *j)
{
    const solid *s = &j->solid;
    if (j->camera->ignore_frustum) {
        return ALWAYS;
    }
    const double volume = fabs(determinant(s->linear)) * s->extent.x * s->extent.y * s->extent.z;
    const bool slender = !j->has_own_bounds && volume < SLENDER * pow(j->exact.radius, 3);
    if (frustum_excludes_sphere(j->frustum, s, j->loose.radius) ||
        (slender && frustum_excludes_box(j->frustum, s))) {
        return NEVER;
    }
    return frustum_sees(j->frustum, s) ? ALWAYS : EITHER;
}

static verdict judge_distance(const judged *j)
{
    const double limit = j->camera->draw_distance > 0 ? j->camera->draw_distance : INFINITY;
    return verdict_of(j->exact.gap * ROUNDING_ALLOWANCE <= limit, j->loose.gap <= limit);
}

static verdict judge_size(const judged *j)
{
    const double least_size = pixels(j, 2 * j->exact.radius, j->exact.gap + j->exact.radius);
    const double most_size = pixels(j, 2 * j->loose.radius, j->loose.gap);
    return verdict_of(least_size >= j->camera->min_pixels, most_size >= j->camera->min_pixels);
}

static verdict judge_mirroring(mat3 linear)
{
    /* A flat instance has no handedness, and rounding decides. */
    const double doubt = 1e-5 * pow(largest_stretch(linear), 3);
    return verdict_of(determinant(linear) < -doubt, determinant(linear) <= doubt);
}

static uint32_t coarsest_tolerable_lod(const judged *j, const world_instance *instance, sphere s)
{
    const wn_mesh_desc *mesh = &instance->mesh->desc;
    const double threshold = j->camera->lod_error != 0 ? j->camera->lod_error : 1;
    const double tolerance = threshold * exp2(floor(instance->desc.lod_bias * 16.0) / 16);
    const double stretch = s.radius / j->mesh_radius;
    uint32_t lod = 0;
    while (lod + 1 < mesh->lod_count &&
           pixels(j, mesh->lods[lod + 1].error * stretch, s.gap) <= tolerance) {
        lod++;
    }
    return lod;
}

static expected_instance judge(judged j, const world *w, const world_instance *instance,
                               bool shadow)
{
    const wn_instance_desc *desc = &instance->desc;
    if (!instance->id || instance->hidden || !is_sound(&desc->transform) ||
        (j.camera->hidden_layers >> desc->layer & 1U) ||
        desc->cast_shadows == (shadow ? WN_SHADOWS_OFF : WN_SHADOWS_ONLY)) {
        return (expected_instance){.kept = NEVER};
    }
    j.solid = solid_of(&instance->mesh->desc, &desc->transform, w->origin);
    j.mesh_radius = j.solid.radius;
    j.has_own_bounds = instance->own_bounds != NULL;
    if (j.has_own_bounds) {
        j.solid =
            solid_of(&(wn_mesh_desc){.bounds = *instance->own_bounds}, &desc->transform, w->origin);
    }
    j.solid.position_error += DOUBLE_ROUNDING * fabs(w->anchor.xyz[0]);
    measure_spheres(&j);
    return (expected_instance){
        .mesh = instance->mesh,
        .kept = least(judge_frustum(&j), least(judge_distance(&j), judge_size(&j))),
        .mirrored = judge_mirroring(j.solid.linear),
        .finest_lod = coarsest_tolerable_lod(&j, instance, j.loose),
        .coarsest_lod = coarsest_tolerable_lod(&j, instance, j.exact),
        .two_sided = shadow && desc->cast_shadows == WN_SHADOWS_TWO_SIDED,
        .receives_shadows = !desc->ignore_shadows};
}

expectation reference_cull(const world *w, const wn_view_desc *view, const wn_camera *camera)
{
    const frustum f = frustum_of(camera);
    expectation e = {.fixture = w->fixture,
                     .view = *view,
                     .index_count = w->index_count,
                     .live_count = w->live_count};
    e.instances = fixture_allocate(w->fixture, w->index_count, sizeof *e.instances);
    for (uint32_t i = 0; i < w->index_count; i++) {
        e.instances[i] =
            judge((judged){.camera = camera, .frustum = &f}, w, &w->instances[i], view->shadow);
    }
    return e;
}
