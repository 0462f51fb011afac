/* What a debugger is told, as heard through a vkGetInstanceProcAddr of the test's own. */
#include "support/camera.h"
#include "support/fixture.h"

#include <stdio.h>
#include <string.h>

/* A Vulkan function has no user pointer, so this is global. */
static struct hearing {
    bool listening; /* Whether to offer VK_EXT_debug_utils, in place of the loader's answer. */
    uint32_t debug_functions_found;
    uint64_t unnamed; /* The newest buffer or pipeline, until it gets a name. */
    uint32_t never_named;
    int open_labels;
    uint32_t bare_dispatches;
    char names[16384];  /* Each as [name]. */
    char labels[16384]; /* Nested as [outer[inner]]. */
} heard;

#define APPEND(text, ...)                                                                          \
    (void)snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

static VKAPI_ATTR VkResult VKAPI_CALL set_name(VkDevice device,
                                               const VkDebugUtilsObjectNameInfoEXT *info)
{
    (void)device;
    heard.unnamed = info->objectHandle == heard.unnamed ? 0 : heard.unnamed;
    APPEND(heard.names, "[%s]", info->pObjectName);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL begin_label(VkCommandBuffer cmd, const VkDebugUtilsLabelEXT *info)
{
    (void)cmd;
    heard.open_labels++;
    APPEND(heard.labels, "[%s", info->pLabelName);
}

static VKAPI_ATTR void VKAPI_CALL end_label(VkCommandBuffer cmd)
{
    (void)cmd;
    heard.open_labels--;
    APPEND(heard.labels, "]");
}

static void expect_name(uint64_t handle)
{
    heard.never_named += heard.unnamed != 0;
    heard.unnamed = handle;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkBuffer *out)
{
    const VkResult result = vkCreateBuffer(device, info, allocator, out);
    expect_name((uint64_t)*out);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache,
                                                       uint32_t count,
                                                       const VkComputePipelineCreateInfo *infos,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkPipeline *out)
{
    const VkResult result = vkCreateComputePipelines(device, cache, count, infos, allocator, out);
    expect_name((uint64_t)*out);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL dispatch(VkCommandBuffer cmd, uint32_t x, uint32_t y, uint32_t z)
{
    heard.bare_dispatches += heard.open_labels == 0;
    vkCmdDispatch(cmd, x, y, z);
}

#define REPLACE(original, replacement)                                                             \
    if (strcmp(name, #original) == 0) {                                                            \
        return (PFN_vkVoidFunction)(replacement);                                                  \
    }

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char *name)
{
    REPLACE(vkCreateBuffer, create_buffer)
    REPLACE(vkCreateComputePipelines, create_pipelines)
    REPLACE(vkCmdDispatch, dispatch)
    return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance,
                                                                  const char *name)
{
    REPLACE(vkGetDeviceProcAddr, device_function)
    if (heard.listening) {
        REPLACE(vkSetDebugUtilsObjectNameEXT, set_name)
        REPLACE(vkCmdBeginDebugUtilsLabelEXT, begin_label)
        REPLACE(vkCmdEndDebugUtilsLabelEXT, end_label)
    }
    const PFN_vkVoidFunction function = vkGetInstanceProcAddr(instance, name);
    heard.debug_functions_found += function && strstr(name, "DebugUtils");
    return function;
}

/* On a device of its own, which has no layer and enables no instance extension. */
static void cull_one_instance(bool listening)
{
    heard = (struct hearing){.listening = listening};
    wn_device *device;
    assert_ok(
        wn_device_create(&(wn_device_desc){.context.get_proc_addr = instance_function}, &device));

    wn_scene *scene;
    wn_view *view;
    wn_instance_desc instance = {0};
    const wn_lod lod = {.parts = &(wn_part){.count = 3}, .part_count = 1};
    const wn_camera camera = make_camera((camera_desc){0});
    assert_ok(wn_scene_create(wn_device_get_handles(device)->context, NULL, &scene));
    assert_ok(
        wn_scene_add_mesh(scene, &(wn_mesh_desc){.lods = &lod, .lod_count = 1}, &instance.mesh));
    assert_ok(wn_scene_add_instances(scene, &instance, 1, NULL));
    assert_ok(wn_view_create(scene, NULL, &view));
    assert_ok(wn_view_set_camera(view, &camera));

    VkCommandBuffer cmd;
    assert_ok(wn_device_begin_frame(device, &cmd));
    assert_ok(wn_cmd_update_scene(cmd, scene));
    assert_ok(wn_cmd_cull(cmd, &view, 1, WN_PHASE_ALL));
    assert_ok(wn_device_submit(device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    wn_view_destroy(view);
    wn_scene_destroy(scene);
    wn_device_destroy(device);
    expect_name(0);
}

static void every_buffer_and_pipeline_has_a_name(void **state)
{
    (void)state;
    cull_one_instance(true);
    assert_int_equal(heard.never_named, 0);
    assert_non_null(strstr(heard.names, "[Winnow cull.comp]"));
    assert_non_null(strstr(heard.names, "[Winnow scene transforms]"));
    assert_non_null(strstr(heard.names, "[Winnow view list]"));
}

static void every_dispatch_is_inside_a_label(void **state)
{
    (void)state;
    cull_one_instance(true);
    assert_int_equal(heard.bare_dispatches, 0);
    assert_int_equal(heard.open_labels, 0);
    assert_non_null(strstr(heard.labels, "[Winnow add.comp]"));
    assert_non_null(strstr(heard.labels, "[Winnow cull[Winnow cull.comp]"));
}

static void without_the_extension_there_is_nothing_to_call(void **state)
{
    (void)state;
    cull_one_instance(false);
    assert_int_equal(heard.debug_functions_found, 0);
    assert_true(heard.bare_dispatches > 0 && heard.never_named > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_buffer_and_pipeline_has_a_name),
        cmocka_unit_test(every_dispatch_is_inside_a_label),
        cmocka_unit_test(without_the_extension_there_is_nothing_to_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
