#include "gpu/functions.h"

static PFN_vkVoidFunction noting(PFN_vkVoidFunction function, const char *name,
                                 const char **missing)
{
    if (!function) {
        *missing = name;
    }
    return function;
}

static wn_result check_loaded(const wn_host *host, const char *missing)
{
    WN_CHECK(host, !missing, WN_ERROR_UNSUPPORTED,
             "%s is missing: the instance's apiVersion and the device must be Vulkan 1.2 or later",
             missing);
    return WN_OK;
}

#define LOAD(name) vk->name = (PFN_vk##name)noting(get(handle, "vk" #name), "vk" #name, &missing);

wn_result wn_load_instance_functions(const wn_host *host, const wn_context_desc *desc,
                                     wn_functions *vk)
{
    WN_REQUIRE(host, desc->instance, "desc->instance must not be null");
    WN_REQUIRE(host, desc->physical_device, "desc->physical_device must not be null");
    WN_REQUIRE(host, desc->get_proc_addr, "desc->get_proc_addr must not be null");
    const PFN_vkGetInstanceProcAddr get = desc->get_proc_addr;
    VkInstance handle = desc->instance;
    const char *missing = NULL;
    WN_INSTANCE_FUNCTIONS(LOAD)
    return check_loaded(host, missing);
}

wn_result wn_load_device_functions(const wn_host *host, VkDevice device, wn_functions *vk)
{
    WN_REQUIRE(host, device, "desc->device must not be null");
    const PFN_vkGetDeviceProcAddr get = vk->GetDeviceProcAddr;
    VkDevice handle = device;
    const char *missing = NULL;
    WN_DEVICE_FUNCTIONS(LOAD)
    vk->CmdDrawMeshTasksIndirectEXT =
        (PFN_vkCmdDrawMeshTasksIndirectEXT)get(handle, "vkCmdDrawMeshTasksIndirectEXT");
    return check_loaded(host, missing);
}
