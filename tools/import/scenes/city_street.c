/* The ground of a block, and what stands on it besides buildings. */
#include "import/scenes/city.h"
#include "import/scenes/trees.h"

typedef struct palette {
    uint32_t asphalt, paving, kerb, white, grass, iron, glass, red, yellow;
} palette;

/* One side's half of a street: its centre line, parking line, crossings and paving joints. */
static void draw_markings(sketch *s, const palette *p)
{
    const float y = 0.02F;
    const float end = BUILDING_LINE - 1;
    s->material = p->yellow;
    sketch_floor(s, -end, STREET_CENTRE - 0.22F, end, STREET_CENTRE - 0.08F, y);
    s->material = p->white;
    for (int dash = -8; dash <= 8; dash++) {
        float x = 4 * (float)dash;
        sketch_floor(s, x - 0.9F, KERB_LINE + 2.5F, x + 0.9F, KERB_LINE + 2.62F, y);
    }
    for (int stripe = 0; stripe < 7; stripe++) {
        float z = KERB_LINE + 0.25F + (float)stripe;
        sketch_floor(s, end + 1.5F, z, end + 5, z + 0.5F, y);
        sketch_floor(s, -end - 5, z, -end - 1.5F, z + 0.5F, y);
    }
    s->material = p->kerb;
    for (int joint = -18; joint <= 18; joint++) {
        float x = 2 * (float)joint;
        sketch_floor(s, x - 0.03F, BUILDING_LINE, x + 0.03F, KERB_LINE - 0.3F,
                     PAVEMENT_HEIGHT + 0.01F);
    }
}

static uint32_t add_ground(sketch *s, const palette *p, bool park)
{
    const float k = KERB_LINE;
    for (int level = 0; level < 2; level++) {
        for (s->turns = 0; s->turns < 4; s->turns++) {
            s->material = p->asphalt;
            sketch_quad(s, xyz(-k, 0, k), xyz(-STREET_CENTRE, 0, STREET_CENTRE),
                        xyz(STREET_CENTRE, 0, STREET_CENTRE), xyz(k, 0, k));
            s->material = p->paving;
            sketch_panel(s, -k, 0, k, PAVEMENT_HEIGHT, k);
            if (level == 0) {
                s->material = p->kerb;
                sketch_box(s, xyz(0.3F - k, 0, k - 0.3F),
                           xyz(k + 0.02F, PAVEMENT_HEIGHT + 0.02F, k + 0.02F));
                draw_markings(s, p);
            }
            if (park) {
                s->material = p->grass;
                sketch_box(s, xyz(2, 0, 2), xyz(BUILDING_LINE, 0.3F, BUILDING_LINE));
            }
        }
        s->turns = 0;
        s->material = p->paving;
        sketch_floor(s, -k, -k, k, k, PAVEMENT_HEIGHT);
        sketch_end_level(s, 0.3F * (float)level);
    }
    return sketch_end_mesh(s);
}

static uint32_t add_lamp(sketch *s, const palette *p)
{
    for (int level = 0; level < 3; level++) {
        uint32_t sides = level == 0 ? 8 : 3;
        s->material = p->iron;
        sketch_tube(s, xyz(0, 0, 0), 0.1F, xyz(0, 6.4F, 0), level < 2 ? 0.05F : 0, sides);
        if (level < 2) {
            sketch_tube(s, xyz(0, 0, 0), 0.19F, xyz(0, 1.1F, 0), 0.12F, sides);
            sketch_tube(s, xyz(0, 6.35F, 0), 0.05F, xyz(0, 7, 0.7F), 0.04F, sides);
            sketch_tube(s, xyz(0, 7, 0.68F), 0.04F, xyz(0, 7.1F, 1.7F), 0.04F, sides);
            sketch_tube(s, xyz(0, 6.85F, 1.7F), 0.34F, xyz(0, 7.2F, 1.7F), 0, sides);
            s->material = p->white;
            sketch_tube(s, xyz(0, 6.85F, 1.7F), 0.24F, xyz(0, 6.62F, 1.7F), 0.1F, sides);
        }
        sketch_end_level(s, level == 2 ? 0.35F : 0.05F * (float)level);
    }
    return sketch_end_mesh(s);
}

static uint32_t add_signal(sketch *s, const palette *p)
{
    const uint32_t lights[] = {p->grass, p->yellow, p->red};
    for (int level = 0; level < 2; level++) {
        s->material = p->iron;
        sketch_tube(s, xyz(0, 0, 0), 0.08F, xyz(0, 2.7F, 0), 0.06F, level == 0 ? 8 : 3);
        sketch_box(s, xyz(-0.19F, 2.6F, -0.14F), xyz(0.19F, 3.65F, 0.14F));
        for (uint32_t i = 0; i < COUNT_OF(lights) && level == 0; i++) {
            float y = 2.8F + 0.32F * (float)i;
            s->material = lights[i];
            sketch_tube(s, xyz(0, y, 0.1F), 0.12F, xyz(0, y, 0.17F), 0.12F, 10);
        }
        sketch_end_level(s, 0.12F * (float)level);
    }
    return sketch_end_mesh(s);
}

/* The body rises to the waist and the glasshouse from there to the roof. */
typedef struct vehicle {
    float half_width, half_length, waist, roof;
    float glass_back, glass_front; /* Along Z, at the waist. */
    float rake;                    /* How far each screen leans in by the roof. */
    float wheel_radius;
    uint32_t side_windows;
} vehicle;

static void draw_wheels(sketch *s, const palette *p, const vehicle *v, uint32_t sides)
{
    for (int wheel = 0; wheel < 4; wheel++) {
        float side = wheel % 2 ? 1 : -1;
        float r = v->wheel_radius;
        float z = (wheel < 2 ? 0.62F : -0.62F) * v->half_length;
        vec3s inner = xyz(side * (v->half_width - 0.25F), r, z);
        s->material = p->iron;
        sketch_tube(s, inner, r, xyz(side * (v->half_width + 0.02F), r, z), r, sides);
        if (sides > 8) {
            s->material = p->white;
            sketch_tube(s, inner, r / 2, xyz(side * (v->half_width + 0.03F), r, z), r / 2, sides);
        }
    }
}

static void draw_fittings(sketch *s, const palette *p, const vehicle *v, uint32_t paint)
{
    float w = v->half_width;
    float l = v->half_length;
    for (int side = -1; side <= 1; side += 2) {
        float x = (float)side * (w - 0.3F);
        s->material = p->white;
        sketch_box(s, xyz(x - 0.18F, 0.58F, l - 0.1F), xyz(x + 0.18F, 0.72F, l + 0.02F));
        s->material = p->red;
        sketch_box(s, xyz(x - 0.18F, 0.58F, -l - 0.02F), xyz(x + 0.18F, 0.72F, 0.1F - l));
        s->material = paint;
        for (uint32_t pillar = 0; pillar <= v->side_windows; pillar++) {
            float t = (float)pillar / (float)v->side_windows;
            float foot = glm_lerp(v->glass_back, v->glass_front, t);
            float head = foot + v->rake * (1 - 2 * t);
            sketch_tube(s, xyz((float)side * (w - 0.1F), v->waist - 0.03F, foot), 0.05F,
                        xyz((float)side * (w - 0.22F), v->roof, head), 0.045F, 4);
        }
    }
    s->material = p->iron;
    sketch_box(s, xyz(0.04F - w, 0.26F, -l - 0.07F), xyz(w - 0.04F, 0.44F, l + 0.07F));
}

static uint32_t add_vehicle(sketch *s, const palette *p, const vehicle *v, uint32_t paint)
{
    static const float errors[] = {0, 0.08F, 0.3F};
    float w = v->half_width;
    float l = v->half_length;
    for (uint32_t level = 0; level < COUNT_OF(errors); level++) {
        float shoulder = level == 0 ? v->waist - 0.16F : v->waist;
        s->material = paint;
        sketch_box(s, xyz(-w, 0.28F, -l), xyz(w, shoulder, l));
        if (level == 0) {
            sketch_tapered_box(s, xyz(-w, shoulder, -l), xyz(w, v->waist, l),
                               (vec2s){{0.07F, 0.1F}});
        }
        sketch_box(s, xyz(0.2F - w, v->roof, v->glass_back + v->rake - 0.04F),
                   xyz(w - 0.2F, v->roof + 0.05F, v->glass_front - v->rake + 0.04F));
        s->material = p->glass;
        sketch_tapered_box(s, xyz(0.1F - w, v->waist, v->glass_back),
                           xyz(w - 0.1F, v->roof, v->glass_front), (vec2s){{0.12F, v->rake}});
        if (level < 2) {
            draw_wheels(s, p, v, level == 0 ? 14 : 5);
        }
        if (level == 0) {
            draw_fittings(s, p, v, paint);
        }
        sketch_end_level(s, errors[level]);
    }
    return sketch_end_mesh(s);
}

static void add_vehicles(sketch *s, const palette *p, city_kit *kit)
{
    static const vehicle saloon = {0.9F, 2.2F, 0.92F, 1.4F, -1.5F, 1.05F, 0.5F, 0.33F, 2};
    static const vehicle estate = {0.9F, 2.1F, 1.0F, 1.6F, -1.98F, 0.95F, 0.3F, 0.35F, 3};
    static const vehicle bus = {1.25F, 5.4F, 1.6F, 2.9F, -5.25F, 5.25F, 0.05F, 0.5F, 7};
    static const uint32_t paint_colours[CAR_KINDS / 2] = {0xC23B2E, 0xE8E8E4, 0x2D5C9E, 0xF0B82A,
                                                          0x9AA1A8, 0x2F7566, 0x7FB2CF, 0xD9722E};
    for (uint32_t i = 0; i < COUNT_OF(paint_colours); i++) {
        uint32_t paint = sketch_add_colour(s, paint_colours[i]);
        kit->cars[i] = add_vehicle(s, p, &saloon, paint);
        kit->cars[i + CAR_KINDS / 2] = add_vehicle(s, p, &estate, paint);
    }
    kit->bus = add_vehicle(s, p, &bus, p->red);
}

void add_street_meshes(sketch *s, city_kit *kit)
{
    palette p;
    p.asphalt = sketch_add_colour(s, 0x55575C);
    p.paving = sketch_add_colour(s, 0xB9B3A8);
    p.kerb = sketch_add_colour(s, 0x96928B);
    p.white = sketch_add_colour(s, 0xF0EEE6);
    p.grass = sketch_add_colour(s, 0x6A9A48);
    p.iron = sketch_add_colour(s, 0x2B2E33);
    p.glass = sketch_add_colour(s, 0x34495C);
    p.red = sketch_add_colour(s, 0xC8281E);
    p.yellow = sketch_add_colour(s, 0xE6B93C);

    kit->block = add_ground(s, &p, false);
    kit->park = add_ground(s, &p, true);
    kit->lamp = add_lamp(s, &p);
    kit->signal = add_signal(s, &p);
    add_vehicles(s, &p, kit);

    static const uint32_t leaf_colours[TREE_KINDS] = {0x5E8F3A, 0x7BA63F, 0x4C7D3C, 0xA3B043};
    uint32_t bark = sketch_add_colour(s, 0x5C4635);
    for (uint32_t i = 0; i < TREE_KINDS; i++) {
        kit->trees[i] = add_broadleaf(s, bark, sketch_add_colour(s, leaf_colours[i]), i);
    }
}
