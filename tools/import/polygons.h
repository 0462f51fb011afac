/* Cuts polygons into triangles. assimp's own way takes time quadratic in the corners, and cubic for
 * a spiral. */
#ifndef WINNOW_TOOLS_POLYGONS_H
#define WINNOW_TOOLS_POLYGONS_H

#include "import/builder.h"

/* Memory that one polygon leaves for the next. It starts zeroed. */
typedef struct polygon_cutter {
    struct polygon_corner *corners;
    struct polygon_node *tree;
    struct polygon_trial *queue;
    size_t corner_capacity, tree_capacity, queue_capacity;
} polygon_cutter;

/* Adds the indices of `count` - 2 triangles, wound as the polygon is. They cover it exactly unless
 * it crosses itself. `positions` has three floats for each vertex. */
void builder_add_polygon(builder *b, polygon_cutter *cutter, const float *positions,
                         const uint32_t *indices, uint32_t count);

void polygon_cutter_free(polygon_cutter *cutter);

#endif
