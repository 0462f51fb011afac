/* Draws, in place and through a queue. A pass keeps its first error for wn_end_pass. */
#include "rig.h"

#include <stdlib.h>

static void time_state(const rig *r, wn_pass *pass, uint32_t n)
{
    const wn_visibility visibility = {.bounds = {{-1, -1, -9}, {1, 1, -8}}};
    TIME_EACH("wn_set_material", n, 0, wn_set_material(pass, r->material, NULL));
    TIME_EACH("wn_set_topology and wn_set_facing", n, 0, wn_set_topology(pass, WN_TRIANGLES),
              wn_set_facing(pass, WN_FACING_NORMAL));
    TIME_EACH("wn_set_visibility", n, 0, wn_set_visibility(pass, &visibility));
    TIME_EACH("wn_set_vertex_layout", n, 0, wn_set_vertex_layout(pass, &(wn_vertex_layout){0}));
    TIME_EACH("wn_set_vertex_buffer", n, 0,
              wn_set_vertex_buffer(pass, 0, r->indices, 0, WN_WHOLE_SIZE));
    TIME_EACH("wn_set_index_buffer", n, 0,
              wn_set_index_buffer(pass, r->indices, WN_INDEX_UINT32, 0, WN_WHOLE_SIZE));
}

static void time_in_place(rig *r, wn_pass *pass, uint32_t n)
{
    DRIVERS(r, vkCmdDraw);
    DRIVERS(r, vkCmdDrawIndexed);
    DRIVERS(r, vkCmdDrawIndirect);
    DRIVERS(r, vkCmdDrawIndexedIndirect);
    VkBuffer records = wn_buffer_span(r->indices).buffer;
    const wn_arguments arguments = {.buffer = r->indices};
    const wn_procedural draw = {.material = r->material};
    TIME_EACH("wn_draw_procedural", n, 0, must(wn_draw_procedural(pass, &draw, 3, 1)));
    TIME_EACH(FLOOR, n, 0, vkCmdDraw(r->cmd, 3, 1, 0, 0));
    TIME_EACH("wn_draw", n, 0, wn_draw(pass, 3, 1, 0, 0));
    TIME_EACH(FLOOR, n, 0, vkCmdDraw(r->cmd, 3, 1, 0, 0));
    TIME_EACH("wn_draw_indexed", n, 0, wn_draw_indexed(pass, 3, 1, 0, 0, 0));
    TIME_EACH(FLOOR, n, 0, vkCmdDrawIndexed(r->cmd, 3, 1, 0, 0, 0));
    TIME_EACH("wn_draw_indirect", n, 0, wn_draw_indirect(pass, &arguments));
    TIME_EACH(FLOOR, n, 0, vkCmdDrawIndirect(r->cmd, records, 0, 1, 0));
    TIME_EACH("wn_draw_indexed_indirect", n, 0, wn_draw_indexed_indirect(pass, &arguments));
    TIME_EACH(FLOOR, n, 0, vkCmdDrawIndexedIndirect(r->cmd, records, 0, 1, 0));
}

/* The other four are these with lists left out. The floor is a copy of the commands. */
static void time_multi_draws(wn_pass *pass, wn_list list)
{
    const int32_t n = (int32_t)list.length;
    TIME("wn_multi_draw_arrays_*", list.length * sizeof(VkDrawIndirectCommand),
         wn_multi_draw_arrays_instanced_base_instance(pass, WN_TRIANGLES, list, list, list, list,
                                                      n));
    TIME("wn_multi_draw_elements_*", list.length * sizeof(VkDrawIndexedIndirectCommand),
         wn_multi_draw_elements_instanced_base_vertex_base_instance(
             pass, WN_TRIANGLES, list, WN_INDEX_UINT32, list, list, list, list, n));
}

static void fill_queue(rig *r, wn_queue *queue, wn_properties *properties, uint32_t n)
{
    const wn_procedural draw = {.material = r->material,
                                .properties = properties,
                                .visibility.bounds = {{-1, -1, -9}, {1, 1, -8}},
                                .index_buffer = r->indices};
    const wn_arguments arguments = {.buffer = r->indices};
    wn_pass *queued;
    TIME("wn_begin_queue", 0, wn_begin_queue(queue, &queued));
    TIME_EACH("a property and a queued procedural draw", n, 0,
              must(wn_properties_set(properties, 0, &i, sizeof i)),
              must(wn_draw_procedural_indirect(queued, &draw, &arguments)));
    TIME("wn_cmd_prepare_queue", 0, wn_cmd_prepare_queue(r->cmd, queue));
}

void time_draws(rig *r, uint32_t count)
{
    int32_t *fours = must_allocate(count, sizeof *fours);
    for (uint32_t i = 0; i < count; i++) {
        fours[i] = 4;
    }
    wn_view *view;
    wn_queue *queue;
    wn_properties *properties;
    TIME("wn_view_create_camera", 0, wn_view_create_camera(r->context, NULL, &view));
    TIME("wn_queue_create", 0, wn_queue_create(r->context, &queue));
    must(wn_view_set_camera(view, &camera));
    must(wn_properties_create(r->context, 16, &properties));
    for (int round = 0; round < ROUNDS; round++) {
        wn_pass *pass;
        fill_queue(r, queue, properties, count);
        TIME_EACH("beginning a target and a pass", 1, 0, pass = begin_drawing(r, view));
        TIME("wn_draw_queue", 0, wn_draw_queue(pass, queue));
        time_state(r, pass, count);
        time_in_place(r, pass, count);
        time_multi_draws(pass, (wn_list){fours, count, 0});
        TIME_EACH("ending them", 1, 0, end_drawing(r, pass));
        next_frame(r);
    }
    TIME_EACH("wn_queue_destroy", 1, 0, wn_queue_destroy(queue));
    wn_properties_destroy(properties);
    wn_view_destroy(view);
    free(fours);
}
