/* Every kernel against the limits of devices that are not here. The pipelines are measured from
 * what Winnow hands to Vulkan, and never reach the driver. */
#include "device/shared_memory.h"
#include "gpu/kernels.h"
#include "support/disguise.h"
#include "support/fixture.h"

static const uint32_t known_code[] =
#include "known.comp.inc"
    ;

static struct survey {
    wn_spirv module;
    uint32_t count;
    struct pipeline {
        shader_facts facts;
        uint32_t lanes, required_lanes;
        VkPipelineShaderStageCreateFlags flags;
    } pipelines[WN_KERNEL_COUNT];
} seen;

static VKAPI_ATTR VkResult VKAPI_CALL note_module(VkDevice device,
                                                  const VkShaderModuleCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkShaderModule *out)
{
    (void)device, (void)allocator;
    seen.module = (wn_spirv){info->pCode, info->codeSize};
    *out = VK_NULL_HANDLE;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL note_pipeline(VkDevice device, VkPipelineCache cache,
                                                    uint32_t count,
                                                    const VkComputePipelineCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkPipeline *out)
{
    (void)device, (void)cache, (void)count, (void)allocator;
    const VkSpecializationInfo *given = info->stage.pSpecializationInfo;
    const uint32_t *constants = given->pData;
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required = info->stage.pNext;
    assert_true(seen.count < WN_KERNEL_COUNT);
    /* From SPIR-V 1.6 on, a subgroup may have any size unless one is required. */
    assert_true(seen.module.words[1] < 0x10600);
    seen.pipelines[seen.count++] = (struct pipeline){
        measure_shader(seen.module, constants, given->mapEntryCount), constants[1],
        required ? required->requiredSubgroupSize : 0, info->stage.flags};
    *out = VK_NULL_HANDLE;
    return VK_SUCCESS;
}

static void survey_kernels(fixture *f, disguise d, uint32_t disabled_features)
{
    d.functions[0] = STAND_IN(vkCreateShaderModule, note_module);
    d.functions[1] = STAND_IN(vkCreateComputePipelines, note_pipeline);
    wn_context_desc desc = fixture_context_desc(f);
    desc.get_proc_addr = disguise_put_on(&d);
    desc.disabled_features |= disabled_features;
    wn_context *context = NULL;
    assert_ok(wn_context_create(&desc, &context));
    context->debug = (wn_debug_functions){0}; /* There is nothing to name. */
    seen.count = 0;
    assert_ok(wn_kernels_load(context, 0, WN_KERNEL_COUNT - 1));
    wn_context_destroy(context);
    assert_int_equal(seen.count, WN_KERNEL_COUNT);
}

static void the_measure_agrees_with_a_count_by_hand(void **state)
{
    (void)state;
    const shader_facts facts =
        measure_shader((wn_spirv)WN_SPIRV(known_code), (uint32_t[]){64, 16}, 2);
    assert_int_equal(facts.shared_bytes, 5 * 32 + 12 + 16 * 4);
    assert_memory_equal(facts.workgroup, ((uint32_t[]){64, 1, 1}), sizeof facts.workgroup);
    assert_false(facts.uses_subgroups);
}

/* Gives the most shared memory that any has. */
static uint32_t assert_kernels_fit(const disguise *d)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < seen.count; i++) {
        const shader_facts *facts = &seen.pipelines[i].facts;
        const uint32_t *size = facts->workgroup;
        if (facts->shared_bytes > d->shared_bytes) {
            fail_msg("Kernel %u has %u bytes of shared memory at %u threads and %u lanes", i,
                     facts->shared_bytes, size[0], d->lanes);
        }
        assert_in_range(size[0] * size[1] * size[2], 32, d->invocations);
        assert_true(!facts->uses_subgroups || size[0] % d->lanes == 0);
        most = WN_MAX(most, facts->shared_bytes);
    }
    return most;
}

static void every_kernel_fits_at_every_subgroup_size(void **state)
{
    static const disguise limits[] = {{.shared_bytes = 16 << 10, .invocations = 128},
                                      {.shared_bytes = 16 << 10, .invocations = 1024},
                                      {.shared_bytes = 32 << 10, .invocations = 384},
                                      {.shared_bytes = 32 << 10, .invocations = 1024}};
    for (uint32_t i = 0; i < LENGTH(limits); i++) {
        disguise d = limits[i];
        d.type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
        uint32_t most = 0;
        for (d.lanes = 4; d.lanes <= 128; d.lanes *= 2) {
            survey_kernels(*state, d, 0);
            const uint32_t bytes = assert_kernels_fit(&d);
            most = WN_MAX(most, bytes);
        }
        /* Above this, NVIDIA's compiler takes so many registers that only one workgroup fits. */
        assert_in_range(most, 1, 24 << 10);
        print_message("%u of %u bytes, with up to %u threads\n", most, d.shared_bytes,
                      d.invocations);
    }
}

typedef struct shape {
    uint32_t threads, lanes;
    bool full, pinned;
} shape;

static void assert_shape(shape expected)
{
    const uint32_t full = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    for (const struct pipeline *p = seen.pipelines; p < seen.pipelines + seen.count; p++) {
        const bool is_row = p->facts.workgroup[1] == 1;
        assert_true(is_row || !p->facts.uses_subgroups);
        assert_int_equal(p->facts.workgroup[0], is_row ? expected.threads : 8);
        assert_int_equal(p->lanes, expected.lanes);
        assert_int_equal(p->flags, is_row && expected.full ? full : 0);
        assert_int_equal(p->required_lanes, is_row && expected.pinned ? expected.lanes : 0);
    }
}

static void subgroups_are_full_and_as_near_to_32_as_can_be(void **state)
{
    fixture *f = *state;
    if (!(wn_context_features(f->context) & WN_FEATURE_SUBGROUP_CONTROL)) {
        skip();
    }
    static const struct {
        uint32_t reported, least, most, most_subgroups;
        shape expected;
    } devices[] = {
        {32, 32, 32, 32, {512, 32, true, true}},    {32, 8, 32, 64, {512, 32, true, true}},
        {64, 32, 64, 32, {512, 32, true, true}},    {64, 64, 64, 0, {512, 64, true, false}},
        {128, 64, 128, 16, {512, 64, true, true}},  {16, 16, 16, 64, {256, 16, true, true}},
        {128, 64, 128, 4, {512, 128, true, false}},
    };
    for (uint32_t i = 0; i < LENGTH(devices); i++) {
        const disguise d = {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                            .shared_bytes = 32 << 10,
                            .invocations = 1024,
                            .lanes = devices[i].reported,
                            .least_lanes = devices[i].least,
                            .most_lanes = devices[i].most,
                            .most_subgroups = devices[i].most_subgroups};
        survey_kernels(f, d, 0);
        assert_shape(devices[i].expected);
        survey_kernels(f, d, WN_FEATURE_SUBGROUP_CONTROL);
        assert_shape((shape){.threads = devices[i].expected.threads, .lanes = d.lanes});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(the_measure_agrees_with_a_count_by_hand),
        fixture_test(every_kernel_fits_at_every_subgroup_size),
        fixture_test(subgroups_are_full_and_as_near_to_32_as_can_be),
    };
    return run_fixture_tests(tests);
}
