/* Moves from the GPU, and what an update does to the record. */
#include "support/world.h"

/* Wider than a transform, as a simulation's own would be. */
typedef struct body {
    wn_transform transform;
    float remainder[4];
} body;

static VkDeviceAddress on_gpu(fixture *f, const void *data, size_t size)
{
    return wn_buffer_span(fixture_buffer(f, WN_BUFFER_RAW, data, size)).address;
}

static body body_of(const world *w, wn_transform transform)
{
    body b = {.transform = transform};
    for (int axis = 0; axis < 3; axis++) {
        const double exact = w->anchor.xyz[axis] + transform.rows[axis][3];
        b.transform.rows[axis][3] = (float)exact;
        b.remainder[axis] = (float)(exact - b.transform.rows[axis][3]);
    }
    return b;
}

void world_move_on_gpu(world *w, gpu_move move)
{
    fixture *f = w->fixture;
    body *bodies = fixture_allocate(f, move.count + 1, sizeof *bodies);
    for (uint32_t i = 0; i < move.count; i++) {
        bodies[i] = body_of(w, move.transforms[i]);
    }
    wn_transform_source source = {.transforms =
                                      on_gpu(f, bodies, (move.count + 1) * sizeof *bodies),
                                  .stride = sizeof *bodies,
                                  .count = move.count,
                                  .first_index = move.first_index};
    if (move.indices && move.count > 0) {
        source.indices = on_gpu(f, move.indices, move.count * sizeof *move.indices);
    }
    if (move.left_out > 0) {
        move.count -= move.left_out;
        source.stored_count = on_gpu(f, &move.count, sizeof move.count);
    }
    if (w->options.double_positions) {
        source.remainders = source.transforms + offsetof(body, remainder);
        source.remainder_stride = sizeof *bodies;
    }
    assert_ok(wn_scene_move_from_gpu(w->scene, &source));
    assert_true(w->gpu_move_count < LENGTH(w->gpu_moves));
    w->gpu_moves[w->gpu_move_count++] = move;
}

bool is_sound(const wn_transform *transform)
{
    bool sound = true;
    for (int i = 0; i < 12; i++) {
        sound &= fabsf(transform->rows[i / 4][i % 4]) <= WN_MAX_COORDINATE;
    }
    return sound;
}

void world_update(world *w)
{
    assert_ok(wn_cmd_update_scene(fixture_cmd(w->fixture), w->scene));
    for (const gpu_move *move = w->gpu_moves; move < w->gpu_moves + w->gpu_move_count; move++) {
        for (uint32_t i = 0; i < move->count; i++) {
            const uint32_t index = move->indices ? move->indices[i] : move->first_index + i;
            if (index < w->index_count) {
                w->instances[index].desc.transform = move->transforms[i];
            }
        }
    }
    w->gpu_move_count = 0;

    w->previous_origin = w->updates++ > 0 ? w->updated_origin : w->origin;
    w->updated_origin = w->origin;
    for (uint32_t i = 0; w->options.previous_transforms && i < w->index_count; i++) {
        world_instance *instance = &w->instances[i];
        instance->previous = instance->was_sound ? instance->updated : instance->desc.transform;
        instance->updated = instance->desc.transform;
        instance->was_sound = is_sound(&instance->updated);
    }
}
