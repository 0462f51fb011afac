#include "view/window.h"

#include "cli/print.h"

#include <stdlib.h>
#include <string.h>

/* More than any desktop has, and few enough for X11's 16-bit sizes. */
static const uint32_t LARGEST_SIDE = 16384;

static window *window_of(GLFWwindow *glfw)
{
    return glfwGetWindowUserPointer(glfw);
}

static void on_key(GLFWwindow *glfw, int key, int scancode, int action, int modifiers)
{
    (void)scancode;
    window_events *events = &window_of(glfw)->events;
    const bool for_the_desktop = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER);
    if (action == GLFW_PRESS && !for_the_desktop && events->press_count < MOST_PRESSES) {
        events->presses[events->press_count++] = (key_press){key, modifiers & GLFW_MOD_SHIFT};
    }
}

static void on_cursor(GLFWwindow *glfw, double x, double y)
{
    window *w = window_of(glfw);
    int height;
    glfwGetWindowSize(glfw, NULL, &height);
    for (int button = 0; button < DRAG_BUTTONS && height > 0; button++) {
        if (glfwGetMouseButton(glfw, button) == GLFW_PRESS) {
            w->events.drags[button][0] += (float)((x - w->cursor[0]) / height);
            w->events.drags[button][1] += (float)((y - w->cursor[1]) / height);
        }
    }
    w->cursor[0] = x;
    w->cursor[1] = y;
}

static void on_scroll(GLFWwindow *glfw, double sideways, double away)
{
    (void)sideways;
    window_of(glfw)->events.scroll += (float)away;
}

static void on_drop(GLFWwindow *glfw, int count, const char **paths)
{
    window_events *events = &window_of(glfw)->events;
    if (count > 0) {
        free(events->dropped);
        events->dropped = strdup(paths[0]);
    }
}

static const char *glfw_complaint(void)
{
    const char *description;
    return glfwGetError(&description) ? description : "no reason given";
}

bool window_open(const uint32_t size[2], window *out)
{
    *out = (window){0};
    if (size[0] > LARGEST_SIDE || size[1] > LARGEST_SIDE) {
        return complain("--size: a window is at most %u pixels each way", LARGEST_SIDE);
    }
    if (!glfwInit()) {
        return complain("there is no display to open a window on (%s); without one, use "
                        "'winnow render INPUT -o FILE.png'",
                        glfw_complaint());
    }
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    out->glfw = glfwCreateWindow((int)size[0], (int)size[1], "Winnow", NULL, NULL);
    if (!out->glfw) {
        return complain("cannot open a window: %s", glfw_complaint());
    }
    glfwSetWindowUserPointer(out->glfw, out);
    glfwSetInputMode(out->glfw, GLFW_STICKY_KEYS, GLFW_TRUE);
    glfwSetKeyCallback(out->glfw, on_key);
    glfwSetCursorPosCallback(out->glfw, on_cursor);
    glfwSetScrollCallback(out->glfw, on_scroll);
    glfwSetDropCallback(out->glfw, on_drop);
    glfwGetCursorPos(out->glfw, &out->cursor[0], &out->cursor[1]);
    uint32_t extension_count;
    return glfwGetRequiredInstanceExtensions(&extension_count) ||
           complain("no Vulkan driver that can draw to a window is installed");
}

void window_close(window *w)
{
    free(w->events.dropped);
    glfwTerminate();
}

static VkResult create_surface(void *glfw, VkInstance instance, VkSurfaceKHR *out)
{
    return glfwCreateWindowSurface(instance, glfw, NULL, out);
}

wn_device_desc window_presentation(const window *w)
{
    wn_device_desc desc = {.create_surface = create_surface, .surface_user = w->glfw};
    desc.instance_extensions = glfwGetRequiredInstanceExtensions(&desc.instance_extension_count);
    return desc;
}

/* Some systems minimise a window by taking its pixels away, and others leave it its size. */
static bool measure(window *w)
{
    int width;
    int height;
    glfwGetFramebufferSize(w->glfw, &width, &height);
    glfwGetWindowContentScale(w->glfw, NULL, &w->content_scale);
    w->pixels[0] = (uint32_t)width;
    w->pixels[1] = (uint32_t)height;
    return width > 0 && height > 0 && !glfwGetWindowAttrib(w->glfw, GLFW_ICONIFIED);
}

bool window_poll(window *w)
{
    free(w->events.dropped);
    w->events = (window_events){0};
    glfwPollEvents();
    while (!glfwWindowShouldClose(w->glfw) && !measure(w)) {
        glfwWaitEvents();
    }
    const double now = glfwGetTime();
    w->events.seconds = now - w->polled_at;
    w->polled_at = now;
    return !glfwWindowShouldClose(w->glfw);
}

bool window_holds(const window *w, int key)
{
    return glfwGetKey(w->glfw, key) == GLFW_PRESS;
}
