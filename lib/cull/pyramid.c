/* wn_cmd_build_pyramids: first all that can fail, then the recording, which cannot. */
#include "cull/view.h"
#include "gpu/bindings.h"

#include <math.h>
#include <winnow/pyramid.h>

enum { MOST_PYRAMIDS = WN_MAX_VIEWS * WN_EYES, LAST_TOP_TEXEL = 3 };

typedef struct build {
    wn_pyramid *pyramid;
    wn_buffer *larger; /* If the pyramid's own is too small. */
    WnPyramid test;
    WnPyramidPush push;
    wn_kernel kernel;
    VkDescriptorSet image;
} build;

/* The gap between stored depths, or a negative number for a format that holds none. */
static float depth_step(VkFormat format)
{
    switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_D16_UNORM_S8_UINT:
        return 1.01F / 65535;
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D24_UNORM_S8_UINT:
        return 2.0F / 16777215; /* Reading it as a float rounds by as much again. */
    case VK_FORMAT_D32_SFLOAT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
        return 0;
    default:
        return -1;
    }
}

static wn_result check_depth(const wn_host *host, const wn_depth *depth, const VkViewport *v,
                             uint32_t i)
{
    const float limit = WN_MAX_VIEWPORT;
    WN_REQUIRE(host, depth->view, "depths[%u].view must not be null", i);
    WN_REQUIRE(host, depth_step(depth->format) >= 0, "depths[%u].format must be a depth format", i);
    WN_REQUIRE(host, wn_is_sample_count(depth->samples),
               "depths[%u].samples must be a power of two, at most 64", i);
    WN_REQUIRE(host, wn_sampled_layout(depth->layout),
               "depths[%u].layout must be one that shaders can sample in", i);
    WN_REQUIRE(host, depth->margin >= 0 && isfinite(depth->margin),
               "depths[%u].margin must be finite and not negative", i);
    WN_CHECK(host, v->width <= limit && fabsf(v->height) <= limit, WN_ERROR_LIMIT,
             "depths[%u].viewport must not be larger than WN_MAX_VIEWPORT", i);
    WN_REQUIRE(host,
               v->width > 0 && v->height != 0 && fabsf(v->x) <= 2 * limit &&
                   fabsf(v->y) <= 2 * limit,
               "depths[%u].viewport must have a width and a height, and lie near the image", i);
    WN_REQUIRE(host, 0 <= v->minDepth && v->minDepth < v->maxDepth && v->maxDepth <= 1,
               "depths[%u].viewport must have 0 <= minDepth < maxDepth <= 1", i);
    return WN_OK;
}

/* The pixels that a viewport touches along one axis. Its size may be negative. */
static void touched_pixels(float start, float size, int32_t *first, uint32_t *last_from_first)
{
    const float low = floorf(fminf(start, start + size));
    *first = (int32_t)low;
    *last_from_first = (uint32_t)fmaxf(ceilf(fmaxf(start, start + size)) - low - 1, 0);
}

static void describe(const wn_context *context, const wn_camera *camera, const wn_depth *depth,
                     const VkViewport *viewport, build *b)
{
    WnPyramidPush *push = &b->push;
    touched_pixels(viewport->x, viewport->width, &push->left, &push->last_x);
    touched_pixels(viewport->y, viewport->height, &push->top, &push->last_y);
    push->pitch = wn_round_up(push->last_x + 1, WN_PYRAMID_TILE) + WN_PYRAMID_SPARE;
    push->rows = wn_round_up(push->last_y + 1, WN_PYRAMID_TILE);
    push->top_level = WN_PYRAMID_TILE_LEVELS;
    while (WN_MAX(push->last_x, push->last_y) >> push->top_level > LAST_TOP_TEXEL) {
        push->top_level++;
    }
    push->sign = (float)wn_nearness_sign(camera->depth_test);

    const bool multisampled = depth->samples > 1;
    const float snapping = ldexpf(1, -(int)context->properties.limits.subPixelPrecisionBits);
    b->kernel = multisampled ? WN_KERNEL_PYRAMID_SAMPLES : WN_KERNEL_PYRAMID;
    b->test = (WnPyramid){.last_x = (float)push->last_x,
                          .last_y = (float)push->last_y,
                          .spread = snapping + (multisampled ? 0.5F : 0),
                          .depth_margin = depth_step(depth->format) + depth->margin,
                          .pitch = push->pitch,
                          .rows = push->rows,
                          .top_level = push->top_level};
    wn_project_to_pyramid(camera, viewport, push->left, push->top, &b->test);
}

static wn_result prepare(wn_view *view, uint32_t eye, const wn_depth *depths, uint32_t i, build *b)
{
    wn_context *context = view->context;
    const wn_camera *camera = &view->cameras[eye];
    const wn_depth *depth = &depths[i];
    VkViewport viewport = depth->viewport;
    if (viewport.width == 0 && viewport.height == 0) {
        viewport.width = (float)camera->width;
        viewport.height = (float)camera->height;
    }
    if (viewport.minDepth == 0 && viewport.maxDepth == 0) {
        viewport.maxDepth = 1;
    }
    WN_TRY(check_depth(&context->host, depth, &viewport, i));
    describe(context, camera, depth, &viewport, b);
    WN_TRY(wn_kernel_load(context, b->kernel));

    b->pyramid = &view->pyramids[eye];
    const VkDeviceSize size = sizeof(float) * b->push.pitch * b->push.rows * 3 / 2;
    if (wn_buffer_span(b->pyramid->buffer).size < size) {
        WN_TRY(wn_buffer_allocate(context, size, 0, WN_MEMORY_DEVICE, &b->larger));
        wn_name_buffer(b->larger, "depth pyramid");
    }
    const wn_texture_slots image = {.mask = 1,
                                    .at = {{wn_shared_sampler(context, WN_SAMPLING_NEAREST),
                                            depth->view, wn_sampled_layout(depth->layout)}}};
    return wn_texture_set(context, &image, &b->image);
}

static wn_result prepare_all(wn_view *const *views, uint32_t view_count, const wn_depth *depths,
                             build *builds, uint32_t *count)
{
    uint32_t position = 0;
    for (uint32_t i = 0; i < view_count; i++) {
        for (uint32_t eye = 0; eye < views[i]->sight.criteria.eye_count; eye++, position++) {
            if (views[i]->desc.occlusion) {
                build *b = &builds[(*count)++];
                *b = (build){0};
                WN_TRY(prepare(views[i], eye, depths, position, b));
            }
        }
    }
    return WN_OK;
}

/* Returns whether the last build has left a summit ready for this one. */
static bool adopt(build *b)
{
    const WnPyramid last = b->pyramid->test;
    if (b->larger) {
        wn_buffer_destroy(b->pyramid->buffer);
        b->pyramid->buffer = b->larger;
    }
    b->test.texels = b->push.texels = b->pyramid->buffer->span.address;
    b->test.summit = b->push.summit = !last.summit;
    b->pyramid->test = b->test;
    return last.pitch == b->test.pitch && last.rows == b->test.rows;
}

static void reset_summit(VkCommandBuffer cmd, const wn_context *context, const wn_pyramid *pyramid)
{
    const WnPyramid *layout = &pyramid->test;
    const VkDeviceSize pitch = layout->pitch;
    const uint32_t first = WN_PYRAMID_ROW(layout->rows, layout->summit, WN_PYRAMID_TILE_LEVELS + 1);
    const wn_span rows =
        wn_words_at(pyramid->buffer->span, pitch * first, pitch * (layout->rows / WN_PYRAMID_TILE));
    context->vk.CmdFillBuffer(cmd, rows.buffer, rows.offset, rows.size, WN_SUMMIT_RESET);
}

static void record(VkCommandBuffer cmd, const wn_context *context, build *builds, uint32_t count)
{
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    bool resized = false;
    for (build *b = builds; b < builds + count; b++) {
        if (!adopt(b)) {
            reset_summit(cmd, context, b->pyramid);
            resized = true;
        }
    }
    if (resized) {
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
    }
    for (const build *b = builds; b < builds + count; b++) {
        wn_cmd_bind_textures(cmd, context, VK_PIPELINE_BIND_POINT_COMPUTE, b->image);
        wn_cmd_kernel(cmd, context, b->kernel, &b->push, sizeof b->push,
                      b->push.last_x / WN_PYRAMID_TILE + 1, b->push.last_y / WN_PYRAMID_TILE + 1);
    }
    wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
}

wn_result wn_cmd_build_pyramids(VkCommandBuffer cmd, wn_view *const *views, uint32_t view_count,
                                const wn_depth *depths)
{
    if (view_count == 0) {
        return WN_OK;
    }
    WN_TRY(wn_check_views(cmd, views, view_count));
    WN_REQUIRE(&views[0]->context->host, depths, "depths must not be null");
    build builds[MOST_PYRAMIDS];
    uint32_t count = 0;
    const wn_result result = prepare_all(views, view_count, depths, builds, &count);
    if (result != WN_OK) {
        for (uint32_t i = 0; i < count; i++) {
            wn_buffer_free(builds[i].larger);
        }
        return result;
    }
    if (count > 0) {
        record(cmd, views[0]->context, builds, count);
    }
    for (uint32_t i = 0; i < view_count; i++) {
        wn_current_progress(views[i])->pyramids = true;
    }
    return WN_OK;
}

wn_pyramid_level wn_view_pyramid_level(const wn_view *view, uint32_t eye, uint32_t level)
{
    const wn_pyramid *pyramid = view && eye < WN_EYES ? &view->pyramids[eye] : NULL;
    if (!pyramid || !pyramid->buffer || level > pyramid->test.top_level) {
        return (wn_pyramid_level){0};
    }
    const WnPyramid *layout = &pyramid->test;
    wn_pyramid_level found = {.texels = pyramid->buffer->span,
                              .width = ((uint32_t)layout->last_x >> level) + 1,
                              .height = ((uint32_t)layout->last_y >> level) + 1,
                              .pitch = layout->pitch};
    if (level > 0) {
        const uint32_t column = WN_PYRAMID_COLUMN(layout->pitch - WN_PYRAMID_SPARE, level);
        const uint32_t row = WN_PYRAMID_ROW(layout->rows, layout->summit, level);
        const VkDeviceSize skipped = sizeof(float) * (layout->pitch * row + column);
        found.texels.offset += skipped;
        found.texels.address += skipped;
    }
    found.texels.size = sizeof(float) * ((found.height - 1) * found.pitch + found.width);
    return found;
}
