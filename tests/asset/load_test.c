/* An asset in a scene: what reaches the GPU, and that a failure leaves no trace. */
#include "sample.h"
#include "support/camera.h"
#include "support/outputs.h"
#include "support/world.h"

#include <stdlib.h>
#include <winnow/asset.h>

static void destroy_loaded(void *loaded)
{
    wn_loaded_asset_destroy(loaded);
}

static void destroy_view(void *view)
{
    wn_view_destroy(view);
}

/* The asset is gone by the time this returns, so nothing may still point into it. */
static wn_result try_load(world *w, const sample *s, const wn_load_desc *desc,
                          wn_loaded_asset **out)
{
    wn_asset *asset = sample_asset(s);
    const wn_result result = wn_cmd_load_asset(fixture_cmd(w->fixture), w->scene, asset, desc, out);
    wn_asset_destroy(asset);
    if (result == WN_OK) {
        fixture_defer(w->fixture, destroy_loaded, *out);
    }
    return result;
}

static const wn_loaded_asset *load(world *w, const wn_load_desc *desc)
{
    wn_loaded_asset *loaded = NULL;
    assert_ok(try_load(w, &SAMPLE, desc, &loaded));
    return loaded;
}

static wn_view *aimed_view(world *w, const wn_view_desc *desc)
{
    wn_view *view;
    assert_ok(wn_view_create(w->scene, desc, &view));
    fixture_defer(w->fixture, destroy_view, view);
    const wn_camera camera = default_camera();
    assert_ok(wn_view_set_camera(view, &camera));
    world_update(w);
    return view;
}

static outputs cull(world *w)
{
    wn_view *view = aimed_view(w, NULL);
    assert_ok(wn_cmd_cull(fixture_cmd(w->fixture), &view, 1, WN_PHASE_ALL));
    return outputs_read(w->fixture, view);
}

static void assert_buffer_holds(fixture *f, const wn_buffer *buffer, const void *data, size_t size)
{
    assert_int_equal(wn_buffer_span(buffer).size,
                     (size + 3) / 4 * 4); /* Shaders read whole words. */
    const wn_readback *copy = fixture_read_back(f, wn_buffer_span(buffer));
    fixture_finish(f);
    assert_memory_equal(wn_readback_data(copy), data, size);
}

static void the_geometry_is_uploaded_as_it_is(void **state)
{
    fixture *f = *state;
    const wn_loaded_asset *loaded = load(world_create(f), NULL);
    assert_buffer_holds(f, loaded->vertices, SAMPLE.vertices, sizeof SAMPLE.vertices);
    assert_buffer_holds(f, loaded->indices_16, SAMPLE.indices_16, sizeof SAMPLE.indices_16);
    assert_buffer_holds(f, loaded->indices_32, SAMPLE.indices_32, sizeof SAMPLE.indices_32);

    const wn_vertex_layout wanted = {
        .locations = {[WN_SEMANTIC_POSITION] = {VK_FORMAT_R32G32B32_SFLOAT, .offset = 4},
                      [WN_SEMANTIC_COLOUR] = {VK_FORMAT_R8G8B8A8_UNORM, .offset = 0},
                      [WN_SEMANTIC_CUSTOM] = {VK_FORMAT_R16G16_UNORM, .offset = 16}}};
    assert_memory_equal(loaded->layout.locations, wanted.locations, sizeof wanted.locations);
    assert_int_equal(loaded->layout.slots[0].stride, sizeof(sample_vertex));
}

static void instances_draw_their_parts_in_the_chosen_batches(void **state)
{
    world *w = world_create(*state);
    const wn_loaded_asset *loaded =
        load(w, &(wn_load_desc){.first_batch = 10, .batches = (uint32_t[]){3, 1}});
    const outputs o = cull(w);
    assert_int_equal(o.list_length, 2);
    assert_true(outputs_entry(&o, loaded->instances[0]).receives_shadows);
    assert_false(outputs_entry(&o, loaded->instances[1]).receives_shadows);

    assert_int_equal(o.command_count, 2);
    const command *glass = &o.commands[0];
    const command *square = &o.commands[1];
    assert_true(glass->batch == 11 && glass->count == 3 && glass->base_vertex == 4);
    assert_true(glass->indices.buffer == wn_buffer_span(loaded->indices_32).buffer &&
                glass->indices.type == VK_INDEX_TYPE_UINT32);
    assert_true(square->batch == 13 && square->count == 6 && square->base_vertex == 0);
    assert_true(square->indices.buffer == wn_buffer_span(loaded->indices_16).buffer &&
                square->indices.type == VK_INDEX_TYPE_UINT16);
}

static void the_host_can_place_the_meshes_itself(void **state)
{
    world *w = world_create(*state);
    const wn_loaded_asset *loaded = load(w, &(wn_load_desc){.meshes_only = true});
    assert_int_equal(loaded->instance_count, 0);
    wn_instance_desc far_off = {.transform = SAMPLE.instances[0].transform,
                                .mesh = loaded->meshes[0]};
    far_off.transform.rows[2][3] = -1000;
    assert_ok(wn_scene_add_instances(w->scene, &far_off, 1, NULL));

    const outputs o = cull(w);
    assert_int_equal(o.command_count, 1);
    assert_int_equal(o.commands[0].first, SAMPLE.parts[1].first_index); /* The coarse LOD. */
}

static void blended_parts_wait_for_the_late_phase_on_request(void **state)
{
    for (int asked = 0; asked < 2; asked++) {
        world *w = world_create(*state);
        load(w, &(wn_load_desc){.blended_no_depth_write = asked});
        wn_view *view = aimed_view(w, &(wn_view_desc){.occlusion = true});
        assert_ok(wn_cmd_cull(fixture_cmd(w->fixture), &view, 1, WN_PHASE_EARLY));
        uint32_t early[2];
        wn_view_ranges(view, 0, WN_PHASE_EARLY, &early[0]);
        wn_view_ranges(view, 1, WN_PHASE_EARLY, &early[1]);
        assert_int_equal(early[0], 1);
        assert_int_equal(early[1], !asked);
    }
}

static void blended_parts_share_an_index_buffer_and_so_an_order(void **state)
{
    world *w = world_create(*state);
    sample all_glass = SAMPLE;
    all_glass.materials[0].alpha_mode = WN_ALPHA_BLEND;
    wn_loaded_asset *loaded = NULL;
    assert_ok(try_load(w, &all_glass, &(wn_load_desc){.batches = (uint32_t[]){0, 0}}, &loaded));
    const uint32_t indices[] = {0, 1, 2, 0, 1, 2, 2, 3, 0, 0, 1, 3};
    assert_buffer_holds(w->fixture, loaded->indices_32, indices, sizeof indices);

    const wn_order order = WN_ORDER_BACK_TO_FRONT;
    wn_view *view = aimed_view(w, &(wn_view_desc){.batch_orders = &order, .batch_order_count = 1});
    assert_ok(wn_cmd_cull(fixture_cmd(w->fixture), &view, 1, WN_PHASE_ALL));
    uint32_t ranges;
    assert_int_equal(wn_view_ranges(view, 0, WN_PHASE_ALL, &ranges)->indices.type,
                     VK_INDEX_TYPE_UINT32);
    assert_int_equal(ranges, 1);
    const outputs o = outputs_read(w->fixture, view);
    assert_int_equal(o.command_count, 2);
    assert_true(o.commands[0].first == 3 && o.commands[0].count == 6 && o.commands[1].first == 0);
}

/* Ids are handed out in order, so the first ones show that the scene held nothing. */
static void assert_first_in_scene(world *w, const wn_loaded_asset *loaded)
{
    assert_int_equal((uint32_t)loaded->meshes[0], 1);
    assert_int_equal(wn_instance_index(loaded->instances[0]), 0);
    const outputs o = cull(w);
    assert_int_equal(o.stats.instances, LENGTH(SAMPLE.instances));
    assert_int_equal(o.stats.vertices, 9);
}

static void a_refused_load_adds_nothing(void **state)
{
    fixture *f = *state;
    world *w = world_create(f);
    wn_loaded_asset *loaded = NULL;
    const wn_load_desc wrapping = {.first_batch = 1, .batches = (uint32_t[]){0, UINT32_MAX}};
    assert_refused(f, try_load(w, &SAMPLE, &wrapping, &loaded), WN_ERROR_LIMIT, "WN_MAX_BATCHES");
    sample huge = SAMPLE;
    huge.instances[2].transform.rows[0][0] = WN_MAX_COORDINATE;
    assert_invalid(f, try_load(w, &huge, NULL, &loaded), "instances[2].transform");
    assert_invalid(f, wn_cmd_load_asset(fixture_cmd(f), w->scene, NULL, NULL, &loaded), "asset");
    assert_null(loaded);
    assert_first_in_scene(w, load(w, NULL));
}

static void running_out_of_memory_at_any_point_adds_nothing(void **state)
{
    fixture *f = *state;
    allocation_counts *kinds[] = {&f->memory.cpu, &f->memory.gpu};
    for (uint32_t kind = 0; kind < LENGTH(kinds); kind++) {
        unsigned refusals = 0;
        for (wn_result result = WN_NOT_READY; result != WN_OK;) {
            world *w = world_create(f);
            fixture_cmd(f);
            kinds[kind]->refused_request = kinds[kind]->requests + refusals + 1;
            wn_loaded_asset *loaded = NULL;
            result = try_load(w, &SAMPLE, NULL, &loaded);
            kinds[kind]->refused_request = 0;
            if (result != WN_OK) {
                assert_true(log_claim(&f->log, "memory"));
                refusals++;
            }
            assert_first_in_scene(w, loaded ? loaded : load(w, NULL));
            fixture_release(f);
        }
        assert_true(refusals >= 3);
    }
}

static void unloading_takes_all_away_and_frees_its_room(void **state)
{
    enum { ROUNDS = 200 };
    fixture *f = *state;
    world *w = world_create_with(f, &(wn_scene_desc){.least_expanded_triangles = 1});
    wn_view *view = aimed_view(w, NULL);
    wn_asset *asset = sample_asset(&SAMPLE);
    VkDeviceSize bytes = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        wn_loaded_asset *loaded = NULL;
        assert_ok(wn_cmd_load_asset(fixture_cmd(f), w->scene, asset, NULL, &loaded));
        const wn_instance_desc borrowing = {at(0, 0, -10), .mesh = loaded->meshes[0]};
        wn_instance_id borrower;
        assert_ok(wn_scene_add_instances(w->scene, &borrowing, 1, &borrower));
        assert_ok(wn_scene_remove_instances(w->scene, loaded->instances, 1));
        assert_refused(f, wn_scene_unload_asset(w->scene, loaded), WN_ERROR_INVALID_OPERATION,
                       "instances");
        world_update(w);

        assert_ok(wn_scene_remove_instances(w->scene, &borrower, 1));
        assert_ok(wn_scene_unload_asset(w->scene, loaded));
        assert_refused(f, wn_scene_add_instances(w->scene, &borrowing, 1, NULL), WN_ERROR_STALE_ID,
                       "mesh");
        world_update(w);
        fixture_finish(f);
        bytes = round == ROUNDS / 4 ? wn_context_buffer_bytes(f->context) : bytes;
    }
    wn_asset_destroy(asset);
    assert_true(wn_context_buffer_bytes(f->context) <= bytes);
    assert_ok(wn_cmd_cull(fixture_cmd(f), &view, 1, WN_PHASE_ALL));
    assert_int_equal(outputs_read(f, view).stats.instances, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(the_geometry_is_uploaded_as_it_is),
        fixture_test(instances_draw_their_parts_in_the_chosen_batches),
        fixture_test(the_host_can_place_the_meshes_itself),
        fixture_test(blended_parts_wait_for_the_late_phase_on_request),
        fixture_test(blended_parts_share_an_index_buffer_and_so_an_order),
        fixture_test(a_refused_load_adds_nothing),
        fixture_test(running_out_of_memory_at_any_point_adds_nothing),
        fixture_test(unloading_takes_all_away_and_frees_its_room),
    };
    return run_fixture_tests(tests);
}
