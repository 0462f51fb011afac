/* A building is a closed box at every level, so it always occludes, with its detail laid on top. */
#include "import/scenes/city.h"
#include "import/scenes/random.h"

static const float BAY = 3;
static const float STOREY = 3.2F;
static const float GROUND_FLOOR = 4.4F;

typedef enum detail { MODELLED, PAINTED, STRIPED, PLAIN, DETAIL_COUNT } detail;

/* From STRIPED on it is the pattern that is lost, so these are sizes on the wall, not off it. */
static const float DETAIL_ERRORS[DETAIL_COUNT] = {0, 0.15F, 0.7F, 1.5F};

typedef struct palette {
    uint32_t trim, roof, glass, sky_glass;
} palette;

typedef struct design {
    palette common;
    uint32_t wall, accent;
    uint32_t front_bays, side_bays, storeys;
    bool mansard, balconies;
    uint64_t seed;
} design;

/* One wall of a box, turned to face +Z. */
typedef struct facade {
    uint32_t bays;
    float half_width, z;
} facade;

static float half_span(uint32_t bays)
{
    return BAY * (float)bays / 2;
}

static facade turn_to_side(sketch *s, uint32_t front_bays, uint32_t side_bays, uint32_t side)
{
    s->turns = side;
    uint32_t bays = side % 2 ? side_bays : front_bays;
    return (facade){bays, half_span(bays), half_span(side % 2 ? front_bays : side_bays)};
}

static float bay_centre(facade f, uint32_t bay)
{
    return BAY * ((float)bay + 0.5F) - f.half_width;
}

/* A slab through the whole building that stands out from its walls. */
static void draw_course(sketch *s, const design *d, float y, float height, float overhang)
{
    float x = half_span(d->front_bays) + overhang;
    float z = half_span(d->side_bays) + overhang;
    sketch_box(s, xyz(-x, y, -z), xyz(x, y + height, z));
}

static void draw_balcony(sketch *s, const design *d, float x, float y, float z)
{
    s->material = d->common.trim;
    sketch_box(s, xyz(x - 1.1F, y - 0.18F, z), xyz(x + 1.1F, y, z + 0.7F));
    s->material = d->common.roof;
    sketch_box(s, xyz(x - 1.05F, y + 0.85F, z + 0.6F), xyz(x + 1.05F, y + 0.9F, z + 0.66F));
    sketch_box(s, xyz(x - 1.05F, y + 0.85F, z), xyz(x - 1, y + 0.9F, z + 0.6F));
    sketch_box(s, xyz(x + 1, y + 0.85F, z), xyz(x + 1.05F, y + 0.9F, z + 0.6F));
    for (int bar = -4; bar <= 4; bar++) {
        float left = x + 0.25F * (float)bar - 0.03F;
        sketch_panel(s, left, y, left + 0.06F, y + 0.85F, z + 0.64F);
    }
}

static void draw_window(sketch *s, const design *d, detail level, vec3s sill, uint32_t glass)
{
    const float half = 0.65F;
    float x = sill.x;
    float top = sill.y + 1.8F;
    s->material = d->common.trim;
    sketch_panel(s, x - half - 0.12F, sill.y - 0.12F, x + half + 0.12F, top + 0.2F, sill.z + 0.03F);
    if (level == MODELLED) {
        sketch_box(s, xyz(x - 0.85F, sill.y - 0.14F, sill.z),
                   xyz(x + 0.85F, sill.y, sill.z + 0.15F));
        sketch_panel(s, x - 0.03F, sill.y, x + 0.03F, top - 0.55F, sill.z + 0.08F);
        sketch_panel(s, x - half, top - 0.55F, x + half, top - 0.49F, sill.z + 0.08F);
    }
    s->material = glass;
    sketch_panel(s, x - half, sill.y, x + half, top, sill.z + 0.06F);
}

static void draw_upper_floors(sketch *s, const design *d, detail level, facade f, rng *r)
{
    for (uint32_t bay = 0; bay < f.bays; bay++) {
        float x = bay_centre(f, bay);
        if (level == STRIPED) {
            s->material = d->common.glass;
            sketch_panel(s, x - 0.4F, GROUND_FLOOR + 0.8F, x + 0.4F,
                         GROUND_FLOOR + STOREY * (float)d->storeys - 0.6F, f.z + 0.1F);
            continue;
        }
        for (uint32_t storey = 0; storey < d->storeys; storey++) {
            float y = GROUND_FLOOR + STOREY * (float)storey;
            uint32_t glass = random_chance(r, 0.3F) ? d->common.sky_glass : d->common.glass;
            draw_window(s, d, level, xyz(x, y + 0.8F, f.z), glass);
            if (d->balconies && s->turns == 0 && storey > 0 && bay % 3 != 0) {
                draw_balcony(s, d, x, y + 0.5F, f.z);
            }
        }
    }
}

static void draw_awning(sketch *s, const design *d, float x, float z)
{
    enum { STRIPES = 7 };
    const float stripe = 2.7F / STRIPES;
    for (int i = 0; i < STRIPES; i++) {
        float left = x - 1.35F + stripe * (float)i;
        vec3s corners[] = {xyz(left, 2.7F, z + 1.2F), xyz(left + stripe, 2.7F, z + 1.2F),
                           xyz(left + stripe, 3.4F, z), xyz(left, 3.4F, z)};
        s->material = i % 2 ? d->common.trim : d->accent;
        sketch_quad(s, corners[0], corners[1], corners[2], corners[3]);
        sketch_quad(s, corners[3], corners[2], corners[1], corners[0]);
        sketch_panel(s, left, 2.48F, left + stripe, 2.7F, z + 1.2F);
    }
}

/* The last bay is the door, which shows when a building is mirrored. */
static void draw_shopfront(sketch *s, const design *d, detail level, facade f)
{
    s->material = d->accent;
    sketch_panel(s, 0.15F - f.half_width, 0, f.half_width - 0.15F, GROUND_FLOOR - 0.4F,
                 f.z + 0.04F);
    for (uint32_t bay = 0; bay < f.bays; bay++) {
        float x = bay_centre(f, bay);
        bool door = bay + 1 == f.bays;
        float half = door ? 0.6F : 1.2F;
        s->material = door ? d->common.glass : d->common.sky_glass;
        sketch_panel(s, x - half, door ? 0.2F : 0.8F, x + half, 3.2F, f.z + 0.08F);
        if (!door && !d->balconies && level <= PAINTED) {
            draw_awning(s, d, x, f.z);
        }
    }
}

static void draw_roof(sketch *s, const design *d, detail level, float eaves)
{
    float x = half_span(d->front_bays);
    float z = half_span(d->side_bays);
    s->material = d->common.roof;
    if (d->mansard) {
        sketch_tapered_box(s, xyz(-x, eaves, -z), xyz(x, eaves + 3.2F, z), (vec2s){{1.4F, 1.4F}});
    } else if (level < PLAIN) {
        sketch_floor(s, 0.3F - x, 0.3F - z, x - 0.3F, z - 0.3F, eaves + 0.15F);
        sketch_tube(s, xyz(2, eaves, 3), 1.2F, xyz(2, eaves + 2.8F, 3), 1.2F, 8);
        sketch_tube(s, xyz(2, eaves + 2.8F, 3), 1.35F, xyz(2, eaves + 3.6F, 3), 0, 8);
    }
    if (level < PLAIN) {
        s->material = d->wall;
        sketch_box(s, xyz(0.6F - x, eaves, 2), xyz(1.6F - x, eaves + 4.4F, 4.5F));
    }
}

static void draw_house(sketch *s, const design *d, detail level)
{
    float eaves = GROUND_FLOOR + STOREY * (float)d->storeys + 0.6F;
    s->material = d->wall;
    draw_course(s, d, 0, eaves, 0);
    draw_roof(s, d, level, eaves);
    if (level <= PAINTED) {
        s->material = d->common.trim;
        draw_course(s, d, GROUND_FLOOR - 0.3F, 0.3F, 0.15F);
        draw_course(s, d, eaves - 0.6F, 0.35F, 0.2F);
        draw_course(s, d, eaves - 0.25F, 0.3F, 0.45F);
    }

    rng r = {d->seed};
    bool on_corner = d->front_bays == d->side_bays;
    for (uint32_t side = 0; side < 4 && level < PLAIN; side++) {
        facade f = turn_to_side(s, d->front_bays, d->side_bays, side);
        bool on_street = side == 0 || (on_corner && side == 3);
        if (on_street) {
            draw_shopfront(s, d, level, f);
        }
        if (on_street || on_corner || side == 2) { /* The rest are party walls. */
            draw_upper_floors(s, d, level == MODELLED && !on_street ? PAINTED : level, f, &r);
        }
    }
    s->turns = 0;
}

/* A glass shaft, banded by its floors and ribbed by its piers. */
static void draw_tier(sketch *s, const design *d, detail level, float base)
{
    float top = base + STOREY * (float)d->storeys;
    s->material = d->accent;
    draw_course(s, d, base, top - base, 0);
    s->material = d->wall;
    draw_course(s, d, top, 1.6F, 0.35F);

    for (uint32_t side = 0; side < 4 && level < PLAIN; side++) {
        facade f = turn_to_side(s, d->front_bays, d->side_bays, side);
        for (uint32_t storey = 0; storey < d->storeys && level <= PAINTED; storey++) {
            float y = base + STOREY * (float)storey;
            sketch_panel(s, -f.half_width, y, f.half_width, y + 0.7F, f.z + 0.1F);
        }
        for (uint32_t pier = 0; pier <= f.bays; pier++) {
            float x = BAY * (float)pier - f.half_width;
            if (level == MODELLED) {
                sketch_box(s, xyz(x - 0.25F, base, f.z), xyz(x + 0.25F, top, f.z + 0.3F));
            } else {
                sketch_panel(s, x - 0.3F, base, x + 0.3F, top, f.z + 0.2F);
            }
        }
    }
    s->turns = 0;
}

static void draw_tower(sketch *s, const design *d, detail level)
{
    design tier = *d;
    float base = 0;
    for (int setback = 0; setback < 3; setback++) {
        draw_tier(s, &tier, level, base);
        base += STOREY * (float)tier.storeys + 1.6F;
        tier.front_bays -= 2;
        tier.side_bays -= 2;
        tier.storeys = tier.storeys / 3 + 1;
    }
    if (d->seed % 2) {
        sketch_tube(s, xyz(0, base, 0), 1.2F, xyz(0, base + 24, 0), 0, 4);
    }
}

static building add_building(sketch *s, const design *d,
                             void (*draw)(sketch *, const design *, detail))
{
    for (detail level = MODELLED; level < DETAIL_COUNT; level++) {
        draw(s, d, level);
        sketch_end_level(s, DETAIL_ERRORS[level]);
    }
    return (building){sketch_end_mesh(s), BAY * (float)d->front_bays, BAY * (float)d->side_bays};
}

/* Returns the first of the materials, which follow one another. */
static uint32_t add_colours(sketch *s, const uint32_t *srgb, uint32_t count)
{
    uint32_t first = s->out->model->material_count;
    for (uint32_t i = 0; i < count; i++) {
        sketch_add_colour(s, srgb[i]);
    }
    return first;
}

void add_buildings(sketch *s, city_kit *kit)
{
    static const uint32_t wall_colours[] = {0xB0573F, 0xE3CFA6, 0xD9A055, 0x8FA8A3,
                                            0xCE8B72, 0xD8D3C6, 0x8A4B3C, 0x7F96B0};
    static const uint32_t shop_colours[] = {0x2E5E4E, 0x9E2F2F, 0x2C4A73, 0xC7862B, 0x4A3A36};
    static const uint32_t tower_glass_colours[] = {0x4F7FA3, 0x3F6A73, 0x6F9BBD};
    uint32_t walls = add_colours(s, wall_colours, COUNT_OF(wall_colours));
    uint32_t shops = add_colours(s, shop_colours, COUNT_OF(shop_colours));
    uint32_t tower_glass = add_colours(s, tower_glass_colours, COUNT_OF(tower_glass_colours));
    palette common;
    common.trim = sketch_add_colour(s, 0xEFE9DC);
    common.roof = sketch_add_colour(s, 0x4D535E);
    common.glass = sketch_add_colour(s, 0x2F4256);
    common.sky_glass = sketch_add_colour(s, 0x6C90AD);

    for (uint32_t i = 0; i < HOUSE_KINDS + CORNER_KINDS; i++) {
        bool corner = i >= HOUSE_KINDS;
        design d = {.common = common,
                    .wall = walls + i % COUNT_OF(wall_colours),
                    .accent = shops + i % COUNT_OF(shop_colours),
                    .front_bays = corner ? 6 : 4,
                    .side_bays = 6,
                    .storeys = (corner ? 3 : 2) + i * 3 % 5,
                    .mansard = i % 3 == 1,
                    .balconies = i % 7 % 3 == 2,
                    .seed = i};
        *(corner ? &kit->corners[i - HOUSE_KINDS] : &kit->houses[i]) =
            add_building(s, &d, draw_house);
    }
    for (uint32_t i = 0; i < TOWER_KINDS; i++) {
        design d = {.common = common,
                    .wall = i % 2 ? common.trim : walls + 1 + 2 * i % 8,
                    .accent = tower_glass + i % COUNT_OF(tower_glass_colours),
                    .front_bays = 8 + i % 3,
                    .side_bays = 10 - i % 2,
                    .storeys = 15 + 3 * i,
                    .seed = i};
        kit->towers[i] = add_building(s, &d, draw_tower);
    }
}
