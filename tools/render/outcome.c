#include "render/outcome.h"

#include "cli/input.h"
#include "cli/print.h"

/* Each kind of room shows what it needs only once the kind before it suffices. */
enum { FRAMES_TO_GROW = 4 };

static bool draw_frames(const render_request *request, renderer *r, const model_camera *camera,
                        capture *last)
{
    for (uint32_t left = request->frames; left > 0; left--) {
        VkCommandBuffer cmd;
        TRY(wn_device_begin_frame(r->device, &cmd));
        if (!renderer_draw(cmd, r, camera) ||
            (left == 1 && !capture_record(cmd, r, camera, &request->paths, last))) {
            return false;
        }
        TRY(wn_device_submit(r->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
        /* A view's room grows by what completed frames asked for. */
        TRY(wn_device_wait(r->device));
    }
    return true;
}

bool draw_and_save(const render_request *request, renderer *r, const model_camera *camera,
                   outcome *out)
{
    out->device = wn_device_get_handles(r->device)->properties;
    /* The reference waits for room, since a whole LOD has other pixels than the cut. */
    uint32_t attempts = request->settings.cull == CULL_NONE ? FRAMES_TO_GROW : 1;
    bool succeeded = true;
    for (bool saved = false; succeeded && !saved;) {
        capture last = {0};
        succeeded = draw_frames(request, r, camera, &last) && renderer_stats(r, &out->stats);
        saved = succeeded && (--attempts == 0 || out->stats.fallbacks == 0);
        succeeded = succeeded && (!saved || capture_save(&last));
        capture_destroy(&last);
    }
    return succeeded;
}

static void print_row(const char *name, uint64_t in_scene, uint64_t drawn)
{
    const double saved = in_scene > 0 ? 1 - (double)drawn / (double)in_scene : 0;
    printf("  %-10s %15s %15s %8.1f%%\n", name, grouped(in_scene).text, grouped(drawn).text,
           100 * saved);
}

static void print_summary(const render_request *request, const placed *total, const outcome *result)
{
    const render_settings *settings = &request->settings;
    const wn_view_stats *stats = &result->stats;
    printf("%s at %ux%u with --cull %s, on %s\n\n", request->input, settings->size[0],
           settings->size[1], cull_level_name(settings->cull), result->device.deviceName);
    printf("  %-10s %15s %15s %9s\n", "", "in the scene", "drawn", "saved");
    print_row("instances", stats->instances, stats->instances_drawn);
    print_row("triangles", total->triangles, stats->vertices / 3);
    print_row("draws", total->parts, stats->commands);
    if (settings->cull >= CULL_OCCLUSION) {
        printf("\nOf the instances drawn, %s came late, after the depth pyramid.\n",
               grouped(stats->instances_late).text);
    }
    if (stats->fallbacks > 0) {
        printf("%s parts were drawn whole while the view's room grew; add --frames %d.\n",
               grouped(stats->fallbacks).text, FRAMES_TO_GROW);
    }
    if (request->paths.picture) {
        printf("\nThe picture is in %s\n", request->paths.picture);
    } else {
        printf("\nAdd -o FILE.png to keep the picture.\n");
    }
}

bool report_outcome(const render_request *request, const model *m, const outcome *result)
{
    const placed total = count_placed(m);
    if (!request->json) {
        print_summary(request, &total, result);
        return true;
    }
    const wn_view_stats *stats = &result->stats;
    /* clang-format off */
    return print_json(json_pack("{ss ss sI sI sI sI sI sI sI sI sI}",
        "device", result->device.deviceName,
        "cull", cull_level_name(request->settings.cull),
        "instances", (json_int_t)stats->instances,
        "instances_drawn", (json_int_t)stats->instances_drawn,
        "instances_late", (json_int_t)stats->instances_late,
        "triangles", (json_int_t)total.triangles,
        "triangles_drawn", (json_int_t)(stats->vertices / 3),
        "meshlets_drawn", (json_int_t)stats->meshlets_drawn,
        "fallbacks", (json_int_t)stats->fallbacks,
        "commands", (json_int_t)stats->commands,
        "dropped", (json_int_t)stats->dropped));
    /* clang-format on */
}
