#include "faults/saboteur.h"

#include "support/check.h"

#include <string.h>

/* Counting requests would skip some, as a failed attempt may keep what it was given, and the next
 * then asks for less. So they are told apart by what they ask for, and how often it has been. */
typedef struct request {
    const char *what;
    uint64_t size;
    uint32_t made, refused; /* In this attempt, and in all of this call's. */
} request;

static struct {
    request requests[1024];
    uint32_t request_count;
    bool refusing;
    uint32_t pipelines; /* Built in this attempt. */
    size_t code_size;   /* Of the last shader. */
    uint32_t turn;
    sabotage done;

    const char *doomed;
    VkResult doom;
} the;

void saboteur_begin_call(void)
{
    the.request_count = 0;
}

void saboteur_begin_attempt(bool refusing)
{
    for (uint32_t i = 0; i < the.request_count; i++) {
        the.requests[i].made = 0;
    }
    the.refusing = refusing;
    the.pipelines = 0;
    the.done = (sabotage){0};
}

sabotage saboteur_end_attempt(void)
{
    the.refusing = false;
    return the.done;
}

void saboteur_fail_next(const char *function, VkResult result)
{
    the.doomed = function;
    the.doom = result;
}

static bool refuses(const char *what, uint64_t size, wn_result result)
{
    if (!the.refusing) {
        return false;
    }
    request *r = the.requests;
    while (r < the.requests + the.request_count && (r->what != what || r->size != size)) {
        r++;
    }
    if (r == the.requests + the.request_count) {
        assert_true(++the.request_count < LENGTH(the.requests));
        *r = (request){.what = what, .size = size};
    }
    if (++r->made <= r->refused) {
        return false;
    }
    r->refused++;
    the.refusing = false;
    the.done.refused = what;
    the.done.result = result;
    return true;
}

/* ---- The host's callbacks ---- */

static void *reallocate(void *watch, void *memory, size_t size)
{
    return size > 0 && refuses("CPU memory", size, WN_ERROR_OUT_OF_MEMORY)
               ? NULL
               : memory_watch_cpu(watch).reallocate(watch, memory, size);
}

wn_allocator saboteur_cpu(memory_watch *watch)
{
    return (wn_allocator){reallocate, watch};
}

static VkResult allocate(void *watch, const wn_gpu_request *asked, wn_gpu_allocation *out)
{
    return refuses("GPU memory", asked->requirements.size, WN_ERROR_OUT_OF_GPU_MEMORY)
               ? VK_ERROR_OUT_OF_DEVICE_MEMORY
               : memory_watch_gpu(watch).allocate(watch, asked, out);
}

wn_gpu_allocator saboteur_gpu(memory_watch *watch)
{
    return (wn_gpu_allocator){allocate, memory_watch_gpu(watch).free, watch};
}

/* ---- Vulkan ---- */

typedef enum failure { NO_MEMORY, DEVICE_LOST, NO_GPU_MEMORY, UNKNOWN, ANY, NEVER } failure;

static VkResult verdict(const char *function, uint64_t size, failure how)
{
    static const struct {
        VkResult given;
        wn_result expected;
    } failures[] = {{VK_ERROR_OUT_OF_HOST_MEMORY, WN_ERROR_OUT_OF_MEMORY},
                    {VK_ERROR_DEVICE_LOST, WN_ERROR_DEVICE_LOST},
                    {VK_ERROR_OUT_OF_DEVICE_MEMORY, WN_ERROR_OUT_OF_GPU_MEMORY},
                    {VK_ERROR_UNKNOWN, WN_ERROR_VULKAN}};
    if (the.doomed && strcmp(the.doomed, function) == 0) {
        the.doomed = NULL;
        return the.doom;
    }
    const uint32_t which = how < ANY ? how : the.turn % ANY;
    if (how == NEVER || !refuses(function, size, failures[which].expected)) {
        return VK_SUCCESS;
    }
    the.turn++;
    return failures[which].given;
}

/* A scene's first pipelines are built anew after a failure, and refusing each would take long. */
static failure while_building(void)
{
    return the.pipelines < 2 ? ANY : NEVER;
}

/* Vulkan leaves an output undefined after a failure, except for a pipeline. */
#define SCRIBBLE(out) memset(out, 0x5A, sizeof(uint64_t))
#define CREATION(X, name, Info, Handle, size, how)                                                 \
    X(name, size, how, SCRIBBLE(out),                                                              \
      (VkDevice d, const Info *info, const VkAllocationCallbacks *a, Handle out[]),                \
      (d, info, a, out))
#define CREATE(X, Type) CREATION(X, Create##Type, Vk##Type##CreateInfo, Vk##Type, 0, ANY)
#define PIPELINES(X, Kind)                                                                         \
    X(Create##Kind##Pipelines, the.code_size, (the.pipelines++ < 2 ? ANY : NEVER),                 \
      *out = VK_NULL_HANDLE,                                                                       \
      (VkDevice d, VkPipelineCache c, uint32_t n, const Vk##Kind##PipelineCreateInfo *info,        \
       const VkAllocationCallbacks *a, VkPipeline *out),                                           \
      (d, c, n, info, a, out))

/* The name, what tells its calls apart, how it fails and what it then does, and its arguments. */
/* clang-format off */
#define FUNCTIONS(X) \
    CREATE(X, CommandPool) CREATE(X, DescriptorPool) CREATE(X, DescriptorSetLayout) \
    CREATE(X, Fence) CREATE(X, Framebuffer) CREATE(X, Image) CREATE(X, ImageView) \
    CREATE(X, PipelineLayout) CREATE(X, QueryPool) CREATE(X, Sampler) \
    PIPELINES(X, Compute) PIPELINES(X, Graphics) \
    CREATION(X, CreateBuffer, VkBufferCreateInfo, VkBuffer, 0, ANY) \
    CREATION(X, CreateRenderPass2, VkRenderPassCreateInfo2, VkRenderPass, 0, ANY) \
    CREATION(X, CreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule, \
             the.code_size = info->codeSize, while_building()) \
    X(AllocateMemory, info->allocationSize, NO_GPU_MEMORY, the.done.has_fallback = true, \
      (VkDevice d, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *a, \
       VkDeviceMemory *out), (d, info, a, out)) \
    X(MapMemory, 0, ANY, (void)0, \
      (VkDevice d, VkDeviceMemory m, VkDeviceSize at, VkDeviceSize n, VkFlags f, void **out), \
      (d, m, at, n, f, out)) \
    X(BindBufferMemory, 0, ANY, (void)0, \
      (VkDevice d, VkBuffer b, VkDeviceMemory m, VkDeviceSize at), (d, b, m, at)) \
    X(BindImageMemory, 0, ANY, (void)0, \
      (VkDevice d, VkImage i, VkDeviceMemory m, VkDeviceSize at), (d, i, m, at)) \
    X(AllocateDescriptorSets, 0, ANY, (void)0, \
      (VkDevice d, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *out), (d, info, out)) \
    X(AllocateCommandBuffers, 0, ANY, (void)0, \
      (VkDevice d, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *out), (d, info, out)) \
    X(GetQueryPoolResults, 0, DEVICE_LOST, (void)0, \
      (VkDevice d, VkQueryPool p, uint32_t at, uint32_t n, size_t size, void *out, \
       VkDeviceSize stride, VkFlags f), (d, p, at, n, size, out, stride, f)) \
    X(CreateInstance, 0, ANY, (void)0, \
      (const VkInstanceCreateInfo *info, const VkAllocationCallbacks *a, VkInstance *out), \
      (info, a, out)) \
    X(CreateDevice, 0, ANY, (void)0, \
      (VkPhysicalDevice p, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *a, \
       VkDevice *out), (p, info, a, out)) \
    X(EnumeratePhysicalDevices, 0, ANY, (void)0, \
      (VkInstance i, uint32_t *n, VkPhysicalDevice *out), (i, n, out)) \
    X(EnumerateDeviceExtensionProperties, 0, NO_MEMORY, (void)0, \
      (VkPhysicalDevice p, const char *layer, uint32_t *n, VkExtensionProperties *out), \
      (p, layer, n, out)) \
    X(ResetCommandPool, 0, NO_GPU_MEMORY, (void)0, (VkDevice d, VkCommandPool p, VkFlags f), \
      (d, p, f)) \
    X(ResetFences, 0, NO_GPU_MEMORY, (void)0, (VkDevice d, uint32_t n, const VkFence *f), \
      (d, n, f)) \
    X(BeginCommandBuffer, 0, NO_MEMORY, (void)0, \
      (VkCommandBuffer c, const VkCommandBufferBeginInfo *info), (c, info)) \
    X(WaitForFences, 0, NO_MEMORY, (void)0, \
      (VkDevice d, uint32_t n, const VkFence *f, VkBool32 all, uint64_t t), (d, n, f, all, t)) \
    X(QueueWaitIdle, 0, NO_MEMORY, (void)0, (VkQueue q), (q)) \
    X(EndCommandBuffer, 0, NEVER, (void)0, (VkCommandBuffer c), (c)) \
    X(QueueSubmit, 0, NEVER, (void)0, (VkQueue q, uint32_t n, const VkSubmitInfo *s, VkFence f), \
      (q, n, s, f))
/* clang-format on */

#define DEFINE(name, size, how, on_failure, parameters, arguments)                                 \
    static VKAPI_ATTR VkResult VKAPI_CALL name parameters                                          \
    {                                                                                              \
        const VkResult result = verdict("vk" #name, size, how);                                    \
        if (result == VK_SUCCESS) {                                                                \
            return vk##name arguments;                                                             \
        }                                                                                          \
        (on_failure);                                                                              \
        return result;                                                                             \
    }
FUNCTIONS(DEFINE)

static VKAPI_ATTR void VKAPI_CALL barrier(VkCommandBuffer cmd, VkFlags from, VkFlags to,
                                          VkFlags flags, uint32_t n, const VkMemoryBarrier *all,
                                          uint32_t buffer_count,
                                          const VkBufferMemoryBarrier *buffers,
                                          uint32_t image_count, const VkImageMemoryBarrier *images)
{
    the.done.recorded = true;
    vkCmdPipelineBarrier(cmd, from, to, flags, n, all, buffer_count, buffers, image_count, images);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_proc_addr(VkDevice device, const char *name);

static PFN_vkVoidFunction stand_in(const char *wanted, PFN_vkVoidFunction real)
{
#define ROW(name, ...) {"vk" #name, (PFN_vkVoidFunction)(name)},
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } rows[] = {{"vkGetDeviceProcAddr", (PFN_vkVoidFunction)device_proc_addr},
                {"vkCmdPipelineBarrier", (PFN_vkVoidFunction)barrier},
                FUNCTIONS(ROW)};
    for (uint32_t i = 0; i < LENGTH(rows); i++) {
        if (strcmp(rows[i].name, wanted) == 0) {
            return rows[i].function;
        }
    }
    return real;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_proc_addr(VkDevice device, const char *name)
{
    return stand_in(name, vkGetDeviceProcAddr(device, name));
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL saboteur_proc_addr(VkInstance instance, const char *name)
{
    return stand_in(name, vkGetInstanceProcAddr(instance, name));
}
