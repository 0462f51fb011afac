#include "scene/poses.h"

wn_result wn_check_positions(const wn_scene *scene, const wn_world_position *positions,
                             uint32_t count)
{
    const wn_host *host = &scene->context->host;
    WN_CHECK(host, !positions || scene->instance_arrays >> WN_INSTANCE_REMAINDERS & 1U,
             WN_ERROR_INVALID_OPERATION, "positions need a scene with double_positions");
    for (uint32_t i = 0; positions && i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            WN_REQUIRE(host, fabs(positions[i].xyz[axis]) <= WN_MAX_COORDINATE,
                       "positions[%u] must be finite and within WN_MAX_COORDINATE", i);
        }
    }
    return WN_OK;
}

void wn_write_double_pose(const wn_inbox_rows *rows, uint32_t row, const wn_transform *transform,
                          const wn_world_position *position)
{
    wn_transform rounded = *transform;
    float left[3] = {0};
    for (int axis = 0; position && axis < 3; axis++) {
        const double exact = position->xyz[axis] + transform->rows[axis][3];
        rounded.rows[axis][3] = (float)exact;
        left[axis] = (float)(exact - rounded.rows[axis][3]);
    }
    ((wn_transform *)rows->columns[WN_INBOX_TRANSFORMS])[row] = rounded;
    ((wn_vec4 *)rows->columns[WN_INBOX_REMAINDERS])[row] = (wn_vec4){left[0], left[1], left[2], 0};
}
