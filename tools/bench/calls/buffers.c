/* Buffers, targets, properties and programs. */
#include "rig.h"

#include <stdlib.h>

static const uint32_t idle_code[] =
#include "idle.comp.inc"
    ;

void time_buffers(rig *r, uint32_t bytes)
{
    const wn_buffer_desc desc = {bytes, WN_BUFFER_APPEND, .stride = 4};
    void *data = must_allocate(1, bytes);
    for (int round = 0; round < ROUNDS; round++) {
        wn_buffer *buffer;
        wn_buffer *wrapper;
        wn_readback *readback;
        wn_counter_stats stats;
        TIME("wn_buffer_create", 0, wn_buffer_create(r->context, &desc, &buffer));
        const wn_span span = wn_buffer_span(buffer);
        TIME("wn_buffer_wrap", 0, wn_buffer_wrap(r->context, span.buffer, 0, &desc, &wrapper));
        TIME("wn_cmd_upload", bytes, wn_cmd_upload(r->cmd, buffer, 0, data, bytes));
        TIME("wn_cmd_set_counter", 0, wn_cmd_set_counter(r->cmd, buffer, 0));
        TIME("wn_cmd_copy_count", 0, wn_cmd_copy_count(r->cmd, buffer, wrapper, 0));
        TIME("wn_cmd_read_back", 0, wn_cmd_read_back(r->cmd, r->context, span, &readback));
        next_frame(r);
        TIME_EACH("six getters", FEW, 0, wn_buffer_span(buffer), wn_buffer_capacity(buffer),
                  wn_readback_data(readback), wn_buffer_get_counter_stats(buffer, &stats),
                  wn_context_buffer_bytes(r->context), wn_context_capabilities(r->context));
        TIME_EACH("wn_readback_destroy", 1, 0, wn_readback_destroy(readback));
        TIME_EACH("wn_buffer_destroy", 2, 0, wn_buffer_destroy(i ? buffer : wrapper));
        TIME_EACH("an empty frame that frees them", 1, 0, next_frame(r));
    }
    free(data);
}

void time_targets(rig *r, uint32_t side)
{
    const wn_target_desc desc = {side, side, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_D32_SFLOAT, 1};
    for (int round = 0; round < ROUNDS; round++) {
        wn_target *target;
        wn_readback *colour;
        wn_readback *depth;
        TIME("wn_target_create", 0, wn_target_create(r->context, &desc, &target));
        TIME("wn_cmd_begin_target", 0, wn_cmd_begin_target(r->cmd, target, &(wn_clear){0}));
        TIME("wn_cmd_end_target", 0, wn_cmd_end_target(r->cmd, target));
        TIME("wn_cmd_read_colour", 0, wn_cmd_read_colour(r->cmd, target, &colour));
        TIME("wn_cmd_read_depth", 0, wn_cmd_read_depth(r->cmd, target, &depth));
        TIME_EACH("wn_target_destroy", 1, 0, wn_target_destroy(target));
        wn_readback_destroy(colour);
        wn_readback_destroy(depth);
        next_frame(r);
    }
}

void time_programs(rig *r, uint32_t property_bytes)
{
    DRIVERS(r, vkCmdDispatch);
    const size_t bytes = property_bytes;
    const wn_program_desc desc = {.shader = WN_SPIRV(idle_code)};
    const wn_texture texture = {.view = wn_target_get_handles(r->target)->depth.view};
    void *data = must_allocate(1, bytes);
    wn_buffer *counted;
    must(wn_buffer_create(r->context, &(wn_buffer_desc){4, WN_BUFFER_APPEND, 4}, &counted));
    for (int round = 0; round < ROUNDS; round++) {
        wn_program *program;
        wn_properties *p;
        TIME("wn_program_create", 0, wn_program_create(r->context, &desc, &program));
        TIME("wn_properties_create", bytes, wn_properties_create(r->context, bytes, &p));
        TIME_EACH("wn_properties_set_buffer, _counted_, _texture", FEW, 0,
                  must(wn_properties_set_buffer(p, 0, counted)),
                  must(wn_properties_set_counted_buffer(p, 8, counted)),
                  must(wn_properties_set_texture(p, 0, &texture)));
        TIME_EACH("wn_properties_clear", FEW, bytes, wn_properties_clear(p));
        TIME_EACH("wn_properties_set", FEW, bytes, must(wn_properties_set(p, 0, data, bytes)));
        TIME_EACH("wn_cmd_dispatch_indirect", FEW, bytes,
                  must(wn_cmd_dispatch_indirect(r->cmd, program, p, r->indices, 0)));
        TIME_EACH("wn_cmd_dispatch", FEW, bytes,
                  must(wn_cmd_dispatch(r->cmd, program, p, 1, 1, 1)));
        TIME_EACH(FLOOR, FEW, 0, vkCmdDispatch(r->cmd, 1, 1, 1));
        wn_pass *pass = begin_drawing(r, NULL);
        TIME_EACH("wn_set_material and wn_draw", FEW, bytes, wn_set_material(pass, r->material, p),
                  wn_draw(pass, 3, 1, 0, 0));
        end_drawing(r, pass);
        TIME_EACH("destroying both", 1, 0, wn_program_destroy(program), wn_properties_destroy(p));
        next_frame(r);
    }
    wn_buffer_destroy(counted);
    free(data);
}
