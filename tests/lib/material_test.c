/* Materials: their render state, their textures and their cache. */
#include "support/easel.h"

#include <math.h>
#include <pthread.h>

static const uint32_t texel_code[] =
#include "texel.frag.inc"
    ;
static const uint32_t largest_block_code[] =
#include "largest_block.vert.inc"
    ;

static void cover(const easel *e, const wn_material *material, uint32_t ink, float depth)
{
    const Sketch sketch = {.ink = ink, .depth = depth};
    const wn_procedural draw = {material, .properties = easel_properties(e, sketch)};
    assert_ok(wn_draw_procedural(e->pass, &draw, 3, 1));
}

static const wn_material *front(const easel *e, wn_material_desc desc)
{
    return easel_material(e, FIGURE_FRONT, desc);
}

/* Whether `upper` shows when it is drawn after `lower`, which is at depth 0.5. */
static bool shows_over(easel *e, const wn_material *lower, const wn_material *upper, float depth)
{
    easel_begin(e, IN_PLACE);
    cover(e, lower, 1, 0.5F);
    cover(e, upper, 2, depth);
    return ink_of(easel_end(e)[9][9]) == 2;
}

static void depth_tests_go_by_distance_in_either_z(void **state)
{
    enum { NEARER = 1, EQUAL = 2, FARTHER = 4 };
    static const uint32_t passes[] = {
        NEARER | EQUAL, NEARER,          EQUAL, NEARER | FARTHER,
        FARTHER,        FARTHER | EQUAL, 0,     NEARER | EQUAL | FARTHER};
    easel *e = easel_create(*state);
    const wn_material *plain = front(e, (wn_material_desc){0});
    for (wn_depth_test test = 0; test <= WN_DEPTH_ALWAYS; test++) {
        const wn_material *tested = front(e, (wn_material_desc){.depth_test = test});
        for (uint32_t i = 0; i < 6; i++) {
            const bool reversed = i >= 3;
            const float depth = 0.25F * (float)(i % 3 + 1);
            e->clear.depth = reversed ? 0 : 1;
            assert_int_equal(shows_over(e, plain, tested, reversed ? 1 - depth : depth),
                             passes[test] >> i % 3 & 1U);
        }
    }
}

static void depth_writes_and_bias(void **state)
{
    easel *e = easel_create(*state);
    const wn_material *plain = front(e, (wn_material_desc){0});
    const wn_material_desc writers[] = {
        {.depth_write = WN_DEPTH_WRITE_OFF},
        {.blend = WN_BLEND_ALPHA},
        {.blend = WN_BLEND_ALPHA, .depth_write = WN_DEPTH_WRITE_ON}};
    for (uint32_t i = 0; i < LENGTH(writers); i++) {
        assert_int_equal(shows_over(e, front(e, writers[i]), plain, 0.75F), i < 2);
    }

    wn_material_desc depth_only = easel_shaded((wn_material_desc){0}, &(uint32_t){FIGURE_FRONT});
    depth_only.fragment = (wn_spirv){0};
    assert_false(shows_over(e, easel_own_material(e, depth_only), plain, 0.75F));
    assert_int_equal(covered(easel_picture(e)), 0);

    const wn_material *pushed = front(e, (wn_material_desc){.depth_bias = 16});
    for (int reversed = 0; reversed < 2; reversed++) {
        e->clear.depth = reversed ? 0 : 1;
        assert_false(shows_over(e, plain, pushed, 0.5F));
        assert_true(shows_over(e, pushed, plain, 0.5F));
    }
}

static void depth_is_clamped_on_any_device(void **state)
{
    fixture *fixtures[] = {*state, fixture_without(*state, WN_FEATURE_DEPTH_CLAMP)};
    for (uint32_t i = 0; i < 2 * LENGTH(fixtures); i++) {
        easel *e = easel_create(fixtures[i / 2]);
        wn_procedural draw = {front(e, (wn_material_desc){.depth_clamp = i % 2}),
                              .properties = easel_properties(e, (Sketch){.depth = -3})};
        if (i % 2) {
            draw.visibility.bounds = (wn_box){{-1, -1, -3}, {1, 1, -3}};
        }
        e->camera = easel_camera(e, true, easel_lens());
        assert_ok(wn_draw_procedural(easel_begin(e, IN_PLACE), &draw, 3, 1));
        assert_int_equal(covered(easel_end(e)), i % 2 * EASEL_SIZE * EASEL_SIZE);
    }
}

static void culling_follows_winding_and_facing(void **state)
{
    easel *e = easel_create(*state);
    for (uint32_t i = 0; i < 6; i++) {
        const wn_material_desc desc = {.cull = i % 3, .clockwise = i >= 3};
        const wn_material *material = front(e, desc);
        for (wn_facing facing = 0; facing < WN_FACING_COUNT; facing++) {
            wn_pass *pass = easel_begin(e, QUEUED);
            wn_set_material(pass, material, NULL);
            wn_set_topology(pass, WN_TRIANGLES);
            wn_set_facing(pass, facing);
            wn_draw(pass, 3, 1, 0, 0);
            const bool is_front = desc.clockwise == (facing == WN_FACING_MIRRORED);
            assert_int_equal(covered(easel_end(e)) > 0,
                             desc.cull == WN_CULL_NONE || facing >= WN_FACING_BOTH ||
                                 is_front == (desc.cull == WN_CULL_BACK));
        }
    }
}

static void blends_mix_as_named(void **state)
{
    const VkPipelineColorBlendAttachmentState subtract = {
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorBlendOp = VK_BLEND_OP_REVERSE_SUBTRACT,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
    /* 40 over 200, at an alpha of 129. */
    const uint32_t reds[] = {40, 119, 139, 240, 31, 160};
    easel *e = easel_create(*state);
    e->clear.colour[0] = 200.0F / 255;
    for (uint32_t i = 0; i < LENGTH(reds); i++) {
        const wn_material_desc desc = {.blend = i % 5, .custom_blend = i == 5 ? &subtract : NULL};
        easel_begin(e, IN_PLACE);
        cover(e, front(e, desc), 40, 0);
        assert_in_range(ink_of(easel_end(e)[9][9]), reds[i] - 1, reds[i] + 1);
    }
}

/* One whose every texel has this red. */
static wn_texture plain_texture(fixture *f, uint32_t red)
{
    easel *e = easel_create(f);
    e->clear.colour[0] = (float)red / 255;
    easel_begin(e, IN_PLACE);
    easel_end(e);
    return (wn_texture){.view = wn_target_get_handles(e->target)->colour.view};
}

static void each_draw_has_its_own_textures(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    const wn_texture textures[] = {plain_texture(f, 10), plain_texture(f, 20)};
    wn_properties *base = easel_properties(e, (Sketch){0});
    wn_properties *own = easel_properties(e, (Sketch){.row = 1});
    const wn_material_desc desc = {.fragment = WN_SPIRV(texel_code), .properties = base};
    wn_procedural draw = {easel_material(e, FIGURE_DOTS, desc), .topology = WN_POINTS};
    wn_pass *pass = easel_begin(e, QUEUED);
    assert_refused(f, wn_draw_procedural(pass, &draw, 1, 1), WN_ERROR_INVALID_OPERATION, "slot 2");

    assert_ok(wn_properties_set_texture(base, 2, &textures[0]));
    assert_ok(wn_properties_set_texture(own, 2, &textures[1]));
    assert_ok(wn_draw_procedural(pass, &draw, 1, 1));
    draw.properties = own;
    assert_ok(wn_draw_procedural(pass, &draw, 1, 1));
    picture p = easel_end(e);
    assert_int_equal(p[0][0], 10);
    assert_int_equal(p[1][0], 20);
}

static void a_pipeline_is_built_once_for_each_variant(void **state)
{
    easel *first = easel_create(*state);
    easel *second = easel_create(*state);
    second->dots = first->dots;
    for (uint32_t i = 0; i < 4; i++) {
        easel *e = i % 2 ? second : first;
        wn_pass *pass = easel_begin(e, i / 2);
        for (wn_topology topology = 0; topology < WN_TOPOLOGY_COUNT; topology++) {
            wn_set_topology(pass, topology);
            wn_draw(pass, 4, 1, 0, 0);
        }
        wn_set_facing(pass, WN_FACING_MIRRORED);
        wn_draw(pass, 4, 1, 0, 0);
        assert_true(covered(easel_end(e)) >= 4);
        assert_int_equal(wn_material_pipeline_count(e->dots), 7); /* Quads and loops share. */
    }
}

typedef struct worker {
    const easel *easel;
    const wn_queue *queue;
    VkCommandPool pool;
    VkCommandBuffer cmd;
    wn_result result;
} worker;

static void *work(void *user)
{
    worker *w = user;
    const easel *e = w->easel;
    wn_pass *pass = NULL;
    wn_cmd_begin_target(w->cmd, e->target, &e->clear);
    wn_begin_pass(w->cmd, e->fixture->context, &(wn_pass_desc){.target = e->target}, &pass);
    wn_draw_queue(pass, w->queue);
    w->result = wn_end_pass(pass);
    wn_cmd_end_target(w->cmd, e->target);
    return NULL;
}

static void threads_share_a_material_and_a_queue(void **state)
{
    fixture *f = *state;
    VkDevice device = f->handles->device;
    easel *shared = easel_create(f);
    wn_draw(easel_begin(shared, QUEUED), 5, 1, 0, 0);
    assert_ok(wn_cmd_prepare_queue(f->cmd, shared->queue));

    worker workers[4];
    pthread_t threads[LENGTH(workers)];
    for (worker *w = workers; w < workers + LENGTH(workers); w++) {
        *w = (worker){.easel = easel_create(f), .queue = shared->queue};
        const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                              .queueFamilyIndex = f->handles->queue_family};
        assert_int_equal(vkCreateCommandPool(device, &pool, NULL, &w->pool), VK_SUCCESS);
        const VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandPool = w->pool, .commandBufferCount = 1};
        assert_int_equal(vkAllocateCommandBuffers(device, &one, &w->cmd), VK_SUCCESS);
        vkBeginCommandBuffer(w->cmd, &(VkCommandBufferBeginInfo){
                                         .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
    }
    for (uint32_t i = 0; i < LENGTH(workers); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    fixture_submit(f);
    for (uint32_t i = 0; i < LENGTH(workers); i++) {
        pthread_join(threads[i], NULL);
        vkEndCommandBuffer(workers[i].cmd);
        const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                     .pCommandBuffers = &workers[i].cmd};
        assert_int_equal(vkQueueSubmit(f->handles->queue, 1, &submit, VK_NULL_HANDLE), VK_SUCCESS);
    }
    for (uint32_t i = 0; i < LENGTH(workers); i++) {
        assert_ok(workers[i].result);
        assert_int_equal(covered(easel_picture(workers[i].easel)), 5);
        vkDestroyCommandPool(device, workers[i].pool, NULL);
    }
    assert_int_equal(wn_material_pipeline_count(shared->dots), 1);
}

#define assert_spoiled(change, result, words)                                                      \
    (desc = sound, (change),                                                                       \
     assert_refused(f, wn_material_create(f->context, &desc, &material), result, words))

static void bad_materials_are_not_created(void **state)
{
    const wn_result bad = WN_ERROR_INVALID_ARGUMENT;
    fixture *f = *state;
    const wn_material_desc sound = easel_shaded((wn_material_desc){0}, &(uint32_t){0});
    wn_material_desc desc;
    wn_material *material = NULL;
    assert_spoiled(desc.vertex.words = NULL, bad, "vertex shader");
    assert_spoiled(desc.vertex = sound.fragment, bad, "desc->vertex");
    assert_spoiled(desc.fragment.size = 6, bad, "desc->fragment");
    assert_spoiled(desc.constants = NULL, bad, "constants");
    assert_spoiled(desc.constant_count = WN_MAX_CONSTANTS + 1, WN_ERROR_LIMIT, "constant_count");
    assert_spoiled(desc.depth_bias = NAN, bad, "depth_bias");
    assert_spoiled(desc.cull = 3, WN_ERROR_INVALID_ENUM, "cull");
    assert_spoiled(desc.depth_test = 8, WN_ERROR_INVALID_ENUM, "depth_test");
    assert_spoiled(desc.depth_write = 3, WN_ERROR_INVALID_ENUM, "depth_write");
    assert_spoiled(desc.blend = 5, WN_ERROR_INVALID_ENUM, "blend");
    assert_null(material);
}

static void with_no_block_every_property_is_zero(void **state)
{
    easel *e = easel_create(*state);
    e->dots = easel_material(e, 0, (wn_material_desc){.vertex = WN_SPIRV(largest_block_code)});
    assert_ok(wn_draw(easel_begin(e, IN_PLACE), 1, 1, 0, 0));
    assert_int_equal(easel_end(e)[EASEL_SIZE / 2][EASEL_SIZE / 2], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(depth_tests_go_by_distance_in_either_z),
        fixture_test(depth_writes_and_bias),
        fixture_test(depth_is_clamped_on_any_device),
        fixture_test(culling_follows_winding_and_facing),
        fixture_test(blends_mix_as_named),
        fixture_test(each_draw_has_its_own_textures),
        fixture_test(a_pipeline_is_built_once_for_each_variant),
        fixture_test(threads_share_a_material_and_a_queue),
        fixture_test(bad_materials_are_not_created),
        fixture_test(with_no_block_every_property_is_zero),
    };
    return run_fixture_tests(tests);
}
