/* The cloud as an array of instances, for the cases that load it or change it. Nothing is drawn. */
#ifndef WINNOW_BENCH_SWARM_H
#define WINNOW_BENCH_SWARM_H

#include "bench/case.h"

typedef struct swarm {
    const gpu *gpu;
    wn_mesh_desc mesh;
    wn_lod lods[WN_MAX_LODS];
    wn_part parts[WN_MAX_LODS];
    wn_camera camera;
    float half_size;

    uint32_t count;
    wn_instance_desc *instances;
    wn_instance_id *ids;
} swarm;

typedef struct swarm_scene {
    const swarm *swarm;
    wn_scene *scene;
    wn_view *view;
} swarm_scene;

/* `out` stays where it is, and is to be destroyed even after a failure. */
bool swarm_create(const gpu *g, uint32_t count, swarm *out);
void swarm_destroy(const swarm *s);

/* With default options. `ids` may be NULL, and `out` is to be destroyed even after a failure. */
bool swarm_scene_create(const swarm *s, wn_instance_id *ids, swarm_scene *out);

/* Its two steps. The first gives the swarm's instances the id of the new scene's mesh. */
bool swarm_scene_open(const swarm *s, swarm_scene *out);
bool swarm_scene_fill(swarm_scene *s, wn_instance_id *ids);

void swarm_scene_destroy(swarm_scene *s);

/* Contenders' `record`, for a swarm_scene: a cull alone, or after an update. */
bool swarm_record_cull(VkCommandBuffer cmd, void *user);
bool swarm_record_frame(VkCommandBuffer cmd, void *user);

/* Fills in the counts. Fails unless a new scene of the swarm's instances draws the same. */
bool swarm_check(swarm_scene *s, bench_result *out);

#endif
