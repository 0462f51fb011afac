/* From a camera's matrices to what the cull tests against. All of it is derived from the rows of
 * projection * view, in double, so no convention of the projection needs to be known. */
#include "cull/view.h"

#include <float.h>
#include <math.h>

enum { X, Y, Z, W };

/* Pixels that the rasteriser's snapping may move a vertex, at the coarsest precision allowed. */
static const double SNAPPING = 1.0 / 16;

/* An instance is tried as an occluder once its radius is this much of the viewport's height. */
static const double SEED_SIZE = 1.0 / 24;

/* Under this radius in pixels, an instance hides little and may cover no sample next frame, so it
 * is left to the late phase. */
static const double LEAST_OCCLUDER = 1.5;

typedef struct row {
    double value[4];
    double magnitude[4]; /* What it would be had nothing cancelled, which its error follows. */
} row;

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double *a, const double *b, double *out)
{
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

static wn_vec4 to_vec4(double x, double y, double z, double w)
{
    return (wn_vec4){(float)x, (float)y, (float)z, (float)w};
}

static void clip_rows(const wn_camera *camera, row clip[4])
{
    for (int r = 0; r < 4; r++) {
        clip[r] = (row){0};
        for (int c = 0; c < 4; c++) {
            for (int k = 0; k < 4; k++) {
                const double term = (double)camera->projection[k * 4 + r] * camera->view[c * 4 + k];
                clip[r].value[c] += term;
                clip[r].magnitude[c] += fabs(term);
            }
        }
    }
}

static row mix(const row *a, double weight_a, const row *b, double weight_b)
{
    row out;
    for (int c = 0; c < 4; c++) {
        out.value[c] = a->value[c] * weight_a + b->value[c] * weight_b;
        out.magnitude[c] = a->magnitude[c] * fabs(weight_a) + b->magnitude[c] * fabs(weight_b);
    }
    return out;
}

static double error_per_unit(const row *r)
{
    return WN_ROUNDING * fmax(r->magnitude[X], fmax(r->magnitude[Y], r->magnitude[Z]));
}

/* A plane that rounding could turn any way, such as a very distant far plane, rejects nothing. */
static void add_plane(WnFrustum *frustum, row plane)
{
    const double length = sqrt(dot(plane.value, plane.value));
    const double error = error_per_unit(&plane);
    const double offset = plane.value[W] + WN_ROUNDING * plane.magnitude[W];
    if (error < length && fabs(offset) < length * FLT_MAX / 4) {
        const uint32_t index = frustum->plane_count++;
        frustum->planes[index] =
            (wn_vec4){(float)(plane.value[X] / length), (float)(plane.value[Y] / length),
                      (float)(plane.value[Z] / length), (float)(offset / length)};
        frustum->slack[index] = (float)(error / length);
    }
}

int wn_nearness_sign(VkCompareOp depth_test)
{
    return (depth_test == VK_COMPARE_OP_GREATER || depth_test == VK_COMPARE_OP_GREATER_OR_EQUAL) -
           (depth_test == VK_COMPARE_OP_LESS || depth_test == VK_COMPARE_OP_LESS_OR_EQUAL);
}

static void add_planes(WnFrustum *frustum, const wn_camera *camera, const row *clip)
{
    const double wide = 1 + 2 * SNAPPING / camera->width;
    const double tall = 1 + 2 * SNAPPING / camera->height;
    add_plane(frustum, mix(&clip[W], wide, &clip[X], 1));
    add_plane(frustum, mix(&clip[W], wide, &clip[X], -1));
    add_plane(frustum, mix(&clip[W], tall, &clip[Y], 1));
    add_plane(frustum, mix(&clip[W], tall, &clip[Y], -1));
    const int near_side = camera->depth_clamp ? wn_nearness_sign(camera->depth_test) : 0;
    if (near_side >= 0) {
        add_plane(frustum, clip[Z]);
    }
    if (near_side <= 0) {
        add_plane(frustum, mix(&clip[W], 1, &clip[Z], -1));
    }
}

/* The point where three planes meet; false if there is none in reach. */
static bool intersect(const double *a, const double *b, const double *c, float *point)
{
    double bc[3];
    double ca[3];
    double ab[3];
    cross(b, c, bc);
    cross(c, a, ca);
    cross(a, b, ab);
    const double determinant = dot(a, bc);
    for (int i = 0; i < 3; i++) {
        const double scaled = -(a[W] * bc[i] + b[W] * ca[i] + c[W] * ab[i]);
        if (!(fabs(scaled) < fabs(determinant) * WN_MAX_COORDINATE)) {
            return false;
        }
        point[i] = (float)(scaled / determinant);
    }
    return true;
}

/* In perspective the eye is where x, y and w all vanish; otherwise it is the view's origin. */
static bool find_eye(const wn_camera *camera, const row *clip, bool orthographic, float *eye)
{
    if (!orthographic) {
        return intersect(clip[X].value, clip[Y].value, clip[W].value, eye);
    }
    double rows[3][4];
    for (int i = 0; i < 12; i++) {
        rows[i / 4][i % 4] = camera->view[i % 4 * 4 + i / 4];
    }
    return intersect(rows[X], rows[Y], rows[Z], eye);
}

/* The most pixels that a unit length covers; in perspective, at unit depth. This is the larger
 * singular value of the x and y rows, less their part along the view axis. */
static double pixels_per_unit(const wn_camera *camera, const row *clip, bool orthographic)
{
    const double *w = clip[W].value;
    const double half_size[2] = {camera->width / 2.0, camera->height / 2.0};
    row across[2];
    for (int i = X; i <= Y; i++) {
        const double along = orthographic ? 0 : dot(clip[i].value, w) / dot(w, w);
        across[i] = mix(&clip[i], half_size[i], &clip[W], -along * half_size[i]);
    }
    const double xx = dot(across[X].value, across[X].value);
    const double yy = dot(across[Y].value, across[Y].value);
    const double xy = dot(across[X].value, across[Y].value);
    const double largest = (xx + yy) / 2 + hypot((xx - yy) / 2, xy);
    return sqrt(largest / (orthographic ? w[W] * w[W] : dot(w, w)));
}

static wn_result check_camera(const wn_host *host, const wn_camera *camera)
{
    WN_REQUIRE(host, camera, "camera must not be null");
    for (int i = 0; i < 16; i++) {
        WN_REQUIRE(host, isfinite(camera->view[i]), "camera->view must be finite");
        WN_REQUIRE(host, isfinite(camera->projection[i]), "camera->projection must be finite");
    }
    WN_REQUIRE(
        host, camera->view[3] == 0 && camera->view[7] == 0 && camera->view[11] == 0,
        "camera->view must be affine and column-major, with its translation in [12] to [14]");
    WN_REQUIRE(host, camera->width > 0 && camera->height > 0,
               "camera->width and camera->height must not be zero");
    WN_REQUIRE(host,
               (camera->lod_error >= 0 && isfinite(camera->lod_error)) ||
                   camera->lod_error == WN_LOD_FINEST,
               "camera->lod_error must be finite and not negative, or WN_LOD_FINEST");
    WN_REQUIRE(host, wn_is_sample_count(camera->samples),
               "camera->samples must be 0 or a power of two, at most 64");
    WN_REQUIRE(host, camera->draw_distance >= 0, "camera->draw_distance must be 0 or more");
    WN_REQUIRE(host, camera->min_pixels >= 0 && isfinite(camera->min_pixels),
               "camera->min_pixels must be finite and not negative");
    return WN_OK;
}

/* All that goes by distance from the eye. */
static wn_result judge_from(const wn_host *host, const wn_camera *camera, WnCriteria *out)
{
    WN_TRY(check_camera(host, camera));
    row clip[4];
    clip_rows(camera, clip);
    const bool orthographic = dot(clip[W].value, clip[W].value) == 0;
    const double pixels = pixels_per_unit(camera, clip, orthographic);
    const double tolerated = camera->lod_error == 0 ? 1 : fmax(camera->lod_error, 0);
    WN_REQUIRE(host,
               find_eye(camera, clip, orthographic, out->eye) && pixels > 0 && isfinite(pixels),
               "camera->view and camera->projection must not be singular");
    out->orthographic = orthographic;
    out->draw_distance = camera->draw_distance > 0 ? camera->draw_distance : FLT_MAX;
    out->lod_scale = (float)fmin(tolerated / pixels, FLT_MAX);
    out->size_scale = (float)fmin(camera->min_pixels / (2 * pixels), FLT_MAX);
    out->occluder_scale = (float)fmin(LEAST_OCCLUDER / pixels, FLT_MAX);
    out->seed_scale = (float)fmin(SEED_SIZE * camera->height / pixels, FLT_MAX);
    return WN_OK;
}

/* The eye, or the way to an orthographic one. `front` receives WnRaster.front. */
static wn_vec4 find_apex(const wn_camera *camera, float *front)
{
    row clip[4];
    clip_rows(camera, clip);
    double normal[3];
    cross(clip[X].value, clip[Y].value, normal);
    float eye[3];
    if (intersect(clip[X].value, clip[Y].value, clip[W].value, eye)) {
        *front = dot(normal, clip[W].value) > 0 ? -1 : 1;
        return (wn_vec4){eye[X], eye[Y], eye[Z], 1};
    }
    *front = dot(normal, clip[Z].value) * wn_nearness_sign(camera->depth_test) > 0 ? 1 : -1;
    const double scale = *front / sqrt(dot(normal, normal));
    return to_vec4(normal[X] * scale, normal[Y] * scale, normal[Z] * scale, 0);
}

/* The standard places of N samples, up to 8, are among the centres of N by N parts of a pixel. */
static void describe_raster(const wn_context *context, const wn_camera *camera, WnRaster *out)
{
    const VkPhysicalDeviceLimits *limits = &context->properties.limits;
    const uint32_t samples = camera->samples;
    out->knows_samples =
        samples == 1 || (samples > 1 && samples <= 8 && limits->standardSampleLocations);
    const float grid = out->knows_samples ? (float)samples : 1;
    const VkViewport viewport = {.width = (float)camera->width * grid,
                                 .height = (float)camera->height * grid,
                                 .maxDepth = 1};
    wn_project_to_pyramid(camera, &viewport, 0, 0, &out->screen);
    out->screen.last_x = viewport.width - 1;
    out->screen.last_y = viewport.height - 1;
    out->screen.spread = ldexpf(grid, -(int)limits->subPixelPrecisionBits);
    out->nearest = out->screen.farthest + 1;
    out->depth_clamp = camera->depth_clamp;
}

/* Cones are tested once for both eyes, from between them. */
static void look_inside_meshes(const wn_context *context, const wn_camera *const *eyes,
                               uint32_t eye_count, wn_sight *sight)
{
    wn_vec4 apexes[WN_EYES] = {0};
    for (uint32_t eye = 0; eye < eye_count; eye++) {
        describe_raster(context, eyes[eye], &sight->rasters[eye]);
        apexes[eye] = find_apex(eyes[eye], &sight->rasters[eye].front);
    }
    const wn_vec4 a = apexes[0];
    const wn_vec4 b = apexes[eye_count - 1];
    sight->apex = (wn_vec4){(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2, a.w};
    sight->apex_radius =
        a.w == b.w ? hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z) / 2 : INFINITY;
}

wn_result wn_sight_of(const wn_view *view, const wn_camera *const *eyes, uint32_t eye_count,
                      wn_sight *out)
{
    const wn_host *host = &view->context->host;
    const bool shadow = view->desc.shadow;
    const bool needs_apex = view->desc.grain != WN_GRAIN_INSTANCES || view->sorts;
    wn_sight sight = {.criteria = {.hidden_casting = shadow ? WN_SHADOWS_OFF : WN_SHADOWS_ONLY,
                                   .two_sided_casting = shadow ? WN_SHADOWS_TWO_SIDED : UINT32_MAX,
                                   .eye_count = eye_count}};
    /* Backwards, so that the first eye's criteria are the ones left. */
    for (uint32_t eye = eye_count; eye-- > 0;) {
        const wn_camera *camera = eyes[eye];
        WN_TRY(judge_from(host, camera, &sight.criteria));
        WN_REQUIRE(host,
                   wn_nearness_sign(camera->depth_test) != 0 ||
                       !(view->desc.occlusion || camera->depth_clamp || needs_apex),
                   "camera->depth_test must be a LESS or GREATER test, for occlusion, depth_clamp, "
                   "a finer grain or a sorted batch");
        row clip[4];
        clip_rows(camera, clip);
        if (!camera->ignore_frustum) {
            add_planes(&sight.frusta[eye], camera, clip);
        }
    }
    sight.criteria.layers = ~eyes[0]->hidden_layers;
    if (eyes[0]->lod_camera) {
        WN_TRY(judge_from(host, eyes[0]->lod_camera, &sight.criteria));
    }
    if (needs_apex) {
        look_inside_meshes(view->context, eyes, eye_count, &sight);
    }
    *out = sight;
    return WN_OK;
}

void wn_project_to_pyramid(const wn_camera *camera, const VkViewport *viewport, int32_t left,
                           int32_t top, WnPyramid *out)
{
    row clip[4];
    clip_rows(camera, clip);
    const double sign = wn_nearness_sign(camera->depth_test);
    const double half_width = viewport->width / 2.0;
    const double half_height = viewport->height / 2.0;
    const row x = mix(&clip[X], half_width, &clip[W], viewport->x + half_width - left - 0.5);
    const row y = mix(&clip[Y], half_height, &clip[W], viewport->y + half_height - top - 0.5);
    const row z = mix(&clip[Z], sign * ((double)viewport->maxDepth - viewport->minDepth), &clip[W],
                      sign * viewport->minDepth);
    const row w = clip[W];
    out->farthest = sign > 0 ? viewport->minDepth : -viewport->maxDepth;
    for (int c = 0; c < 4; c++) {
        out->to_screen[c] = to_vec4(x.value[c], y.value[c], z.value[c], w.value[c]);
    }
    out->error_per_unit =
        to_vec4(error_per_unit(&x), error_per_unit(&y), error_per_unit(&z), error_per_unit(&w));
    out->error_at_origin = to_vec4(WN_ROUNDING * x.magnitude[W], WN_ROUNDING * y.magnitude[W],
                                   WN_ROUNDING * z.magnitude[W], WN_ROUNDING * w.magnitude[W]);
}
