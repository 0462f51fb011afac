/* The benchmark's scene. Published timings depend on every number here, the seeds included. */
#include "import/scenes/layout.h"
#include "import/scenes/scenes.h"

static const float ROCK_RADIUS = 0.6F;

static void add_rocks(builder *b, uint32_t mesh_count)
{
    /* The errors are the benchmark's, not measured; the tessellation follows them roughly. */
    static const uint32_t frequencies[WN_MAX_LODS] = {12, 10, 8, 6, 4, 3, 2, 1};
    const blob rock = {
        .radii = xyz(ROCK_RADIUS, ROCK_RADIUS, ROCK_RADIUS), .dent = 0.25F, .faceted = true};

    sketch s = {.out = b};
    s.material = sketch_add_colour(&s, 0xB39C84);
    for (uint32_t level = 0; level < WN_MAX_LODS; level++) {
        sketch_blob(&s, rock, frequencies[level]);
        sketch_end_level(&s, level == 0 ? 0 : 0.001F * (float)(1U << level));
    }
    uint32_t mesh = sketch_end_mesh(&s);
    sketch_free(&s);

    if (!b->failed) {
        const float r = ROCK_RADIUS;
        b->model->meshes[mesh].bounds = (wn_box){{-r, -r, -r}, {r, r, r}};
        b->model->meshes[mesh].radius = r;
        builder_repeat_mesh(b, mesh, mesh_count - 1);
    }
}

/* Returns its squared distance from the centre. */
static float random_in_disc(rng *r, float point[2])
{
    for (;;) {
        point[0] = random_between(r, -1, 1);
        point[1] = random_between(r, -1, 1);
        float squared = point[0] * point[0] + point[1] * point[1];
        if (squared > 0 && squared < 1) {
            return squared;
        }
    }
}

/* Uniform, by Marsaglia's method. It needs no sines, which differ between C libraries. */
static mat3s random_rotation(rng *r)
{
    float a[2];
    float b[2];
    float a_squared = random_in_disc(r, a);
    float b_squared = random_in_disc(r, b);
    float k = sqrtf((1 - a_squared) / b_squared);
    return glms_quat_mat3(glms_quat_init(a[0], a[1], k * b[0], k * b[1]));
}

static void build_cloud(builder *b, uint32_t instance_count, uint32_t mesh_count)
{
    add_rocks(b, mesh_count);
    model_camera *camera = add_camera(b, xyz(0, 0, 0), xyz(0, 0, -1), 70);
    model_instance *instances = builder_add_instances(b, instance_count);
    if (!camera || !instances) {
        return;
    }
    camera->z_far = 200;

    float half_size = (float)(300 * cbrt(instance_count / 0x1p20));
    rng r = {1};
    for (model_instance *rock = instances; rock < instances + instance_count; rock++) {
        mat3s rotation = random_rotation(&r);
        float scale = random_between(&r, 2, 4);
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                rock->transform.rows[row][column] = scale * rotation.raw[column][row];
            }
            rock->transform.rows[row][3] = random_between(&r, -half_size, half_size);
        }
        rock->mesh = random_below(&r, mesh_count);
        rock->node = MODEL_UNNAMED;
    }
}

void generate_cloud(builder *b, uint32_t instance_count)
{
    build_cloud(b, instance_count, 1);
}

bool model_cloud(uint32_t instance_count, uint32_t mesh_count, model *out, failure *why)
{
    *out = (model){0};
    if (instance_count == 0 || instance_count > WN_MAX_INSTANCES) {
        return fail(why, "a cloud has from 1 to %u instances", WN_MAX_INSTANCES);
    }
    if (mesh_count == 0 || mesh_count > WN_MAX_MESHES) {
        return fail(why, "a cloud has from 1 to %u meshes", WN_MAX_MESHES);
    }
    builder b = {.model = out, .why = why};
    build_cloud(&b, instance_count, mesh_count);
    if (b.failed) {
        model_free(out);
    }
    return !b.failed;
}
