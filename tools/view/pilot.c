#include "view/pilot.h"

#include <cglm/cglm.h>

enum { RIGHT, UP, BACK };

static const float RADIANS_A_HEIGHT = GLM_PIf;
static const float STEEPEST = 0.495F * GLM_PIf;
static const double RANGE_A_NOTCH = 0.85;
static const double HURRY = 5;

/* A stall, such as opening a file, is not flown through. */
static const double LONGEST_STEP = 0.25;

pilot pilot_at(const model_camera *camera, double range, const ball *extent)
{
    return (pilot){.camera = *camera,
                   .range = range,
                   .least_range = range / 1e4,
                   .most_range = fmax(range, 100 * extent->radius)};
}

static void move(pilot *p, const float direction[3], double distance)
{
    for (int i = 0; i < 3; i++) {
        p->camera.position[i] += direction[i] * distance;
    }
}

/* About the vertical and the camera's own right, so that a level horizon stays level. */
static void turn(model_camera *camera, const float drag[2])
{
    const float pitch = -asinf(glm_clamp(camera->axes[BACK][1], -1, 1));
    const float wanted = glm_clamp(pitch - drag[1] * RADIANS_A_HEIGHT, -STEEPEST, STEEPEST);
    vec3 *axes = camera->axes;
    glm_vec3_rotate(axes[BACK], wanted - pitch, axes[RIGHT]);
    glm_vec3_rotate(axes[BACK], -drag[0] * RADIANS_A_HEIGHT, GLM_YUP);
    glm_vec3_rotate(axes[RIGHT], -drag[0] * RADIANS_A_HEIGHT, GLM_YUP);

    /* Rounding would otherwise skew the axes, a little with each turn. */
    glm_vec3_normalize(axes[BACK]);
    glm_vec3_crossn(axes[BACK], axes[RIGHT], axes[UP]);
    glm_vec3_cross(axes[UP], axes[BACK], axes[RIGHT]);
}

static void orbit(pilot *p, const float drag[2])
{
    move(p, p->camera.axes[BACK], -p->range);
    turn(&p->camera, drag);
    move(p, p->camera.axes[BACK], p->range);
}

/* What is as far off as the pivot follows the cursor. */
static void pan(pilot *p, const float drag[2])
{
    const model_camera *camera = &p->camera;
    const double height =
        2 * (camera->orthographic ? camera->half_height : p->range * tan(camera->y_fov / 2.0));
    move(p, camera->axes[RIGHT], -drag[0] * height);
    move(p, camera->axes[UP], drag[1] * height);
}

static void zoom(pilot *p, float notches)
{
    const double range =
        fmin(fmax(p->range * pow(RANGE_A_NOTCH, notches), p->least_range), p->most_range);
    move(p, p->camera.axes[BACK], range - p->range);
    p->camera.half_height *= (float)(range / p->range);
    p->range = range;
}

static void fly(pilot *p, const window *w)
{
    const bool hurried =
        window_holds(w, GLFW_KEY_LEFT_SHIFT) || window_holds(w, GLFW_KEY_RIGHT_SHIFT);
    const double step = p->range * fmin(w->events.seconds, LONGEST_STEP) * (hurried ? HURRY : 1);
    const int back = window_holds(w, GLFW_KEY_S) - window_holds(w, GLFW_KEY_W);
    const int right = window_holds(w, GLFW_KEY_D) - window_holds(w, GLFW_KEY_A);
    const int up = window_holds(w, GLFW_KEY_E) - window_holds(w, GLFW_KEY_Q);
    move(p, p->camera.axes[BACK], back * step);
    move(p, p->camera.axes[RIGHT], right * step);
    move(p, GLM_YUP, up * step);
}

static bool is_dragged(const float drag[2])
{
    return drag[0] != 0 || drag[1] != 0;
}

void pilot_steer(pilot *p, const window *w)
{
    const window_events *events = &w->events;
    if (is_dragged(events->drags[GLFW_MOUSE_BUTTON_LEFT])) {
        orbit(p, events->drags[GLFW_MOUSE_BUTTON_LEFT]);
    }
    if (is_dragged(events->drags[GLFW_MOUSE_BUTTON_RIGHT])) {
        turn(&p->camera, events->drags[GLFW_MOUSE_BUTTON_RIGHT]);
    }
    pan(p, events->drags[GLFW_MOUSE_BUTTON_MIDDLE]);
    zoom(p, events->scroll);
    fly(p, w);
}
