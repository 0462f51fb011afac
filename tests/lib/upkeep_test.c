/* Work that Winnow does on the side: the transfers before a cull, and reordering a scene. */
#include "support/random.h"
#include "support/viewer.h"

#include <string.h>

/* No validation layer follows device addresses, so a spy on the commands stands in for one. */
static struct {
    unsigned transfers, dispatches;
    unsigned unfenced; /* Dispatches that may have overlapped a transfer. */
    bool transfer_pending;
} seen;

static void note_transfer(void)
{
    seen.transfers++;
    seen.transfer_pending = true;
}

static VKAPI_ATTR void VKAPI_CALL spy_copy(VkCommandBuffer cmd, VkBuffer from, VkBuffer to,
                                           uint32_t count, const VkBufferCopy *regions)
{
    note_transfer();
    vkCmdCopyBuffer(cmd, from, to, count, regions);
}

static VKAPI_ATTR void VKAPI_CALL spy_fill(VkCommandBuffer cmd, VkBuffer buffer,
                                           VkDeviceSize offset, VkDeviceSize size, uint32_t word)
{
    note_transfer();
    vkCmdFillBuffer(cmd, buffer, offset, size, word);
}

static VKAPI_ATTR void VKAPI_CALL spy_update(VkCommandBuffer cmd, VkBuffer buffer,
                                             VkDeviceSize offset, VkDeviceSize size,
                                             const void *data)
{
    note_transfer();
    vkCmdUpdateBuffer(cmd, buffer, offset, size, data);
}

static VKAPI_ATTR void VKAPI_CALL spy_dispatch(VkCommandBuffer cmd, uint32_t x, uint32_t y,
                                               uint32_t z)
{
    seen.dispatches++;
    seen.unfenced += seen.transfer_pending;
    vkCmdDispatch(cmd, x, y, z);
}

static VKAPI_ATTR void VKAPI_CALL spy_barrier(
    VkCommandBuffer cmd, VkPipelineStageFlags from, VkPipelineStageFlags to,
    VkDependencyFlags flags, uint32_t count, const VkMemoryBarrier *barriers, uint32_t buffer_count,
    const VkBufferMemoryBarrier *buffers, uint32_t image_count, const VkImageMemoryBarrier *images)
{
    const VkPipelineStageFlags any = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    if (from & (any | VK_PIPELINE_STAGE_TRANSFER_BIT) &&
        to & (any | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT) && count > 0 &&
        barriers->srcAccessMask & (VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT) &&
        barriers->dstAccessMask & (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_SHADER_READ_BIT)) {
        seen.transfer_pending = false;
    }
    vkCmdPipelineBarrier(cmd, from, to, flags, count, barriers, buffer_count, buffers, image_count,
                         images);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spy_on_device(VkDevice device, const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } spies[] = {{"vkCmdCopyBuffer", (PFN_vkVoidFunction)spy_copy},
                 {"vkCmdFillBuffer", (PFN_vkVoidFunction)spy_fill},
                 {"vkCmdUpdateBuffer", (PFN_vkVoidFunction)spy_update},
                 {"vkCmdDispatch", (PFN_vkVoidFunction)spy_dispatch},
                 {"vkCmdPipelineBarrier", (PFN_vkVoidFunction)spy_barrier}};
    for (uint32_t i = 0; i < LENGTH(spies); i++) {
        if (strcmp(name, spies[i].name) == 0) {
            return spies[i].function;
        }
    }
    return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spy_on_instance(VkInstance instance,
                                                                const char *name)
{
    return strcmp(name, "vkGetDeviceProcAddr") == 0 ? (PFN_vkVoidFunction)spy_on_device
                                                    : vkGetInstanceProcAddr(instance, name);
}

static void destroy_context(void *context)
{
    wn_context_destroy(context);
}

static wn_context *spied_context;

static world *spied_world(fixture *f)
{
    wn_context_desc desc = fixture_context_desc(f);
    desc.get_proc_addr = spy_on_instance;
    wn_context *usual = f->context;
    assert_ok(wn_context_create(&desc, &f->context));
    fixture_defer(f, destroy_context, spied_context = f->context);
    world *w = world_create(f);
    f->context = usual;
    return w;
}

static void finish_spied_frame(fixture *f)
{
    fixture_finish(f);
    assert_ok(wn_begin_frame(spied_context, f->frame + 1, f->frame));
}

static void assert_cull_is_fenced(world *w, wn_view *const *views, uint32_t count, wn_phase phase)
{
    world_update(w);
    seen.transfers = seen.dispatches = seen.unfenced = 0;
    assert_ok(wn_cmd_cull(w->fixture->cmd, views, count, phase));
    assert_true(seen.transfers > 0 && seen.dispatches > 0);
    assert_int_equal(seen.unfenced, 0);
}

static void no_dispatch_of_a_cull_overlaps_a_transfer(void **state)
{
    world *w = spied_world(*state);
    const wn_mesh_id mesh = world_add_ball(w, 1);
    for (uint32_t count = 1; count <= 2; count++) {
        const wn_phase phase = count == 1 ? WN_PHASE_ALL : WN_PHASE_EARLY;
        wn_view *const views[] = {viewer_create(w, &(wn_view_desc){.occlusion = true})->view,
                                  viewer_create(w, NULL)->view};
        assert_cull_is_fenced(w, views, count, phase); /* Everything is new. */
        world_add_ball(w, 1);
        assert_cull_is_fenced(w, views, count, phase); /* Only the draw table. */
        for (uint32_t i = 0; i < 5000 * count; i++) {
            world_place(w, mesh, at(0, 0, -10));
        }
        assert_cull_is_fenced(w, views, count, phase); /* All but the draw table. */
    }
}

/* The mean distance between instances that are neighbours in the list. */
static double stride_through(const world *w, const outputs *o)
{
    double total = 0;
    for (uint32_t i = 1; i < o->list_length; i++) {
        const world_instance *a = &w->instances[wn_list_entry_decode(o->list[i - 1]).index];
        const world_instance *b = &w->instances[wn_list_entry_decode(o->list[i]).index];
        total += length(subtract(position_of(&a->desc.transform), position_of(&b->desc.transform)));
    }
    return total / (o->list_length - 1);
}

static void a_scene_that_was_moved_into_place_is_reordered_at_rest(void **state)
{
    enum { INSTANCES = 4096, HALF_SIZE = 20, PATIENCE = 100 };
    world *w = world_create(*state);
    const wn_mesh_id mesh = world_add_ball(w, 0.1F);
    for (uint32_t i = 0; i < INSTANCES; i++) {
        world_place(w, mesh, at(0, 0, 0));
    }
    world_update(w);
    rng r = {1};
    for (uint32_t i = 0; i < INSTANCES; i++) {
        const vec3 place = random_in_cube(&r, HALF_SIZE);
        const wn_transform moved = at(place.x, place.y, place.z - 3 * HALF_SIZE);
        world_move(w, &w->instances[i].id, &moved, 1);
    }
    for (int frame = 0; frame < PATIENCE; frame++) {
        world_update(w);
        fixture_submit(*state);
    }
    const outputs rested = world_cull(w, default_camera());
    assert_int_equal(rested.list_length, INSTANCES);
    /* In the order that they were added, it is 1.3 times the half-size. */
    assert_true(stride_through(w, &rested) < 0.3 * HALF_SIZE);
}

static void add_at_random(world *w, rng *r, wn_mesh_id mesh, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const vec3 place = random_in_cube(r, 20);
        world_place(w, mesh, at(place.x, place.y, place.z - 60));
    }
}

static void churn_is_sorted_in_slices_and_in_flat_memory(void **state)
{
    enum { INSTANCES = 4096, REPLACED = 16, FRAMES = 300 };
    fixture *f = *state;
    f->scene_options.sorted_per_update = 1;
    world *w = spied_world(f);
    const wn_mesh_id mesh = world_add_ball(w, 0.1F);
    rng r = {1};
    seen.dispatches = 0;
    add_at_random(w, &r, mesh, INSTANCES);
    world_update(w);
    const unsigned whole_sort = seen.dispatches;
    unsigned requests = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        requests = frame == FRAMES / 2 ? f->memory.gpu.requests : requests;
        while (w->live_count > INSTANCES - REPLACED) {
            const wn_instance_id id = w->instances[random_below(&r, w->index_count)].id;
            world_remove(w, &id, id != 0);
        }
        add_at_random(w, &r, mesh, REPLACED);
        seen.dispatches = 0;
        world_update(w);
        assert_true(seen.dispatches < whole_sort / 2);
        finish_spied_frame(f);
    }
    assert_int_equal(f->memory.gpu.requests, requests);
    viewer *v = viewer_create(w, NULL);
    viewer_record(v);
    const pending_cull pending = viewer_request(v);
    finish_spied_frame(f);
    const outputs churned = viewer_collect(&pending);
    assert_true(stride_through(w, &churned) < 8); /* Without upkeep it is 20. */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(no_dispatch_of_a_cull_overlaps_a_transfer),
        fixture_test(a_scene_that_was_moved_into_place_is_reordered_at_rest),
        fixture_test(churn_is_sorted_in_slices_and_in_flat_memory),
    };
    return run_fixture_tests(tests);
}
