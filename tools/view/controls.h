/* What the keys switch, and which key does what. */
#ifndef WINNOW_VIEW_CONTROLS_H
#define WINNOW_VIEW_CONTROLS_H

#include "render/renderer.h"
#include "view/pilot.h"

typedef struct controls {
    render_settings settings;
    pilot pilot, home;
    bool frozen;
    model_camera frozen_camera;
    bool hides_removed, hides_overlay, shows_pyramid;
    uint32_t pyramid_level;
    bool quits;
} controls;

typedef struct binding {
    const char *gesture, *meaning;
    void (*act)(controls *c, int direction);
    int key;       /* 0 for a gesture that is only listed here. */
    int back_key;  /* Acts in direction -1. Default: Shift and the key. */
    size_t toggle; /* Without `act`: the offset of a flag in the controls. */
} binding;

/* In the order that the overlay lists them, and ended by one without a gesture. */
extern const binding bindings[];

/* Takes in the events of the window's last poll. */
void controls_update(controls *c, const window *w);

const model_camera *culling_camera(const controls *c);

/* The settings, less any that the cull level rules out. */
render_settings effective_settings(const controls *c);

#endif
