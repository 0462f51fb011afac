/* A pass's vertex layout, vertex buffers and index buffer. */
#include "draw/pass.h"

#include <inttypes.h>
#include <string.h>

/* What every device allows. */
enum { LARGEST_STRIDE = 2048, LARGEST_ATTRIBUTE_OFFSET = 2047 };

const wn_vertices wn_no_vertices = {.vertex_limit = UINT32_MAX, .instance_limit = UINT32_MAX};

/* In bytes, for the formats of up to 32 bits a component; otherwise 0. VkFormat lists them in
 * runs of one size. */
static uint32_t format_size(VkFormat format)
{
    static const struct {
        VkFormat last;
        uint32_t size;
    } runs[] = {
        {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 0},
        {VK_FORMAT_R8_SRGB, 1},
        {VK_FORMAT_R8G8_SRGB, 2},
        {VK_FORMAT_B8G8R8_SRGB, 3},
        {VK_FORMAT_A2B10G10R10_SINT_PACK32, 4},
        {VK_FORMAT_R16_SFLOAT, 2},
        {VK_FORMAT_R16G16_SFLOAT, 4},
        {VK_FORMAT_R16G16B16_SFLOAT, 6},
        {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
        {VK_FORMAT_R32_SFLOAT, 4},
        {VK_FORMAT_R32G32_SFLOAT, 8},
        {VK_FORMAT_R32G32B32_SFLOAT, 12},
        {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
        {VK_FORMAT_R64G64B64A64_SFLOAT, 0},
        {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 4},
    };
    for (size_t i = 0; i < WN_COUNT_OF(runs); i++) {
        if ((uint32_t)format <= (uint32_t)runs[i].last) {
            return runs[i].size;
        }
    }
    return 0;
}

static wn_result check_attribute(const wn_context *context, const wn_vertex_layout *layout,
                                 uint32_t location)
{
    const wn_host *host = &context->host;
    const wn_vertex_attribute *attribute = &layout->locations[location];
    const uint32_t size = format_size(attribute->format);
    VkFormatProperties support = {0};
    if (size > 0) {
        context->vk.GetPhysicalDeviceFormatProperties(context->physical_device, attribute->format,
                                                      &support);
    }
    WN_CHECK(host, support.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT,
             WN_ERROR_UNSUPPORTED,
             "layout->locations[%u].format (%d) must be a vertex format of this device", location,
             (int)attribute->format);
    WN_REQUIRE(host, attribute->slot < WN_MAX_VERTEX_BUFFERS,
               "layout->locations[%u].slot must be below WN_MAX_VERTEX_BUFFERS", location);

    const uint32_t alignment = size % 4 == 0 ? 4 : size % 2 == 0 ? 2 : 1;
    const uint32_t stride = layout->slots[attribute->slot].stride;
    WN_REQUIRE(host,
               attribute->offset <= LARGEST_ATTRIBUTE_OFFSET && attribute->offset % alignment == 0,
               "layout->locations[%u].offset (%u) must be a multiple of %u, at most %d", location,
               attribute->offset, alignment, LARGEST_ATTRIBUTE_OFFSET);
    WN_REQUIRE(host, stride <= LARGEST_STRIDE && stride % alignment == 0,
               "layout->slots[%u].stride (%u) must be a multiple of %u, at most %d",
               attribute->slot, stride, alignment, LARGEST_STRIDE);
    return WN_OK;
}

static wn_result set_vertex_layout(wn_pass *pass, const wn_vertex_layout *layout)
{
    pass->vertices_changed = true;
    pass->vertices.layout = NULL;
    if (!layout) {
        return WN_OK;
    }
    wn_vertex_layout key;
    memset(&key, 0, sizeof key); /* Padding and what is unused, too. */
    for (uint32_t location = 0; location < WN_MAX_VERTEX_ATTRIBUTES; location++) {
        if (layout->locations[location].format) {
            WN_TRY(check_attribute(pass->context, layout, location));
            const uint32_t slot = layout->locations[location].slot;
            key.locations[location] = layout->locations[location];
            key.slots[slot].stride = layout->slots[slot].stride;
            key.slots[slot].per_instance = layout->slots[slot].per_instance;
        }
    }
    pass->vertices.layout = wn_intern(pass->context, &key, sizeof key);
    return pass->vertices.layout ? WN_OK : WN_ERROR_OUT_OF_MEMORY;
}

wn_result wn_set_vertex_layout(wn_pass *pass, const wn_vertex_layout *layout)
{
    WN_TRY(wn_pass_status(pass));
    return wn_pass_outcome(pass, set_vertex_layout(pass, layout));
}

static wn_result range_of(const wn_buffer *buffer, VkDeviceSize offset, uint32_t alignment,
                          VkDeviceSize size, wn_span *out)
{
    const wn_host *host = &buffer->context->host;
    const VkDeviceSize room = buffer->span.size;
    if (size == WN_WHOLE_SIZE) {
        size = offset < room ? room - offset : 0;
    }
    WN_REQUIRE(host, (offset & (alignment - 1)) == 0,
               "offset (%" PRIu64 ") must be a multiple of %u", offset, alignment);
    WN_REQUIRE(host, wn_fits(offset, size, room),
               "offset (%" PRIu64 ") + size (%" PRIu64 ") must fit the buffer's %" PRIu64 " bytes",
               offset, size, room);
    *out = wn_subspan(buffer->span, offset, size);
    return WN_OK;
}

static wn_result set_vertex_buffer(wn_pass *pass, uint32_t slot, const wn_buffer *buffer,
                                   VkDeviceSize offset, VkDeviceSize size)
{
    WN_REQUIRE(&pass->context->host, slot < WN_MAX_VERTEX_BUFFERS,
               "slot (%u) must be below WN_MAX_VERTEX_BUFFERS", slot);
    WN_TRY(wn_buffer_check(pass->context, buffer, "buffer", WN_BUFFER_VERTEX));
    pass->vertices_changed = true;
    return range_of(buffer, offset, 4, size, &pass->vertex_ranges[slot]);
}

wn_result wn_set_vertex_buffer(wn_pass *pass, uint32_t slot, const wn_buffer *buffer,
                               VkDeviceSize offset, VkDeviceSize size)
{
    WN_TRY(wn_pass_status(pass));
    return wn_pass_outcome(pass, set_vertex_buffer(pass, slot, buffer, offset, size));
}

static wn_result limit_by(wn_pass *pass, const wn_vertex_attribute *attribute)
{
    wn_vertices *vertices = &pass->vertices;
    const wn_vertex_stream stream = vertices->layout->slots[attribute->slot];
    const wn_span range = pass->vertex_ranges[attribute->slot];
    WN_CHECK(&pass->context->host, range.buffer, WN_ERROR_INVALID_OPERATION,
             "wn_set_vertex_buffer must fill slot %u, which the vertex layout reads",
             attribute->slot);
    const uint32_t end = attribute->offset + format_size(attribute->format);
    uint64_t elements = 0;
    if (range.size >= end) {
        elements = stream.stride > 0 ? (range.size - end) / stream.stride + 1 : UINT32_MAX;
    }
    /* Any instance reads an element with no stride, indexed or not. */
    uint32_t *limit = stream.per_instance || stream.stride == 0 ? &vertices->instance_limit
                                                                : &vertices->vertex_limit;
    *limit = (uint32_t)WN_MIN(*limit, elements);
    return WN_OK;
}

wn_result wn_pass_update_vertices(wn_pass *pass)
{
    wn_vertices *vertices = &pass->vertices;
    const wn_vertex_layout *layout = vertices->layout;
    *vertices = wn_no_vertices;
    vertices->layout = layout;
    for (uint32_t slot = 0; slot < WN_MAX_VERTEX_BUFFERS; slot++) {
        /* Vulkan can bind neither a gap nor the end of a buffer. */
        const wn_span *range = &pass->vertex_ranges[slot];
        const wn_span *bindable = range->size > 0 ? range : &pass->zeros;
        vertices->buffers[slot] = bindable->buffer;
        vertices->offsets[slot] = bindable->offset;
        vertices->slot_count = range->buffer ? slot + 1 : vertices->slot_count;
    }
    for (uint32_t location = 0; layout && location < WN_MAX_VERTEX_ATTRIBUTES; location++) {
        if (layout->locations[location].format) {
            WN_TRY(limit_by(pass, &layout->locations[location]));
        }
    }
    pass->vertices_changed = false;
    pass->bound.vertices = NULL;
    return WN_OK;
}

wn_result wn_index_range(const wn_context *context, const wn_buffer *buffer, wn_index_format format,
                         VkDeviceSize offset, VkDeviceSize size, wn_span *out)
{
    WN_TRY(wn_check_enum(&context->host, format, WN_INDEX_UINT8 + 1, "the index format"));
    WN_TRY(wn_buffer_check(context, buffer, "the index buffer", WN_BUFFER_INDEX));
    return range_of(buffer, offset, wn_index_size(format), size, out);
}

wn_result wn_set_index_buffer(wn_pass *pass, const wn_buffer *buffer, wn_index_format format,
                              VkDeviceSize offset, VkDeviceSize size)
{
    WN_TRY(wn_pass_status(pass));
    pass->index_format = format;
    return wn_pass_outcome(
        pass, wn_index_range(pass->context, buffer, format, offset, size, &pass->index_range));
}

wn_result wn_indices_in(const wn_host *host, const wn_span *range, wn_index_format format,
                        wn_indices *out)
{
    const uint32_t shift = wn_index_shift(format);
    WN_CHECK(host, range->buffer, WN_ERROR_INVALID_OPERATION,
             "wn_set_index_buffer must come before an indexed draw");
    WN_CHECK(host, range->offset >> shift << shift == range->offset, WN_ERROR_INVALID_OPERATION,
             "the index buffer's offset must be a multiple of the type's size");
    WN_CHECK(host, (range->offset + range->size) >> shift <= UINT32_MAX, WN_ERROR_LIMIT,
             "the bound indices must be among their VkBuffer's first 2^32");
    *out = (wn_indices){.buffer = range->buffer,
                        .address = range->address ? range->address - range->offset : 0,
                        .format = format,
                        .first = (uint32_t)(range->offset >> shift),
                        .count = (uint32_t)(range->size >> shift)};
    return WN_OK;
}
