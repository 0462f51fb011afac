/* A field of wedges, half of them mirrored, and a camera that flies over it after one of them. */
#include "engine.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
static const float corners[4][3] = {{1, 0, -1}, {-1, 0, -1}, {0, 0, 1}, {0.5F, 1.5F, 0}};
static const uint16_t faces[] = {0, 1, 3,  1, 2, 3,  2, 0, 3,  0, 2, 1};
static const float projection[16] = {2, 0, 0, 0,  0, -3, 0, 0,  0, 0.5F, 0, -1,  0, 0, 0.1F, 0};
/* clang-format on */

enum { SIDE = 64, OBJECTS = SIDE * SIDE, INDICES = sizeof faces / sizeof faces[0] };

typedef struct object {
    float transform[3][4];
    uint32_t colour;
    bool mirrored;
} object;

struct world {
    buffer vertices, indices;
    object objects[OBJECTS]; /* The first is the one that moves. */
    float view[16];
#ifdef WITH_WINNOW
    wn_scene *scene;
    wn_view *culled;
    wn_instance_id ids[OBJECTS];
#endif
};

static object place(float x, float y, float z, bool mirrored, uint32_t colour)
{
    return (object){{{mirrored ? -1 : 1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}, colour, mirrored};
}

world *world_create(gpu *g)
{
    world *w = calloc(1, sizeof *w);
    EXPECT(w);
    w->vertices = gpu_buffer(g, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, corners, sizeof corners);
    w->indices = gpu_buffer(g, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, faces, sizeof faces);
    for (int i = 0; i < OBJECTS; i++) {
        const int column = i % SIDE - SIDE / 2, row = i / SIDE - SIDE / 2;
        const uint32_t colour = i == 0 ? 0x0000FF : i % 2 ? 0x60C040 : 0xE09040;
        w->objects[i] = place(3.0F * (float)column, 0, 3.0F * (float)row, i % 2, colour);
    }
#ifdef WITH_WINNOW
    wn_mesh_id wedge;
    const wn_part part = {.indices.buffer = w->indices.handle, .count = INDICES};
    const wn_lod lod = {.parts = &part, .part_count = 1};
    const wn_mesh_desc mesh = {.bounds = {{-1, 0, -1}, {1, 1.5F, 1}}, .lods = &lod, .lod_count = 1};
    MUST(wn_scene_create(g->winnow, NULL, &w->scene));
    MUST(wn_scene_add_mesh(w->scene, &mesh, &wedge));
    for (int i = 0; i < OBJECTS; i++) {
        wn_instance_desc instance = {.mesh = wedge, .user = w->objects[i].colour};
        memcpy(&instance.transform, w->objects[i].transform, sizeof instance.transform);
        MUST(wn_scene_add_instances(w->scene, &instance, 1, &w->ids[i]));
    }
    MUST(wn_view_create(w->scene, NULL, &w->culled));
#endif
    return w;
}

void world_destroy(const gpu *g, world *w)
{
#ifdef WITH_WINNOW
    wn_view_destroy(w->culled);
    wn_scene_destroy(w->scene);
#endif
    vkDestroyBuffer(g->device, w->vertices.handle, NULL);
    vkDestroyBuffer(g->device, w->indices.handle, NULL);
    free(w);
}

void world_advance(world *w, uint64_t frame)
{
    const float z = -2.0F * (float)frame;
    const float view[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -5, -z, 1};
    memcpy(w->view, view, sizeof view);
    w->objects[0] = place(0, 3, z - 10, false, w->objects[0].colour);
#ifdef WITH_WINNOW
    MUST(wn_scene_move_instances(w->scene, w->ids, (wn_transform *)w->objects[0].transform, 1));
    wn_camera camera = {.width = WIDTH, .height = HEIGHT};
    memcpy(camera.view, view, sizeof view);
    memcpy(camera.projection, projection, sizeof projection);
    MUST(wn_view_set_camera(w->culled, &camera));
#endif
}

void world_draw(VkCommandBuffer cmd, const world *w, const renderer *r)
{
    push_constants push = {0};
    for (int i = 0; i < 16; i++) {
        for (int k = 0; k < 4; k++) {
            push.view_projection[i] += projection[4 * k + i % 4] * w->view[i - i % 4 + k];
        }
    }
#ifdef WITH_WINNOW
    MUST(wn_cmd_update_scene(cmd, w->scene));
    MUST(wn_cmd_cull(cmd, &w->culled, 1, WN_PHASE_ALL));
#endif
    renderer_begin(cmd, r);
    vkCmdBindVertexBuffers(cmd, 0, 1, &w->vertices.handle, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(cmd, w->indices.handle, 0, VK_INDEX_TYPE_UINT16);
#ifdef WITH_WINNOW
    push.view = wn_view_address(w->culled);
    vkCmdPushConstants(cmd, r->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof push, &push);
    MUST(wn_cmd_draw_ranges(cmd, w->culled, 0, WN_PHASE_ALL, r->pipelines, 2));
#else
    for (const object *o = w->objects; o < w->objects + OBJECTS; o++) {
        memcpy(push.transform, o->transform, sizeof push.transform);
        push.colour = o->colour;
        vkCmdPushConstants(cmd, r->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof push, &push);
        vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, r->pipelines[o->mirrored]);
        vkCmdDrawIndexed(cmd, INDICES, 1, 0, 0, 0);
    }
#endif
    vkCmdEndRenderPass(cmd);
}
