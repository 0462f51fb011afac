/* Updates, culls and pyramids on a compute queue, and draws on the graphics queue. Where there is
 * no compute-only family, the one queue stands in for it, and this test enforces its rules. */
#include "device/commands.h"
#include "device/yard.h"
#include "gpu/gpu.h"
#include "support/disguise.h"

#include <string.h>

enum { FRAMES = 5, MOST_FAMILIES = 32 };

static struct driver {
    uint32_t families[2]; /* Graphics, then compute. */
    bool pretending;      /* That the second exists. */
    uint32_t concurrent, exclusive;
    uint32_t barriers, forbidden;
    wn_functions real;
} driver;

static void find_families(const fixture *f)
{
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(f->handles->physical_device, &count, families);
    const VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    uint32_t compute = 0;
    while (compute < count && (families[compute].queueFlags & both) != VK_QUEUE_COMPUTE_BIT) {
        compute++;
    }
    driver = (struct driver){{f->handles->queue_family, compute}, .pretending = compute == count};
}

static VKAPI_ATTR void VKAPI_CALL get_families(VkPhysicalDevice gpu, uint32_t *count,
                                               VkQueueFamilyProperties *out)
{
    vkGetPhysicalDeviceQueueFamilyProperties(gpu, count, out);
    *count += driver.pretending && !out;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice gpu,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *out)
{
    VkDeviceQueueCreateInfo queues[] = {*info->pQueueCreateInfos, *info->pQueueCreateInfos};
    queues[1].queueFamilyIndex = driver.families[1];
    VkDeviceCreateInfo more = *info;
    more.pQueueCreateInfos = queues;
    more.queueCreateInfoCount = driver.pretending ? 1 : 2;
    return vkCreateDevice(gpu, &more, allocator, out);
}

static VkSharingMode note_sharing(VkSharingMode mode, const uint32_t *families, uint32_t count)
{
    if (mode == VK_SHARING_MODE_CONCURRENT) {
        assert_int_equal(count, 2);
        assert_memory_equal(families, driver.families, sizeof driver.families);
    }
    driver.concurrent += mode == VK_SHARING_MODE_CONCURRENT;
    driver.exclusive += mode == VK_SHARING_MODE_EXCLUSIVE;
    return driver.pretending ? VK_SHARING_MODE_EXCLUSIVE : mode;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkBuffer *out)
{
    VkBufferCreateInfo real = *info;
    real.sharingMode =
        note_sharing(info->sharingMode, info->pQueueFamilyIndices, info->queueFamilyIndexCount);
    return vkCreateBuffer(device, &real, allocator, out);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkImage *out)
{
    VkImageCreateInfo real = *info;
    real.sharingMode =
        note_sharing(info->sharingMode, info->pQueueFamilyIndices, info->queueFamilyIndexCount);
    return vkCreateImage(device, &real, allocator, out);
}

static PFN_vkGetInstanceProcAddr with_two_families(const fixture *f)
{
    find_families(f);
    return disguise_put_on(
        &(disguise){.functions = {STAND_IN(vkGetPhysicalDeviceQueueFamilyProperties, get_families),
                                  STAND_IN(vkCreateDevice, create_device),
                                  STAND_IN(vkCreateBuffer, create_buffer),
                                  STAND_IN(vkCreateImage, create_image)}});
}

/* ---- What a compute-only queue allows ---- */

enum {
    COMPUTE_STAGES = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT |
                     VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT |
                     VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT | VK_PIPELINE_STAGE_HOST_BIT |
                     VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
    COMPUTE_ACCESSES = VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT |
                       VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT |
                       VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT |
                       VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT |
                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
};

static VKAPI_ATTR void VKAPI_CALL barrier(VkCommandBuffer cmd, VkPipelineStageFlags from,
                                          VkPipelineStageFlags to, VkDependencyFlags flags,
                                          uint32_t count, const VkMemoryBarrier *memory,
                                          uint32_t buffer_count,
                                          const VkBufferMemoryBarrier *buffers,
                                          uint32_t image_count, const VkImageMemoryBarrier *images)
{
    driver.barriers++;
    driver.forbidden += ((from | to) & ~(uint32_t)COMPUTE_STAGES) || buffer_count || image_count;
    for (const VkMemoryBarrier *m = memory; m < memory + count; m++) {
        driver.forbidden += !!((m->srcAccessMask | m->dstAccessMask) & ~(uint32_t)COMPUTE_ACCESSES);
    }
    vkCmdPipelineBarrier(cmd, from, to, flags, count, memory, buffer_count, buffers, image_count,
                         images);
}

static VKAPI_ATTR void VKAPI_CALL timestamp(VkCommandBuffer cmd, VkPipelineStageFlagBits when,
                                            VkQueryPool pool, uint32_t query)
{
    driver.forbidden += !(when & (uint32_t)COMPUTE_STAGES);
    vkCmdWriteTimestamp(cmd, when, pool, query);
}

static VKAPI_ATTR void VKAPI_CALL bind_pipeline(VkCommandBuffer cmd, VkPipelineBindPoint point,
                                                VkPipeline pipeline)
{
    driver.forbidden += point != VK_PIPELINE_BIND_POINT_COMPUTE;
    vkCmdBindPipeline(cmd, point, pipeline);
}

static VKAPI_ATTR void VKAPI_CALL bind_sets(VkCommandBuffer cmd, VkPipelineBindPoint point,
                                            VkPipelineLayout layout, uint32_t first, uint32_t count,
                                            const VkDescriptorSet *sets, uint32_t offset_count,
                                            const uint32_t *offsets)
{
    driver.forbidden += point != VK_PIPELINE_BIND_POINT_COMPUTE;
    vkCmdBindDescriptorSets(cmd, point, layout, first, count, sets, offset_count, offsets);
}

/* Push constants may name any stage on any queue. */
static bool is_always_allowed(const char *name)
{
    return strncmp(name, " Cmd", 4) != 0 ||
           strstr(" CmdCopyBuffer CmdDispatch CmdDispatchIndirect CmdFillBuffer CmdPushConstants "
                  "CmdResetQueryPool CmdUpdateBuffer ",
                  name);
}

static void forbid(const char *name, void *function, size_t size)
{
    if (!is_always_allowed(name)) {
        memset(function, 0, size);
    }
}

/* Any other command is a null pointer, and so a crash that cmocka reports. */
static void allow_compute_only(wn_functions *vk)
{
#define FORBID(name) forbid(" " #name " ", (void *)&vk->name, sizeof vk->name);
    WN_DEVICE_FUNCTIONS(FORBID)
    FORBID(CmdDrawMeshTasksIndirectEXT)
    vk->CmdPipelineBarrier = barrier;
    vk->CmdWriteTimestamp = timestamp;
    vk->CmdBindPipeline = bind_pipeline;
    vk->CmdBindDescriptorSets = bind_sets;
}

/* ---- Frames that pass from queue to queue ---- */

typedef struct relay {
    fixture *fixture;
    VkQueue compute;
    VkCommandBuffer last; /* The frame's own, which has its fence. */
    VkSemaphore baton;
} relay;

static void begin_leg(relay *r, bool compute)
{
    fixture *f = r->fixture;
    r->last = fixture_cmd(f);
    f->cmd = commands_begin(f, driver.families[compute && !driver.pretending]);
    if (compute) {
        allow_compute_only(&f->context->vk);
    }
}

static void end_leg(relay *r, bool compute)
{
    fixture *f = r->fixture;
    VkSemaphore next = own_semaphore(f);
    commands_submit(compute ? r->compute : f->handles->queue, f->cmd, r->baton, next);
    r->baton = next;
    f->cmd = r->last;
    f->context->vk = driver.real;
}

static void end_frame(relay *r)
{
    VkSemaphore next = own_semaphore(r->fixture);
    r->fixture->cmd = NULL;
    assert_ok(wn_device_submit(r->fixture->device, r->baton, next));
    r->baton = next;
}

static void relay_frame(relay *r, const shot *shots, referee *judge)
{
    begin_leg(r, true);
    shots_begin(shots, YARD_VIEWS);
    shots_cull(shots, YARD_VIEWS, WN_PHASE_EARLY);
    end_leg(r, true);

    begin_leg(r, false);
    shots_draw(shots, YARD_VIEWS, WN_PHASE_EARLY);
    end_leg(r, false);

    begin_leg(r, true);
    shots_build_pyramids(shots, YARD_VIEWS);
    shots_cull(shots, YARD_VIEWS, WN_PHASE_LATE);
    VkCommandBuffer cmd = r->fixture->cmd;
    wn_buffer *survivors = NULL;
    assert_ok(wn_cmd_gather_survivors(cmd, shots->viewer->view, 0, WN_PHASE_ALL, &survivors));
    wn_buffer *count = fixture_buffer(r->fixture, 0, &(uint32_t){0}, sizeof(uint32_t));
    assert_ok(wn_cmd_copy_count(cmd, survivors, count, 0));
    fixture_read_back(r->fixture, wn_buffer_span(count));
    end_leg(r, true);

    shots_draw(shots, YARD_VIEWS, WN_PHASE_LATE);
    for (uint32_t i = 0; i < YARD_VIEWS; i++) {
        referee_check(judge, &shots[i], "A view culled on the compute queue");
    }
    end_frame(r);
}

static void a_compute_queue_culls_for_the_graphics_queue(void **state)
{
    fixture_options options = {.get_proc_addr = with_two_families(*state)};
    options.queue_families = driver.families;
    options.queue_family_count = 2;
    fixture *f = fixture_with(*state, options);
    driver.real = f->context->vk;
    relay r = {f, .compute = f->handles->queue};
    if (!driver.pretending) {
        vkGetDeviceQueue(f->handles->device, driver.families[1], 0, &r.compute);
    }
    print_message("The compute queue is %s\n", driver.pretending ? "a stand-in" : "real");

    rng random = {1};
    begin_leg(&r, true);
    stage *s = yard_create(f, &random);
    end_leg(&r, true);
    referee *judge = referee_create(f);
    const shot shots[YARD_VIEWS] = {yard_shot(s, 0), yard_shot(s, 1), yard_shot(s, 2)};
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        yard_stir(s, &random);
        relay_frame(&r, shots, judge);
    }
    assert_int_equal(referee_faults(judge), 0);
    for (uint32_t i = 0; i < YARD_VIEWS; i++) {
        assert_culled(&shots[i]);
    }
    assert_true(driver.barriers > 0 && driver.concurrent > 0);
    assert_int_equal(driver.forbidden, 0);
    assert_int_equal(driver.exclusive, 0);
}

static void one_family_keeps_buffers_exclusive(void **state)
{
    fixture *f = *state;
    const uint32_t twice[] = {f->handles->queue_family, f->handles->queue_family};
    const fixture_options options = {
        .get_proc_addr = with_two_families(f), .queue_families = twice, .queue_family_count = 2};
    fixture_buffer(fixture_with(f, options), 0, NULL, 4);
    assert_int_equal(driver.exclusive, 1);
    assert_int_equal(driver.concurrent, 0);
}

static void families_must_exist(void **state)
{
    fixture *f = *state;
    wn_context_desc desc = fixture_context_desc(f);
    wn_context *context = NULL;
    desc.queue_family_count = 2;
    assert_invalid(f, wn_context_create(&desc, &context), "desc->queue_families must not be null");
    const uint32_t families[WN_MAX_QUEUE_FAMILIES + 1] = {0, MOST_FAMILIES};
    desc.queue_families = families;
    assert_invalid(f, wn_context_create(&desc, &context), "desc->queue_families[1]");
    desc.queue_family_count = LENGTH(families);
    assert_refused(f, wn_context_create(&desc, &context), WN_ERROR_LIMIT, "WN_MAX_QUEUE_FAMILIES");
    assert_null(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_compute_queue_culls_for_the_graphics_queue),
        fixture_test(one_family_keeps_buffers_exclusive),
        fixture_test(families_must_exist),
    };
    return run_fixture_tests(tests);
}
