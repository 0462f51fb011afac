/* A view's life, its camera and its outputs. */
#include "cull/view.h"

#include <string.h>

_Static_assert(offsetof(wn_view, viewpoint) == 0, "wn_viewpoint_of finds it there");
_Static_assert(WN_PLANES <= 8, "a viewpoint takes the frustum's planes");

static wn_result check_orders(const wn_host *host, const wn_view_desc *desc)
{
    WN_REQUIRE(host, desc->batch_orders || desc->batch_order_count == 0,
               "desc->batch_orders must not be null");
    WN_CHECK(host, desc->batch_order_count <= WN_MAX_BATCHES, WN_ERROR_LIMIT,
             "desc->batch_order_count must not pass WN_MAX_BATCHES");
    for (uint32_t i = 0; i < desc->batch_order_count; i++) {
        WN_CHECK(host, (uint32_t)desc->batch_orders[i] <= WN_ORDER_FRONT_TO_BACK,
                 WN_ERROR_INVALID_ENUM, "desc->batch_orders[%u] must be a wn_order", i);
    }
    return WN_OK;
}

static wn_result check_desc(const wn_context *context, const wn_view_desc *desc)
{
    const wn_host *host = &context->host;
    WN_REQUIRE(host, desc->batch_map || desc->batch_map_count == 0,
               "desc->batch_map must not be null");
    WN_CHECK(host, desc->batch_map_count <= WN_MAX_BATCHES, WN_ERROR_LIMIT,
             "desc->batch_map_count must not pass WN_MAX_BATCHES");
    for (uint32_t i = 0; i < desc->batch_map_count; i++) {
        WN_CHECK(host, desc->batch_map[i] < WN_MAX_BATCHES || desc->batch_map[i] == WN_NO_BATCH,
                 WN_ERROR_LIMIT, "desc->batch_map[%u] must be below WN_MAX_BATCHES, or WN_NO_BATCH",
                 i);
    }
    WN_TRY(check_orders(host, desc));
    WN_TRY(wn_check_enum(host, desc->grain, WN_GRAIN_TRIANGLES + 1, "desc->grain"));
    WN_CHECK(host,
             desc->grain != WN_GRAIN_MESH_TASKS || (context->features & WN_FEATURE_MESH_SHADER),
             WN_ERROR_UNSUPPORTED, "desc->grain needs WN_FEATURE_MESH_SHADER for mesh tasks");
    WN_CHECK(host, !desc->time_passes || context->properties.limits.timestampComputeAndGraphics,
             WN_ERROR_UNSUPPORTED, "desc->time_passes needs a device with timestamps");
    return WN_OK;
}

static wn_result create(wn_context *context, wn_scene *scene, const wn_view_desc *desc,
                        wn_view **out)
{
    const wn_view_desc given = desc ? *desc : (wn_view_desc){0};
    WN_REQUIRE(&context->host, out, "out must not be null");
    WN_TRY(check_desc(context, &given));

    const size_t map_size = given.batch_map_count * sizeof *given.batch_map;
    const size_t orders_size = given.batch_order_count * sizeof *given.batch_orders;
    wn_view *view = wn_allocate(&context->host, 1, sizeof *view + map_size + orders_size);
    if (!view) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    view->scene = scene;
    view->context = context;
    view->desc = given;
    view->desc.batch_map = map_size > 0 ? memcpy(view + 1, given.batch_map, map_size) : NULL;
    view->desc.batch_orders =
        orders_size > 0 ? memcpy((char *)(view + 1) + map_size, given.batch_orders, orders_size)
                        : NULL;
    for (uint32_t i = 0; scene && i < given.batch_order_count; i++) {
        view->sorts |= given.batch_orders[i] != WN_ORDER_ANY;
    }
    const wn_result result =
        wn_buffer_allocate(context, sizeof(WnView), 0, WN_MEMORY_DEVICE, &view->header);
    if (result != WN_OK) {
        wn_free(&context->host, view);
        return result;
    }
    view->viewpoint = (wn_viewpoint){
        .context = context, .address = view->header->span.address, .shadow = given.shadow};
    *out = view;
    return WN_OK;
}

wn_result wn_view_create(wn_scene *scene, const wn_view_desc *desc, wn_view **out)
{
    return scene ? create(scene->context, scene, desc, out) : WN_ERROR_INVALID_ARGUMENT;
}

wn_result wn_view_create_camera(wn_context *context, const wn_view_desc *desc, wn_view **out)
{
    return context ? create(context, NULL, desc, out) : WN_ERROR_INVALID_ARGUMENT;
}

static void free_retired(wn_context *context, wn_retiree *self)
{
    wn_free(&context->host, (char *)self - offsetof(wn_view, retiree));
}

void wn_view_destroy(wn_view *view)
{
    if (view) {
        wn_buffer_destroy(view->header);
        wn_buffer_destroy(view->list);
        wn_buffer_destroy(view->sorter.buffer);
        wn_buffer_destroy(view->walk.buffer);
        for (uint32_t eye = 0; eye < WN_EYES; eye++) {
            wn_buffer_destroy(view->pyramids[eye].buffer);
        }
        for (uint32_t set = 0; set < WN_SETS; set++) {
            wn_buffer_destroy(view->pools[set].buffer);
        }
        wn_free(&view->context->host, view->demand.commands);
        wn_draw_list_destroy(&view->context->host, &view->draws);
        wn_draw_table_discard(&view->context->host, &view->table);
        wn_buffer_destroy(view->table.store.buffer);
        wn_buffer_destroy(view->table.sorted.store.buffer);
        wn_report_destroy(view->context, view->reports);
        wn_gathered_destroy(view->context, view->gathered);
        wn_retire(view->context, &view->retiree, free_retired);
    }
}

static void aim(wn_eye *eye, const wn_camera *camera, const WnFrustum *frustum)
{
    for (int i = 0; i < 16; i++) {
        double sum = 0;
        for (int k = 0; k < 4; k++) {
            sum += (double)camera->projection[k * 4 + i % 4] * camera->view[i / 4 * 4 + k];
        }
        eye->view_projection[i] = (float)sum;
    }
    memset(eye->planes, 0, sizeof eye->planes);
    for (uint32_t p = 0; p < frustum->plane_count; p++) {
        wn_four_planes *four = &eye->planes[p / 4];
        four->normal[0][p % 4] = frustum->planes[p].x;
        four->normal[1][p % 4] = frustum->planes[p].y;
        four->normal[2][p % 4] = frustum->planes[p].z;
        four->offset[p % 4] = frustum->planes[p].w;
        four->slack[p % 4] = frustum->slack[p];
    }
}

static wn_result set_cameras(wn_view *view, const wn_camera *const *eyes, uint32_t eye_count)
{
    if (!view) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_TRY(wn_sight_of(view, eyes, eye_count, &view->sight));
    for (uint32_t eye = 0; eye < eye_count; eye++) {
        view->cameras[eye] = *eyes[eye];
        view->cameras[eye].lod_camera = NULL;
        aim(eye == 0 ? &view->viewpoint.left : &view->viewpoint.right, eyes[eye],
            &view->sight.frusta[eye]);
    }
    view->viewpoint.stereo = eye_count > 1;
    view->viewpoint.hidden_layers = eyes[0]->hidden_layers;
    view->viewpoint.aimed = true;
    view->has_camera = true;
    view->progress = (wn_progress){0};
    return WN_OK;
}

wn_result wn_view_set_camera(wn_view *view, const wn_camera *camera)
{
    return set_cameras(view, &camera, 1);
}

wn_result wn_view_set_stereo_cameras(wn_view *view, const wn_camera *left, const wn_camera *right)
{
    return set_cameras(view, (const wn_camera *const[]){left, right}, WN_EYES);
}

VkDeviceAddress wn_view_address(const wn_view *view)
{
    return view ? view->header->span.address : 0;
}

uint32_t wn_view_batch_count(const wn_view *view)
{
    return view ? view->table.batch_count : 0;
}

const wn_range *wn_view_ranges(const wn_view *view, uint32_t batch, wn_phase phase, uint32_t *count)
{
    uint32_t first = 0;
    uint32_t end = 0;
    if (batch < wn_view_batch_count(view) && (uint32_t)phase <= WN_PHASE_AGAINST_DEPTH) {
        const wn_batch_ranges *ranges = &view->table.batches[batch];
        first = ranges->first + (phase == WN_PHASE_LATE ? ranges->writing_depth : 0);
        end = ranges->first + (phase == WN_PHASE_EARLY ? ranges->writing_depth
                                                       : ranges->up_to[view->reports->sets - 1]);
    }
    if (count) {
        *count = end - first;
    }
    return first < end ? &view->table.ranges[first] : NULL;
}

wn_span wn_view_list(const wn_view *view)
{
    return wn_buffer_span(view ? view->list : NULL);
}

wn_list_entry wn_list_entry_decode(uint32_t entry)
{
    return (wn_list_entry){.index = entry & WN_ENTRY_INDEX_MASK,
                           .lod = entry >> WN_ENTRY_LOD_SHIFT & WN_ENTRY_LOD_MASK,
                           .mirrored = (entry & WN_ENTRY_MIRRORED) != 0,
                           .receives_shadows = (entry & WN_ENTRY_RECEIVES_SHADOWS) != 0};
}
