/* Meshes that come and go: what that costs, and that a view ends up as good as a new one. */
#include "support/scatter.h"
#include "support/viewer.h"

#include "cull/view.h"

#include <stdlib.h>
#include <string.h>

enum { SORTED_BATCH = 2, BATCHES, MOST_PARTS = 3, INDEX_BUFFERS = 12 };

static const wn_order orders[] = {[SORTED_BATCH] = WN_ORDER_BACK_TO_FRONT};
static const wn_view_desc FINE_AND_SORTED = {
    .grain = WN_GRAIN_MESHLETS, .batch_orders = orders, .batch_order_count = LENGTH(orders)};

typedef struct stream {
    world *world;
    rng rng;
    VkBuffer index_buffers[INDEX_BUFFERS];
    uint32_t parts_made;
} stream;

static stream stream_create(fixture *f, uint64_t seed)
{
    f->scene_options = (wn_scene_desc){.least_expanded_triangles = 1, .expected_instances = 4096};
    stream s = {.world = world_create(f), .rng = {seed}};
    for (uint32_t i = 0; i < INDEX_BUFFERS; i++) {
        s.index_buffers[i] = wn_buffer_span(fixture_buffer(f, WN_BUFFER_INDEX, NULL, 64)).buffer;
    }
    return s;
}

/* Its parts are numbered by their base vertex. Those of batch 1 have a meshlet. */
static wn_mesh_id add_mesh(stream *s, uint32_t lod_count, uint32_t index_buffer)
{
    static const wn_meshlet never_culled = {
        .triangle_count = 1, .vertex_count = 3, .radius = 1000, .cone_cutoff = 1};
    static const wn_part_detail detail = {&never_culled, 1, .double_sided = true};
    wn_part parts[WN_MAX_LODS][MOST_PARTS];
    wn_lod lods[WN_MAX_LODS];
    for (uint32_t l = 0; l < lod_count; l++) {
        lods[l] = (wn_lod){0.02F * (float)l, parts[l],
                           .part_count = 1 + random_below(&s->rng, MOST_PARTS)};
        for (uint32_t p = 0; p < lods[l].part_count; p++) {
            const uint32_t batch = random_below(&s->rng, BATCHES);
            parts[l][p] = (wn_part){.batch = batch,
                                    .indices = {.buffer = s->index_buffers[index_buffer]},
                                    .count = 3,
                                    .base_vertex = (int32_t)s->parts_made++,
                                    .detail = batch == 1 ? &detail : NULL};
        }
    }
    return world_add_ball_with(s->world, 1, lods, lod_count);
}

static wn_instance_id place(stream *s, wn_mesh_id mesh, bool mirrored)
{
    wn_transform transform = at(0, 0, -random_between(&s->rng, 3, 25));
    transform.rows[0][0] = mirrored ? -1 : 1;
    return world_place(s->world, mesh, transform);
}

static wn_mesh_id any_mesh(stream *s)
{
    return s->world->meshes[random_below(&s->rng, s->world->mesh_count)]->id;
}

/* ---- Cost ---- */

static PFN_vkCmdCopyBuffer real_copy;
static VkDeviceSize bytes_copied;

static VKAPI_ATTR void VKAPI_CALL counted_copy(VkCommandBuffer cmd, VkBuffer from, VkBuffer to,
                                               uint32_t count, const VkBufferCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        bytes_copied += regions[i].size;
    }
    real_copy(cmd, from, to, count, regions);
}

static void stop_counting(void *context)
{
    ((wn_context *)context)->vk.CmdCopyBuffer = real_copy;
}

/* The first frames give the buffers room to spare, and every frame in flight its own. */
static void a_mesh_costs_the_same_among_thousands(void **state)
{
    enum { MESHES = 2000, WARMING = 8, FRAMES = 16, MOST_BYTES = 64 << 10 };
    fixture *f = *state;
    stream s = stream_create(f, 1);
    for (uint32_t i = 0; i < MESHES; i++) {
        place(&s, add_mesh(&s, WN_MAX_LODS, 0), false);
    }
    viewer *v = viewer_create(s.world, &FINE_AND_SORTED);
    viewer_aim(v, make_camera((camera_desc){.forward = {0, 0, 1}}));
    real_copy = f->context->vk.CmdCopyBuffer;
    f->context->vk.CmdCopyBuffer = counted_copy;
    fixture_defer(f, stop_counting, f->context);

    wn_mesh_id asset = add_mesh(&s, WN_MAX_LODS, 1);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        const unsigned allocations = f->memory.gpu.requests;
        bytes_copied = 0;
        world_remove_mesh_and_instances(s.world, asset);
        world_remove_mesh_and_instances(s.world, any_mesh(&s));
        place(&s, add_mesh(&s, WN_MAX_LODS, 0), false);
        place(&s, any_mesh(&s), false); /* So a sorted batch needs more room. */
        asset = add_mesh(&s, WN_MAX_LODS, 1 + frame % 2);
        viewer_record(v);
        fixture_finish(f);
        if (frame >= WARMING) {
            assert_in_range(bytes_copied, 1, MOST_BYTES);
            assert_int_equal(f->memory.gpu.requests, allocations);
        }
    }
}

/* One pass needs wide tallies, and two need a second array. */
static void buckets_that_hover_at_a_second_pass_allocate_nothing(void **state)
{
    enum { WARMING = 2, FRAMES = 4 };
    fixture *f = *state;
    stream s = stream_create(f, 6);
    for (uint32_t buckets = WN_MAX_LODS; wn_plan_short_sort(f->context, buckets).passes == 1;
         buckets += WN_MAX_LODS) {
        place(&s, add_mesh(&s, WN_MAX_LODS, 0), false);
    }
    viewer *v = viewer_create(s.world, NULL);
    wn_mesh_id last = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        const wn_buffer *before = v->view->sorter.buffer;
        if (frame % 2 == 0) {
            place(&s, last = add_mesh(&s, 1, 0), false);
        } else {
            world_remove_mesh_and_instances(s.world, last);
        }
        assert_int_equal(viewer_cull(v, default_camera()).list_length, s.world->live_count);
        assert_int_equal(
            wn_plan_short_sort(f->context, s.world->scene->published.bucket_count).passes,
            2 - frame % 2);
        assert_true(frame < WARMING || v->view->sorter.buffer == before);
    }
}

/* ---- A view that has followed, against a new one ---- */

static void assert_parts_in_order(const outputs *o)
{
    for (const command *a = o->commands; a < o->commands + o->command_count; a++) {
        for (const command *b = a + 1; b < o->commands + o->command_count; b++) {
            if (a->batch == b->batch && a->first_instance == b->first_instance &&
                a->grain == b->grain && a->batch != SORTED_BATCH) {
                assert_true(a->base_vertex < b->base_vertex);
            }
        }
    }
}

static int by_index_buffer(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(VkBuffer));
}

/* As many, with the same index buffers and as much room for whole draws. */
static void assert_same_ranges(fixture *f, wn_view *const views[2], uint32_t batch)
{
    uint32_t counts[2];
    VkBuffer *buffers[2];
    uint64_t room[2] = {0};
    for (int v = 0; v < 2; v++) {
        const wn_range *ranges = wn_view_ranges(views[v], batch, WN_PHASE_ALL, &counts[v]);
        buffers[v] = fixture_allocate(f, counts[v] + 1, sizeof(VkBuffer));
        for (uint32_t i = 0; i < counts[v]; i++) {
            buffers[v][i] = ranges[i].indices.buffer;
            room[v] += ranges[i].grain == WN_GRAIN_INSTANCES ? ranges[i].max_count : 0;
        }
        qsort((void *)buffers[v], counts[v], sizeof(VkBuffer), by_index_buffer);
    }
    assert_int_equal(counts[0], counts[1]);
    assert_memory_equal(buffers[0], buffers[1], counts[0] * sizeof(VkBuffer));
    assert_int_equal(room[0], room[1]);
}

static outputs sorted_copy(fixture *f, outputs o)
{
    if (o.command_count == 0) {
        return o;
    }
    o.commands = fixture_copy(f, o.commands, o.command_count, sizeof *o.commands);
    for (command *c = o.commands; c < o.commands + o.command_count; c++) {
        c->first_instance = c->batch == SORTED_BATCH ? 0 : c->first_instance; /* Its own list. */
    }
    qsort(o.commands, o.command_count, sizeof *o.commands, compare_commands);
    return o;
}

static outputs assert_as_good_as_new(viewer *old)
{
    fixture *f = old->world->fixture;
    viewer *fresh = viewer_create(old->world, &FINE_AND_SORTED);
    viewer_record(old);
    viewer_record(fresh);
    const pending_outputs *pending = outputs_request(f, fresh->view);
    const outputs found = outputs_read(f, old->view);
    const outputs expected = outputs_collect(pending);
    const outputs sorted[] = {sorted_copy(f, found), sorted_copy(f, expected)};
    assert_true(outputs_equal(&sorted[0], &sorted[1]));
    assert_int_equal(found.stats.vertices, expected.stats.vertices);
    assert_int_equal(found.stats.commands, found.command_count);
    assert_parts_in_order(&found);
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        assert_same_ranges(f, (wn_view *[]){old->view, fresh->view}, batch);
    }
    return found;
}

/* Most meshes share an index buffer, so its draws take several ranges. */
static void change_to(stream *s, uint32_t meshes)
{
    world *w = s->world;
    for (uint32_t i = 0; w->mesh_count > meshes || (i < 4 && w->mesh_count > 0); i++) {
        world_remove_mesh_and_instances(w, any_mesh(s));
    }
    while (w->mesh_count < meshes) {
        const uint32_t buffer = one_in(&s->rng, 20) ? random_below(&s->rng, INDEX_BUFFERS) : 0;
        place(s, add_mesh(s, 1 + random_below(&s->rng, WN_MAX_LODS), buffer), false);
    }
    if (meshes > 0) {
        const wn_instance_id id = place(s, any_mesh(s), one_in(&s->rng, 2));
        world_swap_batch(w, &id, random_below(&s->rng, BATCHES), 1);
    }
}

static void views_follow_a_scene_that_grows_and_shrinks(void **state)
{
    static const uint32_t sizes[] = {30, 400, 400, 390, 430, 300, 120, 120, 10, 0, 60};
    stream s = stream_create(*state, 2);
    viewer *audited = viewer_create(s.world, NULL);
    viewer *prompt = viewer_create(s.world, &FINE_AND_SORTED);
    viewer *seldom = viewer_create(s.world, &FINE_AND_SORTED);
    for (uint32_t i = 0; i < LENGTH(sizes); i++) {
        change_to(&s, sizes[i]);
        assert_true(viewer_cull(audited, default_camera()).list_length >= sizes[i]);
        assert_as_good_as_new(prompt);
        if (i % 3 == 1) {
            assert_as_good_as_new(seldom);
        }
    }
}

static void buckets_stay_near_what_is_live(void **state)
{
    enum { MESHES = 200, LEFT = 32 };
    stream s = stream_create(*state, 3);
    const wn_published *published = &s.world->scene->published;
    for (uint32_t frame = 0; frame < 2 * MESHES - LEFT; frame++) {
        if (frame < MESHES) {
            add_mesh(&s, WN_MAX_LODS, 0);
        } else {
            world_remove_mesh(s.world, s.world->meshes[0]->id);
        }
        world_update(s.world);
        const uint32_t live = s.world->mesh_count * WN_MAX_LODS;
        assert_in_range(published->bucket_count, live, frame < MESHES ? live : live + live / 2);
    }
    const wn_context *context = s.world->fixture->context;
    assert_int_equal(wn_plan_short_sort(context, published->bucket_count).passes,
                     wn_plan_short_sort(context, LEFT * WN_MAX_LODS).passes);
}

/* ---- Failure ---- */

/* What happens to a scene before a view's first cull, and before its second. */
typedef void story(stream *s, bool is_second);

static void meshes_come_and_go(stream *s, bool is_second)
{
    change_to(s, is_second ? 20 : 10);
}

static wn_mesh_id add_pane(stream *s, uint32_t index_buffer)
{
    const wn_part part = {
        .batch = SORTED_BATCH, .indices = {.buffer = s->index_buffers[index_buffer]}, .count = 3};
    const wn_mesh_id mesh =
        world_add_ball_with(s->world, 1, &(wn_lod){.parts = &part, .part_count = 1}, 1);
    place(s, mesh, false);
    return mesh;
}

/* The new range has the first part, so it is placed before an old one leaves a gap for it. */
static void a_range_comes_as_another_moves(stream *s, bool is_second)
{
    const wn_mesh_id first = add_pane(s, 0);
    add_pane(s, 1);
    if (!is_second) {
        add_pane(s, 2);
        for (uint32_t i = 0; i < 16; i++) {
            world_add_ball(s->world, 1); /* Or the new meshes would have all numbered anew. */
        }
        world_remove_mesh_and_instances(s->world, first);
    }
}

/* Gives false once there is no nth request to refuse. */
static bool change_with_refusal(fixture *f, story *change, unsigned nth, outputs *found)
{
    allocation_counts *counts = &f->memory.cpu;
    stream s = stream_create(f, 4);
    viewer *v = viewer_create(s.world, &FINE_AND_SORTED);
    change(&s, false);
    viewer_record(v);
    change(&s, true);
    uint32_t count;
    const wn_range *ranges = wn_view_ranges(v->view, 0, WN_PHASE_ALL, &count);

    counts->refused_request = nth > 0 ? counts->requests + nth : 0;
    wn_result result = wn_cmd_update_scene(f->cmd, s.world->scene);
    result = result == WN_OK ? wn_cmd_cull(f->cmd, &v->view, 1, WN_PHASE_ALL) : result;
    counts->refused_request = 0;
    if (result != WN_OK) {
        assert_refused(f, result, result, "memory");
        assert_ptr_equal(wn_view_ranges(v->view, 0, WN_PHASE_ALL, &count), ranges);
    }
    viewer_record(v);
    *found = outputs_read(f, v->view);
    for (command *c = found->commands; c < found->commands + found->command_count; c++) {
        c->indices.buffer = VK_NULL_HANDLE; /* Each stream has its own. */
    }
    return result != WN_OK;
}

/* Returns how many requests the change makes. */
static unsigned refuse_each_in_turn(fixture *f, story *change)
{
    outputs expected;
    change_with_refusal(f, change, 0, &expected);
    unsigned nth = 1;
    for (outputs found; change_with_refusal(f, change, nth, &found); nth++) {
        assert_true(outputs_equal(&found, &expected));
    }
    return nth - 1;
}

static void a_change_that_fails_gives_the_same_bytes_when_tried_again(void **state)
{
    assert_true(refuse_each_in_turn(*state, meshes_come_and_go) >= 10);
}

static void a_cull_that_fails_moves_no_range(void **state)
{
    assert_true(refuse_each_in_turn(*state, a_range_comes_as_another_moves) >= 5);
}

/* The last update closes the gaps. It also outgrows the instances' arrays, which can be refused. */
static uint32_t debt_after_closing_gaps(fixture *f, bool is_refused)
{
    enum { MESHES = 64, AT_A_TIME = 7, UPDATES = 4, INSTANCES = 5000 };
    stream s = stream_create(f, 5);
    wn_scene *scene = s.world->scene;
    for (uint32_t i = 0; i < MESHES; i++) {
        add_mesh(&s, WN_MAX_LODS, 0);
    }
    for (uint32_t i = 0; i < UPDATES * AT_A_TIME; i++) {
        if (i % AT_A_TIME == 0) {
            world_update(s.world);
        }
        world_remove_mesh(s.world, s.world->meshes[0]->id);
    }
    for (uint32_t i = 0; i < INSTANCES; i++) {
        place(&s, any_mesh(&s), false);
    }
    if (is_refused) {
        f->memory.gpu.refused_request = f->memory.gpu.requests + 1;
        assert_refused(f, wn_cmd_update_scene(f->cmd, scene), WN_ERROR_OUT_OF_GPU_MEMORY, "memory");
    }
    world_update(s.world);
    assert_int_equal(scene->published.bucket_count, s.world->mesh_count * WN_MAX_LODS);
    return scene->bucket_debt;
}

static void an_update_that_fails_brings_no_renumbering_forward(void **state)
{
    const uint32_t expected = debt_after_closing_gaps(*state, false);
    assert_true(expected > 0);
    assert_int_equal(debt_after_closing_gaps(*state, true), expected);
}

/* Any argument chooses the longer tests. */
int main(int argc, char **argv)
{
    (void)argv;
    const struct CMUnitTest quick[] = {
        fixture_test(a_mesh_costs_the_same_among_thousands),
        fixture_test(buckets_that_hover_at_a_second_pass_allocate_nothing),
        fixture_test(a_cull_that_fails_moves_no_range),
        fixture_test(an_update_that_fails_brings_no_renumbering_forward),
    };
    const struct CMUnitTest longer[] = {
        fixture_test(views_follow_a_scene_that_grows_and_shrinks),
        fixture_test(buckets_stay_near_what_is_live),
        fixture_test(a_change_that_fails_gives_the_same_bytes_when_tried_again),
    };
    return argc > 1 ? run_fixture_tests(longer) : run_fixture_tests(quick);
}
