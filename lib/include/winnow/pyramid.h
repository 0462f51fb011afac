/* A view's depth pyramid, for showing it or for tests of your own against it.
 * Threads as for the view. */
#ifndef WINNOW_PYRAMID_H
#define WINNOW_PYRAMID_H

#include <winnow/view.h>

/* Texel (x, y) of level n stands for the 2^n by 2^n pixels from (x << n, y << n) of the viewport,
 * as far as it reaches. It is a float at index y * pitch + x: the farthest of their samples'
 * depths, negated under standard Z so that greater is always nearer. */
typedef struct wn_pyramid_level {
    wn_span texels;
    uint32_t width, height, pitch;
} wn_pyramid_level;

/* Of the view's last wn_cmd_build_pyramids, and valid until its next. `eye` is 0, or 1 for a stereo
 * view's right. All zero if there is no such pyramid or level; the last is at most 4 by 4.
 *
 * Commands that follow the cull which tests against it may read it, with no further barrier. */
WN_API wn_pyramid_level wn_view_pyramid_level(const wn_view *view, uint32_t eye, uint32_t level);

#endif
