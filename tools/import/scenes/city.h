/* The kit of meshes that the city is laid out from. Each stands on the origin and faces +Z. */
#ifndef WINNOW_TOOLS_CITY_H
#define WINNOW_TOOLS_CITY_H

#include "import/scenes/sketch.h"

/* Distances from the centre of a block. Streets run along its edges. */
#define BUILDING_LINE 36.0F
#define KERB_LINE 41.0F
#define STREET_CENTRE 48.0F

#define PAVEMENT_HEIGHT 0.15F

enum { HOUSE_KINDS = 16, CORNER_KINDS = 8, TOWER_KINDS = 6, CAR_KINDS = 16, TREE_KINDS = 4 };

typedef struct building {
    uint32_t mesh;
    float width, depth;
} building;

typedef struct city_kit {
    building houses[HOUSE_KINDS], corners[CORNER_KINDS], towers[TOWER_KINDS];
    uint32_t cars[CAR_KINDS], trees[TREE_KINDS];
    uint32_t block, park, lamp, signal, bus;
} city_kit;

void add_buildings(sketch *s, city_kit *kit);
void add_street_meshes(sketch *s, city_kit *kit);

#endif
