#include "view/controls.h"

#include <math.h>

/* In pixels. Below the least comes 0, for the finest LOD. */
static const float LEAST_LOD_ERROR = 0.25F;
static const float MOST_LOD_ERROR = 256;

static int cycled(int value, int direction, int count)
{
    return (value + direction + count) % count;
}

static void cycle_cull(controls *c, int direction)
{
    c->settings.cull = (cull_level)cycled((int)c->settings.cull, direction, CULL_LEVEL_COUNT);
}

static void cycle_paint(controls *c, int direction)
{
    c->settings.paint = (paint)cycled((int)c->settings.paint, direction, PAINT_COUNT);
}

static void step_lod_error(controls *c, int direction)
{
    float *error = &c->settings.lod_error;
    if (direction > 0) {
        *error = fminf(fmaxf(2 * *error, LEAST_LOD_ERROR), MOST_LOD_ERROR);
    } else {
        *error = *error / 2 < LEAST_LOD_ERROR ? 0 : *error / 2;
    }
}

/* Only the drawn pyramid knows its top, so the viewer holds the level below that. */
static void step_pyramid(controls *c, int direction)
{
    c->shows_pyramid = true;
    if (direction > 0 || c->pyramid_level > 0) {
        c->pyramid_level += (uint32_t)direction;
    }
}

static void freeze(controls *c, int direction)
{
    (void)direction;
    c->frozen = !c->frozen;
    c->frozen_camera = c->pilot.camera;
}

static void go_home(controls *c, int direction)
{
    (void)direction;
    c->pilot = c->home;
}

#define TOGGLES(flag) .toggle = offsetof(controls, flag)

const binding bindings[] = {
    {"W A S D", .meaning = "fly; Shift is faster"},
    {"Q E", .meaning = "sink, rise"},
    {"left drag", .meaning = "orbit"},
    {"right drag", .meaning = "look around"},
    {"middle drag", .meaning = "pan"},
    {"wheel", .meaning = "zoom"},
    {"R", "first camera", go_home, .key = GLFW_KEY_R},
    {"C", "cull level", cycle_cull, .key = GLFW_KEY_C},
    {"- =", "LOD error", step_lod_error, GLFW_KEY_EQUAL, .back_key = GLFW_KEY_MINUS},
    {"V", "colours", cycle_paint, .key = GLFW_KEY_V},
    {"F", "freeze culling", freeze, .key = GLFW_KEY_F},
    {"G", "what was removed", TOGGLES(hides_removed), .key = GLFW_KEY_G},
    {"P", "depth pyramid", TOGGLES(shows_pyramid), .key = GLFW_KEY_P},
    {"[ ]", "its level", step_pyramid, GLFW_KEY_RIGHT_BRACKET, .back_key = GLFW_KEY_LEFT_BRACKET},
    {"H", "this overlay", TOGGLES(hides_overlay), .key = GLFW_KEY_H},
    {"Esc", "quit", TOGGLES(quits), .key = GLFW_KEY_ESCAPE},
    {"drop a file", .meaning = "open it"},
    {0},
};

static void obey(controls *c, const binding *b, key_press press)
{
    if (b->act) {
        const bool backwards = b->back_key ? press.key == b->back_key : press.shift;
        b->act(c, backwards ? -1 : 1);
    } else {
        bool *flag = (bool *)((char *)c + b->toggle);
        *flag = !*flag;
    }
}

void controls_update(controls *c, const window *w)
{
    pilot_steer(&c->pilot, w);
    for (uint32_t i = 0; i < w->events.press_count && !c->quits; i++) {
        const key_press press = w->events.presses[i];
        for (const binding *b = bindings; b->gesture; b++) {
            if (press.key == b->key || press.key == b->back_key) {
                obey(c, b, press);
            }
        }
    }
}

const model_camera *culling_camera(const controls *c)
{
    return c->frozen ? &c->frozen_camera : &c->pilot.camera;
}

render_settings effective_settings(const controls *c)
{
    render_settings settings = c->settings;
    if (settings.cull == CULL_NONE) {
        settings.draw_distance = settings.min_pixels = 0;
    }
    return settings;
}
