#include "scene/poses.h"

#include <float.h>
#include <math.h>
#include <string.h>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define HAS_STREAMING_STORES
#endif

_Static_assert(sizeof(wn_transform) == sizeof(WnTransform), "transforms are uploaded as given");

/* Three of these multiply without overflow. */
static const float LARGEST_ORDINARY = 1e12F;

bool wn_are_ordinary(const wn_scene *scene, wn_pose_tally tally)
{
    const float size = tally.sums[0] + tally.sums[1] + tally.sums[2];
    return tally.least_determinant >= FLT_MIN && size <= LARGEST_ORDINARY &&
           size * (scene->mesh_reach + 1) + tally.sums[3] <= WN_MAX_COORDINATE / 2;
}

bool wn_is_within_limits(const wn_transform *transform, const WnMeshBounds *bounds)
{
    bool within = true;
    for (int r = 0; r < 3; r++) {
        const float *row = transform->rows[r];
        float reach = fabsf(row[3]);
        for (int c = 0; c < 3; c++) {
            reach += fabsf(row[c]) * (fabsf(bounds->centre[c]) + bounds->extent[c] + 1);
        }
        within &= reach <= WN_MAX_COORDINATE;
    }
    return within;
}

bool wn_is_mirrored(const wn_transform *transform)
{
    const float *a = transform->rows[0];
    const float *b = transform->rows[1];
    const float *c = transform->rows[2];
    const double determinant = a[0] * ((double)b[1] * c[2] - (double)b[2] * c[1]) -
                               a[1] * ((double)b[0] * c[2] - (double)b[2] * c[0]) +
                               a[2] * ((double)b[0] * c[1] - (double)b[1] * c[0]);
    return determinant < 0;
}

wn_result wn_check_positions(const wn_scene *scene, wn_poses poses, uint32_t count)
{
    const wn_host *host = &scene->context->host;
    WN_CHECK(host, !poses.positions || scene->instance_arrays >> WN_INSTANCE_REMAINDERS & 1U,
             WN_ERROR_INVALID_OPERATION, "positions need a scene with double_positions");
    for (uint32_t i = 0; poses.positions && i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            WN_REQUIRE(host, fabs(poses.positions[i].xyz[axis]) <= WN_MAX_COORDINATE,
                       "positions[%u] must be finite and within WN_MAX_COORDINATE", i);
        }
    }
    return WN_OK;
}

/* Adds the position to the translation, and returns what a float has no room for. */
static wn_vec4 translate(wn_transform *transform, const wn_world_position *position)
{
    float left[3];
    for (int axis = 0; axis < 3; axis++) {
        const double exact = position->xyz[axis] + transform->rows[axis][3];
        transform->rows[axis][3] = (float)exact;
        left[axis] = (float)(exact - transform->rows[axis][3]);
    }
    return (wn_vec4){left[0], left[1], left[2], 0};
}

/* Past the caches where the processor can, as it then need not read the lines that it fills. */
static void stream(wn_transform *to, const wn_transform *from)
{
#ifdef HAS_STREAMING_STORES
    _mm_stream_ps(to->rows[0], _mm_loadu_ps(from->rows[0]));
    _mm_stream_ps(to->rows[1], _mm_loadu_ps(from->rows[1]));
    _mm_stream_ps(to->rows[2], _mm_loadu_ps(from->rows[2]));
#else
    *to = *from;
#endif
}

void wn_finish_poses(uint32_t count)
{
#ifdef HAS_STREAMING_STORES
    if (count >= WN_RUN) {
        _mm_sfence();
    }
#endif
    (void)count;
}

void wn_write_poses(const wn_inbox *inbox, const wn_inbox_rows *rows, wn_poses poses,
                    uint32_t first)
{
    wn_transform *transforms = rows->columns[WN_INBOX_TRANSFORMS];
    const uint32_t count = rows->count;
    if (count == WN_RUN && inbox->sizes[WN_INBOX_REMAINDERS] == 0) {
        for (uint32_t row = 0; row < count; row++) {
            stream(&transforms[row], wn_transform_at(poses, first + row));
        }
        return;
    }
    wn_vec4 remainders[WN_RUN];
    for (uint32_t row = 0; row < count; row++) {
        wn_transform moved = *wn_transform_at(poses, first + row);
        remainders[row] =
            poses.positions ? translate(&moved, &poses.positions[first + row]) : (wn_vec4){0};
        transforms[row] = moved;
    }
    memcpy(rows->columns[WN_INBOX_REMAINDERS], remainders,
           count * inbox->sizes[WN_INBOX_REMAINDERS]);
}
