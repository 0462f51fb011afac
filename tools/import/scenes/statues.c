/* Ranks of one dense statue, a winged torchbearer: the scene for meshlets. Its LODs are left to the
 * baker, which then gives it a hierarchy too. */
#include "import/scenes/isosurface.h"
#include "import/scenes/layout.h"
#include "import/scenes/scenes.h"

static const float SPACING = 5;
static const float USUAL_STEP = 0.012F, DENSE_STEP = 0.007F;
static const float PLINTH_HEIGHT = 1.1F;

static float blend(float a, float b, float width)
{
    float overlap = glm_max(width - fabsf(a - b), 0);
    return glm_min(a, b) - overlap * overlap / (4 * width);
}

/* A capsule that tapers from one end to the other. */
static inline float limb(vec3s p, vec3s from, float from_radius, vec3s to, float to_radius)
{
    vec3s axis = glms_vec3_sub(to, from);
    vec3s offset = glms_vec3_sub(p, from);
    float t = glm_clamp_zo(glms_vec3_dot(offset, axis) / glms_vec3_norm2(axis));
    return glms_vec3_distance(offset, glms_vec3_scale(axis, t)) -
           glm_lerp(from_radius, to_radius, t);
}

/* Pleats that deepen and swirl towards the hem. */
static float robe(vec3s p)
{
    float drop = glm_clamp_zo(1 - p.y / 1.4F);
    float angle = atan2f(p.x, p.z) + 0.5F * drop * drop;
    float pleats = sinf(13 * angle + 1.5F * sinf(3 * angle + 3 * p.y));
    float skirt = limb(p, xyz(0, 0, -0.03F), 0.33F, xyz(0.03F, 1.3F, 0), 0.13F);
    float knee = limb(p, xyz(-0.07F, 1.1F, 0.03F), 0.11F, xyz(-0.1F, 0.68F, 0.19F), 0.08F);
    return glm_max(blend(skirt + (0.004F + 0.024F * drop) * pleats, knee, 0.1F), -p.y);
}

static float head(vec3s p)
{
    float skull = limb(p, xyz(0, 2.04F, 0.01F), 0.105F, xyz(0, 1.96F, 0.05F), 0.065F);
    float nose = limb(p, xyz(0, 2.03F, 0.105F), 0.01F, xyz(0, 1.99F, 0.125F), 0.016F);
    float hair = limb(p, xyz(0, 2.07F, -0.02F), 0.108F, xyz(0, 2.03F, -0.14F), 0.06F);
    float neck = limb(p, xyz(0, 1.75F, -0.01F), 0.055F, xyz(0, 1.95F, 0.01F), 0.045F);
    return blend(blend(blend(skull, nose, 0.015F), hair, 0.01F), neck, 0.03F);
}

static float arms(vec3s p)
{
    vec3s raised = xyz(-0.34F, 2.0F, 0.08F);
    vec3s bent = xyz(0.3F, 1.42F, 0);
    float right = glm_min(limb(p, xyz(-0.19F, 1.73F, 0), 0.062F, raised, 0.046F),
                          limb(p, raised, 0.046F, xyz(-0.37F, 2.31F, 0.15F), 0.034F));
    float left = glm_min(limb(p, xyz(0.19F, 1.72F, 0), 0.062F, bent, 0.046F),
                         limb(p, bent, 0.046F, xyz(0.3F, 1.22F, 0.24F), 0.034F));
    return glm_min(right, left);
}

static float torch_and_wreath(vec3s p)
{
    float handle = limb(p, xyz(-0.37F, 2.2F, 0.17F), 0.02F, xyz(-0.38F, 2.52F, 0.16F), 0.05F);
    float flame = limb(p, xyz(-0.38F, 2.61F, 0.16F), 0.07F, xyz(-0.35F, 2.8F, 0.12F), 0.016F) +
                  0.008F * sinf(45 * (p.x + p.z) + 20 * p.y);
    vec3s q = glms_vec3_sub(p, xyz(0.31F, 1.08F, 0.28F));
    float ring = sqrtf(q.x * q.x + q.y * q.y) - 0.13F;
    float wreath = sqrtf(ring * ring + q.z * q.z) - 0.03F - 0.006F * sinf(16 * atan2f(q.y, q.x));
    return glm_min(glm_min(handle, flame), wreath);
}

/* Feathers fan out from a bone that rises from the shoulder blade. */
static float wings(vec3s p)
{
    enum { FEATHERS = 15 };
    p.x = fabsf(p.x);
    vec3s root = xyz(0.09F, 1.62F, -0.12F);
    vec3s wrist = xyz(0.46F, 2.15F, -0.3F);
    float distance = limb(p, root, 0.06F, wrist, 0.045F);
    for (int i = 0; i < FEATHERS; i++) {
        float t = (float)i / (FEATHERS - 1);
        vec3s tip = xyz(0.22F + t * (1.45F - 0.75F * t), 1.15F + t * (0.45F + 0.95F * t),
                        -0.28F - 0.17F * t);
        float feather = limb(p, glms_vec3_lerp(root, wrist, t), 0.04F, tip, 0.034F);
        distance = blend(distance, feather, 0.015F);
    }
    return distance;
}

static float torchbearer(vec3s p)
{
    p.y -= PLINTH_HEIGHT;
    float chest = limb(p, xyz(0.02F, 1.35F, 0), 0.115F, xyz(0, 1.61F, 0.02F), 0.15F);
    float shoulders = limb(p, xyz(-0.17F, 1.73F, 0), 0.06F, xyz(0.17F, 1.72F, 0), 0.06F);
    float body = blend(blend(chest, shoulders, 0.08F), robe(p), 0.03F);
    body = blend(blend(body, head(p), 0.04F), arms(p), 0.03F);
    return blend(blend(body, wings(p), 0.04F), torch_and_wreath(p), 0.02F);
}

/* `step` is about the length of a triangle's edge. */
static void sketch_figure(sketch *s, float step)
{
    sketch_isosurface(s, torchbearer, xyz(-1, PLINTH_HEIGHT, -0.52F),
                      xyz(1, PLINTH_HEIGHT + 2.85F, 0.42F), step);
}

static uint32_t add_statue(sketch *s, uint32_t figure, uint32_t plinth, float step)
{
    const float top = PLINTH_HEIGHT + 0.01F;
    s->material = plinth;
    sketch_box(s, xyz(-0.8F, 0, -0.8F), xyz(0.8F, 0.16F, 0.8F));
    sketch_tapered_box(s, xyz(-0.6F, 0.15F, -0.6F), xyz(0.6F, 0.34F, 0.6F), (vec2s){{0.1F, 0.1F}});
    sketch_box(s, xyz(-0.45F, 0.3F, -0.45F), xyz(0.45F, top - 0.1F, 0.45F));
    sketch_box(s, xyz(-0.55F, top - 0.12F, -0.55F), xyz(0.55F, top, 0.55F));
    s->material = figure;
    sketch_figure(s, step);
    sketch_end_level(s, 0);
    return sketch_end_mesh(s);
}

static void build_statues(builder *b, uint32_t instance_count, float step)
{
    sketch s = {.out = b};
    uint32_t marble = sketch_add_colour(&s, 0xE9E4D8);
    uint32_t statue = add_statue(&s, marble, sketch_add_colour(&s, 0x8E8A84), step);
    s.material = sketch_add_colour(&s, 0x66864A);
    sketch_floor(&s, -1, -1, 1, 1, 0);
    sketch_end_level(&s, 0);
    uint32_t lawn = sketch_end_mesh(&s);
    sketch_free(&s);

    add_camera(b, xyz(2.3F, 3.9F, 4.9F), xyz(-0.2F, 1.9F, -1), 52);
    layout l = layout_begin(b, instance_count, SPACING);
    layout_place(&l, statue, xyz(0, 0, 0), 0, xyz(1, 1, 1));
    float reach = SPACING * (sqrtf((float)instance_count) / 2 + 2);
    layout_place(&l, lawn, xyz(0, 0, 0), 0, xyz(reach, 1, reach));
    while (!layout_is_full(&l)) {
        layout_next_tile(&l);
        float yaw = random_between(&l.random, -0.6F, 0.6F);
        float handedness = random_chance(&l.random, 0.5F) ? -1 : 1;
        layout_place(&l, statue, xyz(0, 0, 0), yaw, xyz(handedness, 1, 1));
    }
}

void generate_statues(builder *b, uint32_t instance_count)
{
    build_statues(b, instance_count, USUAL_STEP);
}

bool model_dense_statues(uint32_t instance_count, model *out, failure *why)
{
    *out = (model){0};
    builder b = {.model = out, .why = why};
    build_statues(&b, instance_count, DENSE_STEP);
    return !b.failed;
}

bool model_statue_field(uint32_t instance_count, model *out, failure *why)
{
    *out = (model){0};
    builder b = {.model = out, .why = why};
    sketch s = {.out = &b};
    s.material = sketch_add_colour(&s, 0xE9E4D8);
    sketch_figure(&s, DENSE_STEP);
    sketch_end_level(&s, 0);
    const uint32_t statue = sketch_end_mesh(&s);
    sketch_free(&s);

    const uint32_t side = (uint32_t)ceil(sqrt(instance_count));
    const float half = SPACING * (float)side / 2;
    add_camera(&b, xyz(0, 1.2F * half + SPACING, 2 * half + SPACING), xyz(0, 0, 0.2F * half), 60);
    layout l = layout_begin(&b, instance_count, SPACING);
    for (uint32_t i = 0; i < instance_count; i++) {
        const uint32_t row = i / side;
        const vec3s at = xyz(SPACING * ((float)(i % side) + 0.5F) - half, 0,
                             SPACING * ((float)row + 0.5F) - half);
        layout_place(&l, statue, at, random_between(&l.random, 0, 2 * GLM_PIf), xyz(1, 1, 1));
    }
    return !b.failed;
}
