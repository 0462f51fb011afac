/* What both C and GLSL know of the sun and its shadows. */
#ifndef WINNOW_RENDER_SUN_H
#define WINNOW_RENDER_SUN_H

#define TOWARDS_SUN -0.45, 0.80, 0.25

#define CASCADE_COUNT 4

/* This far from a cascade's centre to its side, it starts to give way to the next. */
#define CASCADE_FADE_START 0.8

#endif
