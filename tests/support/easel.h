/* A small target for tests of the draw API, with materials that show what the vertex shader saw.
 * All that these create lasts until fixture_release. */
#ifndef WINNOW_TESTS_SUPPORT_EASEL_H
#define WINNOW_TESTS_SUPPORT_EASEL_H

#include "support/fixture.h"
#include "support/sketch.h"

#define ALL_FEATURES UINT32_MAX

/* Rows from the top. Zero where nothing was drawn. */
typedef const uint32_t (*picture)[EASEL_SIZE];
#define PICTURE_SIZE sizeof(uint32_t[EASEL_SIZE][EASEL_SIZE])

typedef enum route { IN_PLACE, QUEUED, ROUTE_COUNT } route;

typedef struct easel {
    fixture *fixture;
    wn_target *target;
    wn_queue *queue;
    const wn_material *dots;

    const wn_view *camera; /* For the passes that begin from now on. */
    wn_clear clear;

    route route;
    wn_pass *pass;
    wn_result outcome; /* Of ending the last pass. */
} easel;

easel *easel_create(fixture *f);

/* Shaders that the descriptor leaves out are the easel's own, drawing this figure. */
wn_material_desc easel_shaded(wn_material_desc desc, const uint32_t *figure);
const wn_material *easel_material(const easel *e, uint32_t figure, wn_material_desc desc);
const wn_material *easel_own_material(const easel *e, wn_material_desc desc);

wn_properties *easel_properties(const easel *e, Sketch sketch);

/* With both matrices the identity, so the picture is what no camera would give. */
wn_camera easel_lens(void);
wn_view *easel_camera(const easel *e, bool shadow, wn_camera camera);

static inline wn_procedural easel_dots(const easel *e)
{
    return (wn_procedural){.material = e->dots, .topology = WN_POINTS};
}

/* A pass that draws dots, as points. Upload what it needs first. */
wn_pass *easel_begin(easel *e, route how);

/* Ends the pass and waits for its picture. Only the first insists that the pass stayed valid. */
picture easel_end(easel *e);
picture easel_end_anyhow(easel *e);

/* Draws the prepared queue through the current camera, and leaves the frame open. */
const wn_readback *easel_replay(const easel *e);

/* Of the target as it is now. */
picture easel_picture(const easel *e);

uint32_t covered(picture p);

static inline uint32_t ink_of(uint32_t pixel)
{
    return pixel & 0xFFU;
}

static inline uint32_t draw_id_of(uint32_t pixel)
{
    return pixel >> MARK_DRAW_ID_SHIFT & 0xFFFFU;
}

/* The dots of one draw are all there, with its id. Gives their number. */
uint32_t assert_dots(picture p, VkDrawIndirectCommand dots, uint32_t draw_id);

/* Holds `count` indices, each cut to the format's size, so that UINT32_MAX restarts in all. */
const wn_buffer *easel_indices(const easel *e, wn_index_format format, const uint32_t *indices,
                               uint32_t count);

/* The indices 0, 1, 2, ... in this many bytes. */
const wn_buffer *easel_counting_indices(const easel *e, wn_index_format format, uint32_t bytes);

uint32_t index_size(wn_index_format format);

#define easel_records(e, array)                                                                    \
    fixture_buffer((e)->fixture, WN_BUFFER_INDIRECT, array, sizeof(array))

#endif
