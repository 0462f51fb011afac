#include "import/scenes/trees.h"

#include "import/scenes/random.h"

static void draw_boughs(sketch *s, uint32_t bark, uint32_t leaves, rng r, uint32_t frequency)
{
    enum { BOUGHS = 9 };
    const float golden_angle = 2.39996F;
    for (uint32_t i = 0; i < BOUGHS; i++) {
        float rise = (float)i / (BOUGHS - 1);
        float angle = golden_angle * (float)i;
        float reach = random_between(&r, 1.4F, 1.9F) * sqrtf(1 - rise * rise);
        float size = random_between(&r, 1.3F, 1.8F);
        vec3s tip = xyz(reach * cosf(angle), 4.3F + 2.6F * rise, reach * sinf(angle));
        if (frequency > 1) {
            s->material = bark;
            sketch_tube(s, xyz(0, 2.4F + rise, 0), 0.1F, tip, 0, 4);
        }
        s->material = leaves;
        sketch_blob(s, (blob){tip, xyz(size, 0.8F * size, size), 0.3F, angle, true}, frequency);
    }
}

uint32_t add_broadleaf(sketch *s, uint32_t bark, uint32_t leaves, uint64_t seed)
{
    static const struct {
        float error;
        uint32_t trunk_sides, bough_frequency;
    } levels[] = {{0, 10, 3}, {0.08F, 6, 2}, {0.2F, 4, 1}, {0.6F, 3, 0}};

    for (uint32_t i = 0; i < COUNT_OF(levels); i++) {
        s->material = bark;
        sketch_tube(s, xyz(0, -0.3F, 0), 0.24F, xyz(0, 5.5F, 0), 0, levels[i].trunk_sides);
        if (levels[i].bough_frequency > 0) {
            draw_boughs(s, bark, leaves, (rng){seed}, levels[i].bough_frequency);
        } else {
            s->material = leaves;
            sketch_blob(s, (blob){.centre = xyz(0, 5.5F, 0), .radii = xyz(2.9F, 2.7F, 2.9F)}, 1);
        }
        sketch_end_level(s, levels[i].error);
    }
    return sketch_end_mesh(s);
}

/* A skirt of drooping branches: a cone with a star for its base. */
static void draw_whorl(sketch *s, float y, float height, float radius, uint32_t branches)
{
    vec3s rim[2];
    for (uint32_t i = 0; i < 2 * branches; i++) {
        for (uint32_t edge = 0; edge < 2; edge++) {
            uint32_t spoke = (i + edge) % (2 * branches);
            float angle = y + GLM_PIf * (float)spoke / (float)branches;
            float reach = spoke % 2 ? 0.7F * radius : radius;
            rim[edge] = xyz(reach * sinf(angle), y + 0.5F * (radius - reach), reach * cosf(angle));
        }
        sketch_triangle(s, rim[0], rim[1], xyz(0, y + height, 0));
        sketch_triangle(s, rim[1], rim[0], xyz(0, y + 0.3F * height, 0));
    }
}

uint32_t add_conifer(sketch *s, uint32_t bark, uint32_t needles)
{
    static const struct {
        float error;
        uint32_t trunk_sides, whorls, branches;
    } levels[] = {{0, 8, 9, 9}, {0.15F, 4, 9, 5}, {0.4F, 3, 4, 0}, {0.9F, 0, 1, 0}};
    const float lowest = 2;
    const float top = 14;

    for (uint32_t i = 0; i < COUNT_OF(levels); i++) {
        s->material = bark;
        sketch_tube(s, xyz(0, -0.5F, 0), 0.3F, xyz(0, top - 4, 0), 0, levels[i].trunk_sides);
        s->material = needles;
        float spacing = (top - lowest) / ((float)levels[i].whorls + 1);
        for (uint32_t whorl = 0; whorl < levels[i].whorls; whorl++) {
            float y = lowest + spacing * (float)whorl;
            float radius = 0.25F + 0.23F * (top - y);
            if (levels[i].branches > 0) {
                draw_whorl(s, y, 2 * spacing, radius, levels[i].branches);
            } else {
                sketch_tube(s, xyz(0, y, 0), 0.9F * radius, xyz(0, y + 2 * spacing, 0), 0, 5);
            }
        }
        sketch_end_level(s, levels[i].error);
    }
    return sketch_end_mesh(s);
}
