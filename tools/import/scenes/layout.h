/* Lays instances out on square tiles that spiral out from the origin, until their number is used
 * up. So density is constant, and a smaller scene is exactly the middle of a larger one. */
#ifndef WINNOW_TOOLS_LAYOUT_H
#define WINNOW_TOOLS_LAYOUT_H

#include "import/scenes/random.h"
#include "import/scenes/sketch.h"

typedef struct layout {
    model_instance *next, *end;
    float tile_size;
    int32_t tile_x, tile_z; /* The current tile is centred on these times tile_size. */
    uint32_t turns;         /* Quarter turns about its centre, applied to what is placed next. */
    rng random;
} layout;

/* Starts on the tile at the origin. After a failure it is full from the start. */
layout layout_begin(builder *b, uint32_t instance_count, float tile_size);
bool layout_is_full(const layout *l);
void layout_next_tile(layout *l);

/* Scales the mesh, turns it by `yaw` about +Y, and puts it at `position` on the current tile. Does
 * nothing once the layout is full. */
void layout_place(layout *l, uint32_t mesh, vec3s position, float yaw, vec3s scale);

/* For what grows: any yaw, a size between the two given, a little stretched, half mirrored. */
void layout_plant(layout *l, uint32_t mesh, vec3s position, float smallest, float largest);

/* Gives the model its one camera: upright, with no far plane. Returns it, or NULL on failure. */
model_camera *add_camera(builder *b, vec3s eye, vec3s target, float fov_degrees);

#endif
