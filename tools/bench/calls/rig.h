/* What the scenarios share. Each of them times a family of calls at one size. */
#ifndef WINNOW_BENCH_CALLS_RIG_H
#define WINNOW_BENCH_CALLS_RIG_H

#include "stopwatch.h"

#include <winnow/winnow.h>

enum { FEW = 100, SIDE = 256 };

typedef struct rig {
    wn_device *device;
    wn_context *context;
    VkCommandBuffer cmd; /* A frame is always open. */
    wn_target *target;
    wn_material *material;
    wn_buffer *indices; /* FEW zeros, which serve as vertices and arguments too. */
} rig;

/* The driver's own entry point, as an engine with a loader such as volk has it. */
#define DRIVERS(r, name)                                                                           \
    const PFN_##name name =                                                                        \
        (PFN_##name)vkGetDeviceProcAddr(wn_device_get_handles((r)->device)->device, #name)

extern const wn_camera camera;

/* Waits for the GPU, so that a software device takes no time from the next call. */
void next_frame(rig *r);

/* On the rig's target, with its material set. */
wn_pass *begin_drawing(rig *r, const wn_view *view);
void end_drawing(rig *r, wn_pass *pass);

/* A mesh of two LODs, and instances at random places, which the caller frees. */
wn_mesh_id add_mesh(const rig *r, wn_scene *scene, uint32_t batch);
wn_instance_desc *scatter(const wn_mesh_id *meshes, uint32_t mesh_count, uint32_t count);

void time_buffers(rig *r, uint32_t bytes);
void time_targets(rig *r, uint32_t side);
void time_programs(rig *r, uint32_t property_bytes);
void time_instances(rig *r, uint32_t count);
void time_far_instances(rig *r, uint32_t count);
void time_meshes(rig *r, uint32_t count);
void time_batches(rig *r, uint32_t count);
void time_views(rig *r, uint32_t count);
void time_draws(rig *r, uint32_t count);
void time_assets(rig *r, uint32_t triangles);

#endif
