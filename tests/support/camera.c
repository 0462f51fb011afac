#include "support/camera.h"

static camera_desc with_defaults(camera_desc desc)
{
    desc.forward = length(desc.forward) > 0 ? desc.forward : xyz(0, 0, -1);
    desc.up = length(desc.up) > 0 ? desc.up : xyz(0, 1, 0);
    if (desc.left == desc.right) {
        desc.left = -1;
        desc.right = 1;
    }
    if (desc.bottom == desc.top) {
        desc.bottom = -1;
        desc.top = 1;
    }
    desc.near_plane = desc.near_plane != 0 ? desc.near_plane : 0.1;
    desc.width = desc.width ? desc.width : 256;
    desc.height = desc.height ? desc.height : 256;
    return desc;
}

/* Rows, for a view space whose third coordinate is the distance ahead. */
static void project(const camera_desc *desc, double rows[4][4])
{
    const int w = desc->orthographic ? 3 : 2;
    rows[3][w] = 1;

    rows[0][0] = 2 / (desc->right - desc->left);
    rows[0][w] = -(desc->right + desc->left) / (desc->right - desc->left);

    const double y_sign = desc->y_up ? 1 : -1;
    rows[1][1] = y_sign * 2 / (desc->top - desc->bottom);
    rows[1][w] = y_sign * -(desc->top + desc->bottom) / (desc->top - desc->bottom);

    const double near_plane[4] = {-desc->tilt_x, -desc->tilt_y, 1, -desc->near_plane};
    const double w_at_far = desc->orthographic ? 1 : desc->far_plane;
    const double rate = desc->far_plane != 0 ? w_at_far / (desc->far_plane - desc->near_plane) : 1;
    for (int i = 0; i < 4; i++) {
        rows[2][i] = desc->reversed_z ? rows[3][i] - rate * near_plane[i] : rate * near_plane[i];
    }
}

wn_camera make_camera(camera_desc desc)
{
    desc = with_defaults(desc);
    const double ahead = desc.left_handed ? 1 : -1;
    const mat3 turn = multiply(diagonal(xyz(1, 1, -ahead)), look_along(desc.forward, desc.up));
    const wn_transform view = transform_of(turn, scale(apply(turn, desc.eye), -1));
    double projection[4][4] = {{0}};
    project(&desc, projection);

    wn_camera camera = {.view[15] = 1, .width = desc.width, .height = desc.height};
    camera.depth_test =
        desc.reversed_z ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_LESS_OR_EQUAL;
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++) {
            camera.view[column * 4 + row] = view.rows[row][column];
        }
        for (int row = 0; row < 4; row++) {
            camera.projection[column * 4 + row] =
                (float)(projection[row][column] * (column == 2 ? ahead : 1));
        }
    }
    return camera;
}

wn_camera default_camera(void)
{
    return make_camera((camera_desc){0});
}

wn_camera all_seeing_camera(void)
{
    wn_camera camera = default_camera();
    camera.ignore_frustum = true;
    return camera;
}
