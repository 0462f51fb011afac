#include "render/renderer.h"

#include "cli/gpu.h"
#include "cli/input.h"
#include "cli/print.h"

enum { MOST_VIEWS = 1 + CASCADE_COUNT };

/* The camera and then any cascades: a frame culls them all together. */
typedef struct frame_views {
    wn_view *views[MOST_VIEWS];
    wn_target *targets[MOST_VIEWS];
    uint32_t count;
} frame_views;

static frame_views views_of(const renderer *r)
{
    frame_views all = {.views = {r->view}, .targets = {r->target}, .count = 1};
    for (int i = 0; r->settings.shadows && i < CASCADE_COUNT; i++, all.count++) {
        all.views[all.count] = r->shadows.views[i];
        all.targets[all.count] = r->shadows.maps[i];
    }
    return all;
}

wn_context *renderer_context(const renderer *r)
{
    return wn_device_get_handles(r->device)->context;
}

static bool remake_surfaces(renderer *r, bool direct)
{
    surfaces_destroy(&r->surfaces);
    return surfaces_create(renderer_context(r), r->model, &r->resident, direct, &r->surfaces);
}

static bool remake_target(renderer *r)
{
    const wn_target_desc desc = {.width = r->settings.size[0],
                                 .height = r->settings.size[1],
                                 .colour_format = VK_FORMAT_R8G8B8A8_SRGB,
                                 .depth_format = VK_FORMAT_D32_SFLOAT,
                                 .samples = r->settings.samples};
    wn_target_destroy(r->target);
    r->target = NULL;
    return wn_target_create(renderer_context(r), &desc, &r->target) == WN_OK;
}

/* Meshlets are told apart by marks on each LOD's vertices, which a cut does not have. */
static bool uses_whole_lods(const render_settings *settings)
{
    return settings->whole_lods || settings->paint == PAINT_MESHLET;
}

static bool remake_views(renderer *r)
{
    const render_settings *settings = &r->settings;
    static const wn_grain grains[CULL_LEVEL_COUNT] = {
        [CULL_MESHLETS] = WN_GRAIN_MESHLETS, [CULL_TRIANGLES] = WN_GRAIN_TRIANGLES};
    const wn_view_desc desc = {.occlusion = settings->cull >= CULL_OCCLUSION,
                               .grain = grains[settings->cull],
                               .whole_lods = uses_whole_lods(settings)};
    wn_view_destroy(r->view);
    shadows_destroy(&r->shadows);
    r->view = NULL;
    r->shadows = (shadows){0};
    const wn_view_desc sorting = glass_sorted_in(&r->surfaces.glass, r->model, desc);
    TRY(wn_view_create(r->resident.scene, &sorting, &r->view));
    return !settings->shadows ||
           shadows_create(renderer_context(r), &r->surfaces,
                          cascade_size(settings->size[0], settings->size[1]), desc, &r->shadows);
}

bool renderer_configure(renderer *r, const render_settings *settings)
{
    const render_settings *old = &r->settings;
    const bool direct = settings->cull == CULL_NONE && settings->lod_error == 0;
    const bool new_surfaces = !r->surfaces.values || direct != r->surfaces.direct;
    const bool new_target = settings->size[0] != old->size[0] ||
                            settings->size[1] != old->size[1] || settings->samples != old->samples;
    const bool new_views = !r->view || settings->cull != old->cull ||
                           uses_whole_lods(settings) != uses_whole_lods(old) ||
                           settings->shadows != old->shadows || (settings->shadows && new_target);
    r->settings = *settings;
    return (!new_target || remake_target(r)) && (!new_surfaces || remake_surfaces(r, direct)) &&
           (!new_views || remake_views(r));
}

bool renderer_create(wn_device *device, const model *m, const ball *extent,
                     const render_settings *settings, renderer *out)
{
    *out = (renderer){
        .model = m, .extent = *extent, .device = device, .shadow_reach = shadow_reach(m, extent)};
    return gpu_model_create(device, m, &out->resident) &&
           sky_create(renderer_context(out), &out->sky) && renderer_configure(out, settings);
}

void renderer_destroy(renderer *r)
{
    shadows_destroy(&r->shadows);
    wn_view_destroy(r->view);
    sky_destroy(&r->sky);
    surfaces_destroy(&r->surfaces);
    gpu_model_destroy(&r->resident);
    wn_target_destroy(r->target);
}

wn_camera renderer_camera(const renderer *r, const model_camera *from)
{
    const render_settings *settings = &r->settings;
    wn_camera camera = camera_matrices(from, settings->size[0], settings->size[1]);
    camera.ignore_frustum = settings->cull == CULL_NONE;
    camera.lod_error = settings->lod_error > 0 ? settings->lod_error : WN_LOD_FINEST;
    camera.samples = settings->samples;
    camera.draw_distance = settings->draw_distance;
    camera.min_pixels = settings->min_pixels;
    return camera;
}

static bool aim(const renderer *r, const model_camera *from)
{
    const wn_camera camera = renderer_camera(r, from);
    TRY(wn_scene_set_origin(r->resident.scene, from->position));
    TRY(wn_view_set_camera(r->view, &camera));
    if (r->settings.shadows) {
        wn_camera cascades[CASCADE_COUNT];
        fit_cascades(from, &camera, &r->extent, r->shadow_reach, cascades);
        if (!shadows_aim(&r->shadows, cascades, &r->surfaces)) {
            return false;
        }
    }
    return surfaces_aim(&r->surfaces, from, from->position, &r->extent) &&
           sky_aim(&r->sky, from, (float)camera.width / (float)camera.height);
}

static surface_style shading_of(const renderer *r)
{
    if (r->settings.paint == PAINT_MESHLET) {
        return SURFACE_MESHLETS;
    }
    return r->settings.shadows ? SURFACE_SHADOWED : SURFACE_SUNLIT;
}

bool renderer_draw_survivors(wn_pass *pass, const renderer *r)
{
    const surface_style style = shading_of(r);
    if (r->settings.paint == PAINT_PHASE && r->settings.cull >= CULL_OCCLUSION) {
        return surfaces_draw(pass, &r->surfaces, style, r->view, WN_PHASE_EARLY) &&
               surfaces_draw(pass, &r->surfaces, style, r->view, WN_PHASE_LATE);
    }
    return surfaces_draw(pass, &r->surfaces, style, r->view, WN_PHASE_ALL);
}

bool renderer_draw_sky_and_glass(wn_pass *pass, const renderer *r)
{
    return sky_draw(pass, &r->sky) &&
           surfaces_draw_glass(pass, &r->surfaces, shading_of(r), r->view);
}

static bool draw_picture(wn_pass *pass, const renderer *r, wn_phase phase)
{
    const bool last = phase != WN_PHASE_EARLY;
    bool drawn;
    if (r->settings.shadows) {
        /* The shadow maps are whole only after the late phase. So the early one lays down depth,
         * and the late one shades the survivors of both. */
        drawn = last ? renderer_draw_survivors(pass, r)
                     : surfaces_draw(pass, &r->surfaces, SURFACE_DEPTH_ONLY, r->view, phase);
    } else {
        drawn = surfaces_draw(pass, &r->surfaces, shading_of(r), r->view, phase);
    }
    /* The sky follows the rest, so that only what is left uncovered is shaded. */
    return drawn && (!last || renderer_draw_sky_and_glass(pass, r));
}

static bool draw_view(VkCommandBuffer cmd, const renderer *r, const wn_pass_desc *desc,
                      wn_phase phase)
{
    wn_pass *pass;
    TRY(wn_begin_pass(cmd, renderer_context(r), desc, &pass));
    const bool drawn = desc->camera == r->view
                           ? draw_picture(pass, r, phase)
                           : surfaces_draw(pass, &r->surfaces, SURFACE_CASTER, desc->camera, phase);
    return wn_end_pass(pass) == WN_OK && drawn;
}

static bool cull_and_draw(VkCommandBuffer cmd, const renderer *r, const frame_views *all,
                          wn_phase phase)
{
    static const struct {
        const char *cull, *draw;
    } names[] = {[WN_PHASE_ALL] = {"cull", "draw"},
                 [WN_PHASE_EARLY] = {"early cull", "early draw"},
                 [WN_PHASE_LATE] = {"late cull", "late draw"}};
    if (!r->surfaces.direct) {
        TRY(wn_cmd_cull(cmd, all->views, all->count, phase));
        stopwatch_lap(cmd, r->stopwatch, names[phase].cull);
    }
    const wn_clear *clear = phase == WN_PHASE_LATE ? NULL : &(wn_clear){.depth = 0};
    bool drawn = true;
    /* Backwards, since the camera samples what the cascades draw. */
    for (uint32_t i = all->count; drawn && i-- > 0;) {
        const wn_pass_desc desc = {.camera = all->views[i], .target = all->targets[i]};
        TRY(wn_cmd_begin_target(cmd, all->targets[i], clear));
        drawn = draw_view(cmd, r, &desc, phase);
        TRY(wn_cmd_end_target(cmd, all->targets[i]));
    }
    stopwatch_lap(cmd, r->stopwatch, names[phase].draw);
    return drawn;
}

static bool build_pyramids(VkCommandBuffer cmd, const renderer *r, const frame_views *all)
{
    wn_depth depths[MOST_VIEWS];
    for (uint32_t i = 0; i < all->count; i++) {
        const wn_target_handles *target = wn_target_get_handles(all->targets[i]);
        depths[i] = (wn_depth){.view = target->depth.view,
                               .format = target->desc.depth_format,
                               .samples = target->desc.samples};
    }
    TRY(wn_cmd_build_pyramids(cmd, all->views, all->count, depths));
    stopwatch_lap(cmd, r->stopwatch, "pyramid");
    return true;
}

bool renderer_draw(VkCommandBuffer cmd, renderer *r, const model_camera *camera)
{
    if (!surfaces_paint(cmd, renderer_context(r), &r->surfaces, r->settings.paint) ||
        !aim(r, camera)) {
        return false;
    }
    glass_sort_panes(&r->surfaces.glass, r->model, camera);
    TRY(wn_cmd_update_scene(cmd, r->resident.scene));
    stopwatch_lap(cmd, r->stopwatch, "scene update");
    const frame_views all = views_of(r);
    if (r->settings.cull < CULL_OCCLUSION) {
        return cull_and_draw(cmd, r, &all, WN_PHASE_ALL);
    }
    return cull_and_draw(cmd, r, &all, WN_PHASE_EARLY) && build_pyramids(cmd, r, &all) &&
           cull_and_draw(cmd, r, &all, WN_PHASE_LATE);
}

bool renderer_stats(const renderer *r, wn_view_stats *out)
{
    if (!r->surfaces.direct) {
        return wn_view_get_stats(r->view, out) == WN_OK || complain("no frame has completed");
    }
    const placed total = count_placed(r->model);
    *out = (wn_view_stats){.instances = r->model->instance_count,
                           .instances_drawn = r->model->instance_count,
                           .commands = (uint32_t)total.parts,
                           .vertices = 3 * total.triangles};
    return true;
}
