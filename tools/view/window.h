/* The viewer's one window, and what the user does to it. */
#ifndef WINNOW_VIEW_WINDOW_H
#define WINNOW_VIEW_WINDOW_H

#include <winnow/device.h>

/* After Vulkan's header, so that it declares its Vulkan functions. */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

enum { MOST_PRESSES = 64, DRAG_BUTTONS = GLFW_MOUSE_BUTTON_MIDDLE + 1 };

typedef struct key_press {
    int key; /* GLFW_KEY_ */
    bool shift;
} key_press;

/* Since the last poll. */
typedef struct window_events {
    double seconds;
    key_press presses[MOST_PRESSES];
    uint32_t press_count;
    float drags[DRAG_BUTTONS][2]; /* Rightwards and down, in heights of the window. */
    float scroll;                 /* Notches away from the user. */
    char *dropped;                /* NULL, or a path that the window owns. */
} window_events;

typedef struct window {
    GLFWwindow *glfw;
    window_events events;
    uint32_t pixels[2];
    float content_scale; /* 1 on an ordinary display, and 2 on one of twice the density. */
    double cursor[2];
    double polled_at;
} window;

/* `size` is in an ordinary display's pixels. `out` stays where it is until it is closed, which it
 * is to be even after a failure. */
bool window_open(const uint32_t size[2], window *out);
void window_close(window *w);

/* For gpu_options.presentation. */
wn_device_desc window_presentation(const window *w);

/* Gathers events, and sleeps for as long as the window is minimised. False once it is to close. */
bool window_poll(window *w);

/* Also if it was pressed and released since this was last asked. */
bool window_holds(const window *w, int key);

#endif
