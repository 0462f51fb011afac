/* A world that can be drawn into depth images, and the steps of a frame with occlusion. Every call
 * must succeed, and what it gives lasts until fixture_release. */
#ifndef WINNOW_TESTS_SUPPORT_STAGE_H
#define WINNOW_TESTS_SUPPORT_STAGE_H

#include "support/viewer.h"

/* Glass is for parts with no_depth_write. The stage writes their depth all the same, so that a
 * picture shows whether they were drawn, and a pyramid whether they were drawn too soon. */
enum { BATCH_SOLID, BATCH_TWO_SIDED, BATCH_GLASS, STAGE_BATCHES };

typedef struct geometry {
    const void *vertices; /* Each starts with x, y and z. */
    uint32_t vertex_count, vertex_size;
    const uint32_t *indices;
    uint32_t index_count;
} geometry;

typedef struct stage {
    fixture *fixture;
    world *world;
    wn_index_binding indices; /* For its meshes' parts. */

    wn_buffer *vertices;
    uint32_t vertex_size;
    wn_properties *values;        /* A StageVertices. */
    wn_material *materials[2][2]; /* By depth clamp, then by whether backs are drawn. */
    wn_view *lens;                /* The camera of the pass being drawn. */
} stage;

/* A view, and where it is drawn. Change any member between frames. */
typedef struct shot {
    stage *stage;
    viewer *viewer;
    wn_target *target;
    float margin;
    float backdrop; /* Unless 0, the target is filled with this depth and nothing is drawn. */

    bool stereo; /* Otherwise only the first of these two counts. */
    wn_camera cameras[2];
    VkViewport viewports[2]; /* Zero for the default. */
} shot;

/* Its scene expands every part that has a wn_part_detail, however small. */
stage *stage_create(fixture *f, geometry shapes);

/* The same in two steps, for geometry that comes with its own buffers. */
stage *stage_create_empty(fixture *f);
void stage_set_vertices(stage *s, wn_buffer *vertices, uint32_t vertex_size);

/* Makes the materials anew from `desc`. Its shaders default to ones that draw depth alone. */
void stage_set_materials(stage *s, wn_material_desc desc);

/* D32 unless `desc` has a depth format. */
wn_target *depth_target(fixture *f, wn_target_desc desc);

/* With a target of the camera's size. */
shot shot_create(stage *s, wn_view_desc desc, wn_camera camera);

static inline uint32_t shot_eyes(const shot *s)
{
    return s->stereo ? 2 : 1;
}

wn_depth shot_depth(const shot *s, uint32_t eye);

/* Records an update of the scene, and gives each view its cameras. */
void shots_begin(const shot *shots, uint32_t count);
void shots_cull(const shot *shots, uint32_t count, wn_phase phase);
void shots_build_pyramids(const shot *shots, uint32_t count);

/* Any phase but the late one clears the targets first. */
void shots_draw(const shot *shots, uint32_t count, wn_phase phase);

/* What that does for each eye, into a pass of the test's own. */
void shot_draw_batches(wn_pass *pass, const shot *s, wn_phase phase);

/* All of the above, for a frame in two phases: up to its late cull, or whole. */
void shots_record_first_half(const shot *shots, uint32_t count);
void shots_record(const shot *shots, uint32_t count);

/* For a frame with one cull and no drawing: without occlusion, or against what the targets hold. */
void shots_record_plain(const shot *shots, uint32_t count);
void shots_record_against_depth(const shot *shots, uint32_t count);

/* A frame in two phases, or the third of three, waiting for the GPU. */
outputs shot_frame(const shot *s);
outputs shot_settle(const shot *s);

#endif
