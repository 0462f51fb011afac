/* A grid of blocks, each walled by buildings that hide nearly all the rest from the street. Each
 * side of a block is laid out facing +Z, and turned into place. */
#include "import/scenes/city.h"

#include "import/scenes/layout.h"
#include "import/scenes/scenes.h"

#include <stdlib.h>

static const float LOT_DEPTH = 18;
static const vec3s UNSCALED = {{1, 1, 1}};

/* Stretches a building to its lot, which starts at `x`. A negative width mirrors it. */
static void fill_lot(layout *l, building b, float x, float width)
{
    float height = random_between(&l->random, 0.92F, 1.12F);
    layout_place(l, b.mesh, xyz(x + fabsf(width) / 2, 0, BUILDING_LINE - LOT_DEPTH / 2), 0,
                 xyz(width / b.width, height, LOT_DEPTH / b.depth));
}

/* A corner building, then three houses up to the next side's corner building. */
static void lay_terrace(layout *l, const city_kit *kit)
{
    rng *r = &l->random;
    fill_lot(l, kit->corners[random_below(r, CORNER_KINDS)], -BUILDING_LINE, LOT_DEPTH);

    float x = LOT_DEPTH - BUILDING_LINE;
    for (int left = 3; left > 0; left--) {
        float share = (BUILDING_LINE - LOT_DEPTH - x) / (float)left;
        float width = left > 1 ? share + random_between(r, -1.5F, 1.5F) : share;
        building house = kit->houses[random_below(r, HOUSE_KINDS)];
        fill_lot(l, house, x, random_chance(r, 0.5F) ? -width : width);
        x += width;
    }
}

static void lay_tower(layout *l, const city_kit *kit)
{
    building tower = kit->towers[random_below(&l->random, TOWER_KINDS)];
    float height = random_between(&l->random, 0.8F, 1.25F);
    layout_place(l, tower.mesh, xyz(0, 0, 0), 0, xyz(1.1F, height, 1.1F));
}

static void plant_tree(layout *l, const city_kit *kit, float x, float z, float size)
{
    uint32_t tree = kit->trees[random_below(&l->random, TREE_KINDS)];
    layout_plant(l, tree, xyz(x, PAVEMENT_HEIGHT, z), 0.8F * size, size);
}

static void lay_park_quarter(layout *l, const city_kit *kit)
{
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 2; column++) {
            float x = 16 * (float)column + random_between(&l->random, 6, 16);
            float z = 16 * (float)row + random_between(&l->random, 6, 16);
            plant_tree(l, kit, x, z, 1.5F);
        }
    }
}

static void lay_pavement(layout *l, const city_kit *kit)
{
    const float z = KERB_LINE - 0.9F;
    for (int spot = -3; spot <= 3; spot++) {
        float x = 10.5F * (float)spot;
        if (spot % 3 == 0) {
            layout_place(l, kit->lamp, xyz(x, PAVEMENT_HEIGHT, z), 0, UNSCALED);
        } else {
            plant_tree(l, kit, x, z - 0.3F, 0.9F);
        }
    }
    layout_place(l, kit->signal, xyz(-BUILDING_LINE, PAVEMENT_HEIGHT, z), GLM_PI_2f, UNSCALED);
}

/* Traffic keeps right, so on this side of the street it heads for -X. */
static void lay_traffic(layout *l, const city_kit *kit)
{
    rng *r = &l->random;
    for (int space = -4; space <= 4; space++) {
        float x = 6.4F * (float)space + random_between(r, -0.6F, 0.6F);
        uint32_t car = kit->cars[random_below(r, CAR_KINDS)];
        if (random_chance(r, 0.55F)) {
            layout_place(l, car, xyz(x, 0, KERB_LINE + 1.25F), -GLM_PI_2f, UNSCALED);
        }
    }
    for (int gap = -1; gap <= 1; gap++) {
        float x = 22 * (float)gap + random_between(r, -5, 5);
        uint32_t car = random_chance(r, 0.1F) ? kit->bus : kit->cars[random_below(r, CAR_KINDS)];
        if (random_chance(r, 0.5F)) {
            layout_place(l, car, xyz(x, 0, STREET_CENTRE - 2.2F), -GLM_PI_2f, UNSCALED);
        }
    }
}

static void lay_block(layout *l, const city_kit *kit)
{
    /* The blocks around the camera are always built up, to hide what lies behind them. */
    bool central = abs(l->tile_x) <= 1 && abs(l->tile_z) <= 1;
    bool park = !central && random_chance(&l->random, 0.05F);
    l->turns = 0;
    layout_place(l, park ? kit->park : kit->block, xyz(0, 0, 0), 0, UNSCALED);
    if (!park && random_chance(&l->random, 0.45F)) {
        lay_tower(l, kit);
    }
    for (l->turns = 0; l->turns < 4; l->turns++) {
        if (park) {
            lay_park_quarter(l, kit);
        } else {
            lay_terrace(l, kit);
        }
        lay_pavement(l, kit);
        lay_traffic(l, kit);
    }
}

void generate_city(builder *b, uint32_t instance_count)
{
    city_kit kit;
    sketch s = {.out = b};
    add_buildings(&s, &kit);
    add_street_meshes(&s, &kit);
    sketch_free(&s);

    add_camera(b, xyz(45.5F, 2.6F, 39), xyz(57, 15, -33), 60);
    for (layout l = layout_begin(b, instance_count, 2 * STREET_CENTRE); !layout_is_full(&l);
         layout_next_tile(&l)) {
        lay_block(&l, &kit);
    }
}
