#include "device/yard.h"

#undef fail /* The importer has a function of that name. */
#include "grain/dense.h"

static wn_transform somewhere(rng *r)
{
    return transform_of(diagonal(xyz(0.5, 0.5, 0.5)), add(random_in_cube(r, 7), xyz(0, 0, -12)));
}

static void place_any(stage *s, rng *r)
{
    static const shape kinds[] = {CUBE, GEM, PANE, LANTERN};
    const wn_mesh_id mesh = shape_mesh(s, kinds[random_below(r, LENGTH(kinds))]);
    world_place(s->world, mesh, somewhere(r));
}

stage *yard_create(fixture *f, rng *r)
{
    stage *s = stage_with_dense_shapes(f);
    place_sized(s, SQUARE, xyz(0, 0, -8), 4);
    for (uint32_t i = 1; i < YARD_INSTANCES; i++) {
        place_any(s, r);
    }
    return s;
}

void yard_stir(stage *s, rng *r)
{
    world *w = s->world;
    for (uint32_t turn = 0; turn < 4; turn++) {
        const wn_instance_id id = w->instances[1 + random_below(r, w->index_count - 1)].id;
        const wn_transform moved = somewhere(r);
        if (id && turn == 0) {
            world_remove(w, &id, 1);
            place_any(s, r);
        } else if (id) {
            world_move(w, &id, &moved, 1);
        }
    }
}

shot yard_shot(stage *s, uint32_t kind)
{
    static const wn_grain grains[YARD_VIEWS] = {WN_GRAIN_INSTANCES, WN_GRAIN_MESHLETS,
                                                WN_GRAIN_TRIANGLES};
    static const wn_order orders[STAGE_BATCHES] = {
        [BATCH_SOLID] = WN_ORDER_FRONT_TO_BACK, [BATCH_GLASS] = WN_ORDER_BACK_TO_FRONT};
    const wn_view_desc desc = {
        .occlusion = true,
        .batch_orders = orders,
        .batch_order_count = kind == 0 ? LENGTH(orders) : 0,
        .grain = grains[kind],
        .time_passes = s->fixture->handles->properties.limits.timestampComputeAndGraphics};
    const camera_desc lens = {.eye = xyz(kind * 0.5, 0, 0), .width = 64, .height = 64};
    return shot_create(s, desc, make_camera(lens));
}

void assert_culled(const shot *s)
{
    wn_view_stats stats;
    assert_ok(wn_view_get_stats(s->viewer->view, &stats));
    assert_int_equal(stats.instances, YARD_INSTANCES);
    assert_in_range(stats.instances_drawn, 5, YARD_INSTANCES - 5);
    assert_int_equal(stats.meshlets_drawn > 0, s->viewer->desc.grain != WN_GRAIN_INSTANCES);
}
