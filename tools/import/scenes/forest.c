/* Wooded hills and lakes, seen from a shore. Every tile is level at its edges, so that hills of any
 * height and LOD meet without cracks. */
#include "import/scenes/layout.h"
#include "import/scenes/scenes.h"
#include "import/scenes/trees.h"

enum { PLOTS_PER_SIDE = 22, KINDS = 4 };

static const float TILE_SIZE = 128;
static const float HILL_HEIGHT = 16;
static const float LAKE_DEPTH = 8;
static const float WATER_LEVEL = -1;

typedef struct forest {
    uint32_t hill, lake, boulder;
    uint32_t conifers[KINDS], broadleaves[KINDS], bushes[KINDS];
} forest;

/* 1 in the middle of a tile and 0 at its edges. */
static float swell(float x, float z)
{
    float c = cosf(GLM_PIf * x / TILE_SIZE) * cosf(GLM_PIf * z / TILE_SIZE);
    return c * c;
}

static void draw_ground_triangle(sketch *s, float height, const vec2s corners[3])
{
    vec3s positions[3];
    vec3s normals[3];
    for (int i = 0; i < 3; i++) {
        float x = corners[i].x;
        float z = corners[i].y;
        positions[i] = xyz(x, height * swell(x, z), z);
        normals[i] = glms_normalize(xyz(height * (swell(x - 1, z) - swell(x + 1, z)), 2,
                                        height * (swell(x, z - 1) - swell(x, z + 1))));
    }
    sketch_smooth_triangle(s, positions, normals);
}

static uint32_t add_ground(sketch *s, float height, uint32_t grass, uint32_t water)
{
    const uint32_t finest = 64;
    const float half = TILE_SIZE / 2;
    for (uint32_t cells = finest; cells >= 4; cells /= 2) {
        float step = TILE_SIZE / (float)cells;
        s->material = grass;
        for (uint32_t cell = 0; cell < cells * cells; cell++) {
            uint32_t row = cell / cells;
            vec2s low = {{step * (float)(cell % cells) - half, step * (float)row - half}};
            vec2s high = {{low.x + step, low.y + step}};
            draw_ground_triangle(s, height, (vec2s[]){low, {{low.x, high.y}}, high});
            draw_ground_triangle(s, height, (vec2s[]){low, high, {{high.x, low.y}}});
        }
        if (height < WATER_LEVEL) {
            s->material = water;
            sketch_floor(s, 8 - half, 8 - half, half - 8, half - 8, WATER_LEVEL);
        }
        /* How far a cell's diagonal sags below the summit, where the curvature is greatest. */
        float sag = fabsf(height) * (1 - swell(step / 2, step / 2));
        sketch_end_level(s, cells == finest ? 0 : sag);
    }
    return sketch_end_mesh(s);
}

static uint32_t add_lump(sketch *s, uint32_t material, blob shape)
{
    s->material = material;
    for (uint32_t frequency = 4; frequency > 0; frequency /= 2) {
        sketch_blob(s, shape, frequency);
        sketch_end_level(s, frequency == 4 ? 0 : 0.3F / (float)(frequency * frequency));
    }
    return sketch_end_mesh(s);
}

static forest add_forest_meshes(builder *b)
{
    static const uint32_t needle_colours[KINDS] = {0x2F5D3A, 0x3C6E42, 0x2A5443, 0x4F7A3C};
    static const uint32_t leaf_colours[KINDS] = {0x6E9A3C, 0x93AB42, 0xD9A636, 0xC9662C};

    sketch s = {.out = b};
    uint32_t grass = sketch_add_colour(&s, 0x6F8F45);
    uint32_t water = sketch_add_colour(&s, 0x4C86A8);
    uint32_t bark = sketch_add_colour(&s, 0x5C4635);
    uint32_t stone = sketch_add_colour(&s, 0x96948C);

    forest f;
    f.hill = add_ground(&s, HILL_HEIGHT, grass, water);
    f.lake = add_ground(&s, -LAKE_DEPTH, grass, water);
    f.boulder = add_lump(&s, stone, (blob){xyz(0, 0.1F, 0), xyz(1.2F, 0.8F, 0.9F), 0.4F, 1, true});
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        uint32_t needles = sketch_add_colour(&s, needle_colours[kind]);
        uint32_t leaves = sketch_add_colour(&s, leaf_colours[kind]);
        f.conifers[kind] = add_conifer(&s, bark, needles);
        f.broadleaves[kind] = add_broadleaf(&s, bark, leaves, kind);
        f.bushes[kind] = add_lump(
            &s, leaves, (blob){xyz(0, 0.4F, 0), xyz(1, 0.8F, 1), 0.45F, (float)kind, true});
    }
    sketch_free(&s);
    return f;
}

/* Scrub on the shores, broadleaves in the valleys and conifers above. */
static void plant(layout *l, const forest *f, vec3s position)
{
    rng *r = &l->random;
    uint32_t kind = random_below(r, KINDS);
    bool shore = position.y < -0.12F;
    if (shore || random_chance(r, 0.15F)) {
        uint32_t mesh = random_chance(r, 0.4F) ? f->boulder : f->bushes[kind / 2];
        layout_plant(l, mesh, position, 0.4F, 1.4F);
    } else if (random_chance(r, 0.55F - position.y / 40)) {
        layout_plant(l, f->broadleaves[kind], position, 0.8F, 1.4F);
    } else {
        layout_plant(l, f->conifers[kind], position, 0.6F, 1.3F);
    }
}

static void lay_tile(layout *l, const forest *f)
{
    rng *r = &l->random;
    bool lake = (l->tile_x == 0 && l->tile_z == 0) || random_chance(r, 0.08F);
    float stretch = lake ? 1 : random_between(r, 0.6F, 3);
    float height = lake ? -LAKE_DEPTH : stretch * HILL_HEIGHT;
    layout_place(l, lake ? f->lake : f->hill, xyz(0, 0, 0), 0, xyz(1, stretch, 1));

    const float plot = TILE_SIZE / PLOTS_PER_SIDE;
    for (uint32_t row = 0; row < PLOTS_PER_SIDE; row++) {
        for (uint32_t column = 0; column < PLOTS_PER_SIDE; column++) {
            float x = plot * ((float)column + random_between(r, 0.1F, 0.9F)) - TILE_SIZE / 2;
            float z = plot * ((float)row + random_between(r, 0.1F, 0.9F)) - TILE_SIZE / 2;
            float y = height * swell(x, z);
            if (y > WATER_LEVEL - 0.2F) {
                plant(l, f, xyz(x, y, z));
            }
        }
    }
}

void generate_forest(builder *b, uint32_t instance_count)
{
    forest f = add_forest_meshes(b);
    add_camera(b, xyz(-52, 34, 66), xyz(10, 8, -60), 50);
    for (layout l = layout_begin(b, instance_count, TILE_SIZE); !layout_is_full(&l);
         layout_next_tile(&l)) {
        lay_tile(&l, &f);
    }
}
