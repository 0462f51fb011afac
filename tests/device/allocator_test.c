/* The default GPU allocator, on the memory types of other devices. Whichever it picks, it gets
 * memory that the real one can map. */
#include "gpu/gpu.h"
#include "support/disguise.h"
#include "support/fixture.h"
#include "support/random.h"

#include <string.h>

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    MIB = 1 << 20,
    MOST_ALLOCATIONS = 64,
};

enum { VIDEO_HEAP, SYSTEM_HEAP, WINDOW_HEAP };
enum { WINDOW = 4, VIDEO = 5, SYSTEM = 7, SYSTEM_CACHED = 8 };

/* Each type that would be a poor choice comes before the right one. */
static const VkPhysicalDeviceMemoryProperties card = {
    .memoryTypeCount = 9,
    .memoryTypes = {{LOCAL | VK_MEMORY_PROPERTY_PROTECTED_BIT, VIDEO_HEAP},
                    {LOCAL | VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT, VIDEO_HEAP},
                    {LOCAL | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD, VIDEO_HEAP},
                    {MAPPED | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD, SYSTEM_HEAP},
                    [WINDOW] = {LOCAL | MAPPED, WINDOW_HEAP},
                    [VIDEO] = {LOCAL, VIDEO_HEAP},
                    {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | CACHED, SYSTEM_HEAP},
                    [SYSTEM] = {MAPPED, SYSTEM_HEAP},
                    [SYSTEM_CACHED] = {MAPPED | CACHED, SYSTEM_HEAP}},
    .memoryHeapCount = 3,
    .memoryHeaps = {{256 << 20, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT},
                    {256 << 20, 0},
                    {4 << 20, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};

static const VkPhysicalDeviceMemoryProperties phone = {
    .memoryTypeCount = 3,
    .memoryTypes = {{LOCAL | VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT, 0},
                    {LOCAL | MAPPED, 0},
                    {LOCAL | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | CACHED, 0}},
    .memoryHeapCount = 1,
    .memoryHeaps = {{1 << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};

static struct driver {
    const VkPhysicalDeviceMemoryProperties *memory;
    uint32_t real_type;
    VkDeviceSize alignment;
    VkDeviceSize used[VK_MAX_MEMORY_HEAPS];
    uint32_t count;
    struct allocation {
        VkDeviceMemory memory;
        uint32_t type;
        VkDeviceSize size;
    } allocations[MOST_ALLOCATIONS];
} driver;

static struct allocation *find(VkDeviceMemory memory)
{
    uint32_t i = 0;
    while (driver.allocations[i].memory != memory) {
        assert_true(++i < driver.count);
    }
    return &driver.allocations[i];
}

static VKAPI_ATTR void VKAPI_CALL get_types(VkPhysicalDevice gpu,
                                            VkPhysicalDeviceMemoryProperties *out)
{
    vkGetPhysicalDeviceMemoryProperties(gpu, out);
    while ((out->memoryTypes[driver.real_type].propertyFlags & MAPPED) != MAPPED) {
        driver.real_type++;
    }
    *out = *driver.memory;
}

static VKAPI_ATTR void VKAPI_CALL get_needs(VkDevice device, VkBuffer buffer,
                                            VkMemoryRequirements *out)
{
    vkGetBufferMemoryRequirements(device, buffer, out);
    out->memoryTypeBits = (1U << driver.memory->memoryTypeCount) - 1;
    out->alignment = WN_MAX(out->alignment, driver.alignment);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkDeviceMemory *out)
{
    const uint32_t heap = driver.memory->memoryTypes[info->memoryTypeIndex].heapIndex;
    assert_true(info->allocationSize <= driver.memory->memoryHeaps[heap].size);
    if (driver.count == MOST_ALLOCATIONS) {
        return VK_ERROR_TOO_MANY_OBJECTS;
    }
    if (driver.used[heap] + info->allocationSize > driver.memory->memoryHeaps[heap].size) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = driver.real_type;
    assert_int_equal(vkAllocateMemory(device, &real, allocator, out), VK_SUCCESS);
    driver.used[heap] += info->allocationSize;
    driver.allocations[driver.count++] =
        (struct allocation){*out, info->memoryTypeIndex, info->allocationSize};
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL release(VkDevice device, VkDeviceMemory memory,
                                          const VkAllocationCallbacks *allocator)
{
    struct allocation *found = find(memory);
    driver.used[driver.memory->memoryTypes[found->type].heapIndex] -= found->size;
    *found = driver.allocations[--driver.count];
    vkFreeMemory(device, memory, allocator);
}

static void close_context(void *context)
{
    wn_context_destroy(context);
    assert_int_equal(driver.count, 0);
}

static wn_context *open_context(fixture *f, const VkPhysicalDeviceMemoryProperties *memory,
                                disguise d)
{
    driver = (struct driver){.memory = memory};
    d.functions[0] = STAND_IN(vkGetPhysicalDeviceMemoryProperties, get_types);
    d.functions[1] = STAND_IN(vkGetBufferMemoryRequirements, get_needs);
    d.functions[2] = STAND_IN(vkAllocateMemory, allocate);
    d.functions[3] = STAND_IN(vkFreeMemory, release);
    wn_context_desc desc = fixture_context_desc(f);
    desc.get_proc_addr = disguise_put_on(&d);
    desc.gpu_allocator = (wn_gpu_allocator){0};
    wn_context *context = NULL;
    assert_ok(wn_context_create(&desc, &context));
    fixture_defer(f, close_context, context);
    return context;
}

static uint32_t type_of_new(fixture *f, wn_context *context, wn_memory_kind kind, VkDeviceSize size)
{
    wn_buffer *buffer = NULL;
    assert_ok(wn_buffer_allocate(context, size, 0, kind, &buffer));
    fixture_own_buffer(f, buffer);
    assert_int_equal(buffer->allocation.mapped != NULL, kind != WN_MEMORY_DEVICE);
    return find(buffer->allocation.memory)->type;
}

static void a_card_gives_each_kind_its_own_type(void **state)
{
    wn_context *context = open_context(*state, &card, (disguise){0});
    assert_int_equal(type_of_new(*state, context, WN_MEMORY_DEVICE, 64), VIDEO);
    assert_int_equal(type_of_new(*state, context, WN_MEMORY_UPLOAD, 64), SYSTEM);
    assert_int_equal(type_of_new(*state, context, WN_MEMORY_PARAMETERS, 64), WINDOW);
    assert_int_equal(type_of_new(*state, context, WN_MEMORY_READBACK, 64), SYSTEM_CACHED);
}

static void staging_takes_a_sixteenth_of_the_window(void **state)
{
    wn_context *context = open_context(*state, &card, (disguise){0});
    const uint32_t expected[] = {WINDOW, SYSTEM};
    for (size_t i = 0; i < LENGTH(expected); i++) {
        wn_buffer *block = NULL;
        assert_ok(wn_upload_borrow(context, card.memoryHeaps[WINDOW_HEAP].size / 16, &block));
        assert_int_equal(find(block->allocation.memory)->type, expected[i]);
        wn_upload_hand_back(block);
    }
}

static void a_phone_gives_every_kind_the_coherent_type(void **state)
{
    wn_context *context = open_context(*state, &phone, (disguise){0});
    for (wn_memory_kind kind = WN_MEMORY_DEVICE; kind <= WN_MEMORY_READBACK; kind++) {
        assert_int_equal(type_of_new(*state, context, kind, 64), 1);
    }
}

static void a_full_heap_spills_into_the_next_best(void **state)
{
    fixture *f = *state;
    wn_context *context = open_context(f, &card, (disguise){0});
    const VkDeviceSize mib = MIB;
    assert_int_equal(type_of_new(f, context, WN_MEMORY_PARAMETERS, 5 * mib), SYSTEM);
    assert_int_equal(type_of_new(f, context, WN_MEMORY_PARAMETERS, 3 * mib), WINDOW);
    assert_int_equal(type_of_new(f, context, WN_MEMORY_PARAMETERS, 3 * mib), SYSTEM);

    driver.used[VIDEO_HEAP] = 256 * mib - 4096; /* By others. Less than a block is left. */
    assert_int_equal(type_of_new(f, context, WN_MEMORY_DEVICE, 4096), VIDEO);
    assert_int_equal(card.memoryTypes[type_of_new(f, context, WN_MEMORY_DEVICE, 2 * mib)].heapIndex,
                     SYSTEM_HEAP);

    driver.used[SYSTEM_HEAP] = 256 * mib;
    wn_buffer *buffer = NULL;
    assert_refused(f, wn_buffer_create(context, &(wn_buffer_desc){.size = 9 * mib}, &buffer),
                   WN_ERROR_OUT_OF_GPU_MEMORY, "out of GPU memory");
}

typedef struct filled {
    wn_buffer *buffer;
    uint8_t byte;
} filled;

static void check_and_free(filled *slot)
{
    if (slot->buffer) {
        const uint8_t *bytes = slot->buffer->allocation.mapped;
        assert_int_equal(bytes[0], slot->byte);
        assert_int_equal(memcmp(bytes, bytes + 1, slot->buffer->span.size - 1), 0);
        wn_buffer_free(slot->buffer);
    }
}

/* More than the 4,096 allocations that some devices allow. */
static void thousands_of_buffers_come_and_go_in_a_few_blocks(void **state)
{
    enum { LIVE = 5000, TURNS = 3 * LIVE };
    wn_context *context = open_context(*state, &phone, (disguise){0});
    filled *slots = fixture_allocate(*state, LIVE, sizeof *slots);
    rng r = {1};
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        filled *slot = &slots[turn < LIVE ? turn : random_below(&r, LIVE)];
        check_and_free(slot);
        driver.alignment = one_in(&r, 16) ? 4096 : 256;
        const size_t size = (size_t)random_magnitude(&r, 1, 16384);
        assert_ok(wn_buffer_allocate(context, size, 0, WN_MEMORY_UPLOAD, &slot->buffer));
        assert_int_equal(slot->buffer->allocation.offset % driver.alignment, 0);
        slot->byte = (uint8_t)random_bits(&r);
        memset(slot->buffer->allocation.mapped, slot->byte, size);
    }
    assert_in_range(driver.count, 1, 8);
    assert_in_range(driver.used[0], 1, 2 * wn_context_buffer_bytes(context));
    for (uint32_t i = 0; i < LIVE; i++) {
        check_and_free(&slots[i]);
    }
    assert_int_equal(driver.count, 0);
}

static void an_emptied_block_waits_a_frame_unless_its_room_is_needed(void **state)
{
    wn_context *context = open_context(*state, &card, (disguise){0});
    static const struct {
        VkDeviceSize mib, held;
    } frames[] = {{16, 16}, {15, 16}, {10, 26}, {10, 26}, {10, 10}, {250, 250}};
    for (uint64_t frame = 0; frame < LENGTH(frames); frame++) {
        wn_buffer *buffer = NULL;
        const wn_buffer_desc desc = {.size = frames[frame].mib * MIB};
        assert_ok(wn_buffer_create(context, &desc, &buffer));
        assert_int_equal(driver.used[VIDEO_HEAP], frames[frame].held * MIB);
        wn_buffer_destroy(buffer);
        assert_ok(wn_begin_frame(context, frame + 1, frame));
    }
}

static void a_refused_cpu_allocation_leaves_nothing_behind(void **state)
{
    fixture *f = *state;
    wn_context *context = open_context(f, &phone, (disguise){0});
    const unsigned live = f->memory.cpu.live;
    wn_buffer *buffer = NULL;
    for (unsigned refused = 1; refused <= 3; refused++) {
        f->memory.cpu.refused_request = f->memory.cpu.requests + refused;
        assert_refused(f, wn_buffer_create(context, &(wn_buffer_desc){.size = 4}, &buffer),
                       WN_ERROR_OUT_OF_MEMORY, "memory");
        assert_int_equal(f->memory.cpu.live, live);
        assert_int_equal(driver.count, 0);
    }
}

static void assert_largest_buffer(fixture *f, disguise d, VkDeviceSize size)
{
    wn_context *context = open_context(f, &phone, d);
    assert_int_equal(wn_context_capabilities(context).max_buffer_size, size);
    wn_buffer *buffer = NULL;
    assert_refused(f, wn_buffer_create(context, &(wn_buffer_desc){.size = size + 1}, &buffer),
                   WN_ERROR_OUT_OF_GPU_MEMORY, "largest allocation");
}

static void a_buffer_must_fit_an_allocation(void **state)
{
    assert_largest_buffer(*state, (disguise){.largest_allocation = 1 << 30}, 1 << 30);
}

static void a_buffer_must_fit_the_limit_on_buffers(void **state)
{
    const wn_context_desc desc = fixture_context_desc(*state);
    bool has_limit = false;
    assert_ok(wn_find_extension(&desc, VK_KHR_MAINTENANCE_4_EXTENSION_NAME, &has_limit));
    if (!has_limit) {
        skip();
    }
    assert_largest_buffer(*state, (disguise){.largest_buffer = 1 << 29}, 1 << 29);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_card_gives_each_kind_its_own_type),
        fixture_test(staging_takes_a_sixteenth_of_the_window),
        fixture_test(a_phone_gives_every_kind_the_coherent_type),
        fixture_test(a_full_heap_spills_into_the_next_best),
        fixture_test(thousands_of_buffers_come_and_go_in_a_few_blocks),
        fixture_test(an_emptied_block_waits_a_frame_unless_its_room_is_needed),
        fixture_test(a_refused_cpu_allocation_leaves_nothing_behind),
        fixture_test(a_buffer_must_fit_an_allocation),
        fixture_test(a_buffer_must_fit_the_limit_on_buffers),
    };
    return run_fixture_tests(tests);
}
