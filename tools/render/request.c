#include "render/request.h"

#include "cli/input.h"
#include "cli/output.h"
#include "cli/print.h"

#include <cglm/util.h>
#include <string.h>

#define CULL_LEVELS "none, frustum, occlusion, meshlets or triangles"
#define PAINTS "material, instance, meshlet, lod or phase"

const char *cull_level_name(cull_level level)
{
    static const char *const names[CULL_LEVEL_COUNT] = {"none", "frustum", "occlusion", "meshlets",
                                                        "triangles"};
    return names[level];
}

static const char *parse_cull_level(const char *text, void *out)
{
    for (cull_level level = 0; level < CULL_LEVEL_COUNT; level++) {
        if (strcmp(text, cull_level_name(level)) == 0) {
            *(cull_level *)out = level;
            return NULL;
        }
    }
    return CULL_LEVELS;
}

static const char *parse_paint(const char *text, void *out)
{
    for (paint each = 0; each < PAINT_COUNT; each++) {
        if (strcmp(text, paint_name(each)) == 0) {
            *(paint *)out = each;
            return NULL;
        }
    }
    return PAINTS;
}

static const char *parse_samples(const char *text, void *out)
{
    const uint32_t *samples = out;
    const bool valid = !parse_count(text, out) && *samples <= 64 && !(*samples & (*samples - 1));
    return valid ? NULL : "1, 2, 4, 8, 16, 32 or 64";
}

static const char *parse_fov(const char *text, void *out)
{
    float degrees;
    if (parse_amount(text, &degrees) || degrees < 0.001F || degrees > 179.999F) {
        return "from 0.001 to 179.999 degrees";
    }
    *(float *)out = glm_rad(degrees);
    return NULL;
}

static const char *parse_position(const char *text, void *out)
{
    const double *point = out;
    const char *expected = parse_point(text, out);
    for (int i = 0; !expected && i < 3; i++) {
        if (fabs(point[i]) > WN_MAX_COORDINATE) {
            expected = "nearer than 1e18 to zero on each axis";
        }
    }
    return expected;
}

static bool check_files_differ(const render_request *request)
{
    const struct {
        const char *role, *path;
    } files[] = {{"INPUT", input_is_file(request->input) ? request->input : NULL},
                 {"-o", request->paths.picture},
                 {"--depth", request->paths.depth},
                 {"--drawn", request->paths.drawn}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t j = 0; j < i; j++) {
            if (files[i].path && files[j].path && would_overwrite(files[i].path, files[j].path)) {
                return complain("%s %s is the same file as %s", files[i].role, files[i].path,
                                files[j].role);
            }
        }
    }
    return true;
}

static bool check_combination(const render_request *request)
{
    const camera_request *camera = &request->camera;
    const render_settings *settings = &request->settings;
    if (camera->has_index && (camera->has_eye || camera->has_target)) {
        return complain("--camera cannot be combined with --eye or --target");
    }
    if (camera->has_target && !camera->has_eye) {
        return complain("--target needs --eye");
    }
    if (camera->has_target && distance_between(camera->eye, camera->target) == 0) {
        return complain("--eye and --target must differ");
    }
    if (settings->cull == CULL_NONE && (settings->draw_distance > 0 || settings->min_pixels > 0)) {
        return complain("--cull none rejects nothing, so it cannot be combined with "
                        "--draw-distance or --min-pixels");
    }
    return check_files_differ(request);
}

status parse_render_request(const render_usage *command, int argc, char **argv, render_request *out)
{
    *out = (render_request){
        .camera.y_fov = glm_rad(60),
        .settings = {.size = {1280, 720}, .samples = 1, .cull = CULL_MESHLETS, .lod_error = 1},
        .frames = command->default_frames};
    camera_request *camera = &out->camera;
    render_settings *settings = &out->settings;
    const option options[] = {
        {"-o", "PNG", "Write the picture", parse_path, &out->paths.picture, NULL},
        {"--depth", "PFM", "Write the distance along the view axis; 0 for nothing", parse_path,
         &out->paths.depth, NULL},
        {"--drawn", "TXT", "Write the names of the nodes that were drawn", parse_path,
         &out->paths.drawn, NULL},
        {"--size", "WxH", "Size of the picture (default 1280x720)", parse_size, settings->size,
         NULL},
        {"--msaa", "N", "Samples a pixel (default 1)", parse_samples, &settings->samples, NULL},
        {"--shadows", NULL, "Draw the sun's shadows, in four cascades", NULL, NULL,
         &settings->shadows},
        {"--colour", "BY", PAINTS " (default material)", parse_paint, &settings->paint, NULL},
        {"--camera", "N", "Use the input's camera N (default: its first, else an overview)",
         parse_index, &camera->index, &camera->has_index},
        {"--eye", "X,Y,Z", "Look from this point instead", parse_position, camera->eye,
         &camera->has_eye},
        {"--target", "X,Y,Z", "Look at this point (default: the scene's centre)", parse_position,
         camera->target, &camera->has_target},
        {"--fov", "DEG", "Vertical field of view (default: the camera's, or 60)", parse_fov,
         &camera->y_fov, &camera->has_fov},
        {"--cull", "LEVEL", CULL_LEVELS " (default meshlets)", parse_cull_level, &settings->cull,
         NULL},
        {"--lod-error", "PIXELS", "Error to tolerate; 0 for the finest LOD (default 1)",
         parse_amount, &settings->lod_error, NULL},
        {"--draw-distance", "UNITS", "Drop what is wholly farther from the eye", parse_amount,
         &settings->draw_distance, NULL},
        {"--min-pixels", "PIXELS", "Drop what is fewer pixels across", parse_amount,
         &settings->min_pixels, NULL},
        {"--frames", "N", command->frames_help, parse_count, &out->frames, NULL},
        device_option(&out->gpu),
        validate_option(&out->gpu),
        json_option(&out->json),
    };
    const usage use = {.command = command->command,
                       .description = command->description,
                       .options = options,
                       .option_count = COUNT_OF(options)};
    const status parsed = parse_arguments(&use, argc, argv, &out->input);
    return parsed == STATUS_OK && !check_combination(out) ? STATUS_USAGE : parsed;
}

bool load_requested(const render_request *request, bool for_any_settings, model *out)
{
    const capture_paths *paths = &request->paths;
    *out = (model){0};
    const render_settings *settings = &request->settings;
    const bool with_lods = for_any_settings || settings->lod_error > 0;
    const bool bakes =
        with_lods || settings->cull >= CULL_MESHLETS || settings->paint == PAINT_MESHLET;
    return check_files_differ(request) && load_input(request->input, out) &&
           spares_input(paths->picture, out) && spares_input(paths->depth, out) &&
           spares_input(paths->drawn, out) &&
           (!bakes || bake_input(request->input, with_lods, out));
}

static bool camera_from_model(const render_request *request, const model *m, uint32_t index,
                              model_camera *out)
{
    if (index >= m->camera_count) {
        return complain("--camera %u: %s has %u camera%s, numbered from 0", index, request->input,
                        m->camera_count, m->camera_count == 1 ? "" : "s");
    }
    *out = m->cameras[index];
    if (out->fault) {
        return complain("%s: camera %u %s", request->input, index, out->fault);
    }
    if (request->camera.has_fov) {
        out->y_fov = request->camera.y_fov;
        return !out->orthographic || complain("--fov: camera %u is orthographic", index);
    }
    return true;
}

bool requested_camera(const render_request *request, const model *m, const ball *extent,
                      model_camera *out)
{
    const camera_request *wanted = &request->camera;
    if (wanted->has_eye) {
        const double *target = wanted->has_target ? wanted->target : extent->centre;
        if (distance_between(wanted->eye, target) == 0) {
            return complain("--eye is at the scene's centre, so it needs a --target");
        }
        *out = camera_looking_at(wanted->eye, target, wanted->y_fov);
        return true;
    }
    if (wanted->has_index) {
        return camera_from_model(request, m, wanted->index, out);
    }
    for (uint32_t i = 0; i < m->camera_count; i++) {
        if (!m->cameras[i].fault) {
            return camera_from_model(request, m, i, out);
        }
    }
    const uint32_t *size = request->settings.size;
    *out = camera_overview(extent, wanted->y_fov, (float)size[0] / (float)size[1]);
    return true;
}
