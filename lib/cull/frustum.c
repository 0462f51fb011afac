/* From a camera's matrices to what the cull tests against. All of it is derived from the rows of
 * projection * view, in double, so no convention of the projection needs to be known. */
#include "cull/view.h"

#include <float.h>
#include <math.h>

enum { X, Y, Z, W };

/* A bound on the relative error of a clip coordinate: multiplying the matrices in float, applying
 * them in a vertex shader and our own plane test each round about four times. */
static const double ROUNDING = 12 * (FLT_EPSILON / 2);

/* Pixels that the rasteriser's snapping may move a vertex, at the coarsest precision allowed. */
static const double SNAPPING = 1.0 / 16;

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

static row clip_row(const wn_camera *camera, int r)
{
    row out = {0};
    for (int c = 0; c < 4; c++) {
        for (int k = 0; k < 4; k++) {
            const double term = (double)camera->projection[k * 4 + r] * camera->view[c * 4 + k];
            out.value[c] += term;
            out.magnitude[c] += fabs(term);
        }
    }
    return out;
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

/* A plane that rounding could turn any way, such as a very distant far plane, rejects nothing. */
static void add_plane(WnFrustum *frustum, row plane)
{
    const double length = sqrt(dot(plane.value, plane.value));
    const double error =
        ROUNDING * fmax(plane.magnitude[X], fmax(plane.magnitude[Y], plane.magnitude[Z]));
    const double offset = plane.value[W] + ROUNDING * plane.magnitude[W];
    if (error < length && fabs(offset) < length * FLT_MAX / 4) {
        const uint32_t index = frustum->plane_count++;
        frustum->planes[index] =
            (wn_vec4){(float)(plane.value[X] / length), (float)(plane.value[Y] / length),
                      (float)(plane.value[Z] / length), (float)(offset / length)};
        frustum->slack[index] = (float)(error / length);
    }
}

static void add_planes(WnFrustum *frustum, const wn_camera *camera, const row *clip)
{
    const double wide = 1 + 2 * SNAPPING / camera->width;
    const double tall = 1 + 2 * SNAPPING / camera->height;
    add_plane(frustum, mix(&clip[W], wide, &clip[X], 1));
    add_plane(frustum, mix(&clip[W], wide, &clip[X], -1));
    add_plane(frustum, mix(&clip[W], tall, &clip[Y], 1));
    add_plane(frustum, mix(&clip[W], tall, &clip[Y], -1));
    add_plane(frustum, clip[Z]);
    add_plane(frustum, mix(&clip[W], 1, &clip[Z], -1));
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
    WN_REQUIRE(host, camera->draw_distance >= 0, "camera->draw_distance must be 0 or more");
    WN_REQUIRE(host, camera->min_pixels >= 0 && isfinite(camera->min_pixels),
               "camera->min_pixels must be finite and not negative");
    return WN_OK;
}

wn_result wn_frustum_of(const wn_host *host, const wn_camera *camera, bool shadow, WnFrustum *out)
{
    WN_TRY(check_camera(host, camera));
    const row clip[4] = {clip_row(camera, X), clip_row(camera, Y), clip_row(camera, Z),
                         clip_row(camera, W)};
    const bool orthographic = dot(clip[W].value, clip[W].value) == 0;
    WnFrustum frustum = {
        .draw_distance = camera->draw_distance > 0 ? camera->draw_distance : FLT_MAX,
        .layers = ~camera->hidden_layers,
        .hidden_casting = shadow ? WN_SHADOWS_OFF : WN_SHADOWS_ONLY,
        .two_sided_casting = shadow ? WN_SHADOWS_TWO_SIDED : UINT32_MAX,
        .orthographic = orthographic,
    };
    const double pixels = pixels_per_unit(camera, clip, orthographic);
    WN_REQUIRE(host,
               find_eye(camera, clip, orthographic, frustum.eye) && pixels > 0 && isfinite(pixels),
               "camera->view and camera->projection must not be singular");
    if (camera->lod_error != WN_LOD_FINEST) {
        const double tolerated = camera->lod_error > 0 ? camera->lod_error : 1;
        frustum.lod_scale = (float)fmin(tolerated / pixels, FLT_MAX);
    }
    frustum.size_scale = (float)fmin(camera->min_pixels / (2 * pixels), FLT_MAX);
    if (!camera->ignore_frustum) {
        add_planes(&frustum, camera, clip);
    }
    *out = frustum;
    return WN_OK;
}
