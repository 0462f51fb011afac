/* One life of a device, which calls every public function; see attempt.h. Each file has the steps
 * for one part of the API, and checks that null objects and empty lists are harmless there. */
#ifndef WINNOW_TESTS_FAULTS_LIFE_H
#define WINNOW_TESTS_FAULTS_LIFE_H

#include "faults/attempt.h"
#include "faults/saboteur.h"

enum { SIZE = 48, CROWD = 1200 };
enum { SOLID, BLENDED, PLAIN, BATCHES }; /* The last has no indices. */
enum { FINE, SORTED, SHADOW, VIEWS };

typedef struct life {
    /* The same life without trouble. It has the right outputs, and objects of another context. */
    const struct life *other;
    bool bare; /* Without optional features, or a GPU allocator. */
    uint64_t outputs[256];
    uint32_t output_count;

    message_log log;
    memory_watch memory;
    wn_device *device;
    wn_context *context;
    VkCommandBuffer cmd;

    wn_buffer *words, *counted;
    wn_properties *values, *sketch;
    wn_program *program;
    wn_target *texture, *target;
    wn_material *material, *sketcher;
    wn_queue *queue;

    wn_asset *asset;
    wn_scene *scene;
    wn_loaded_asset *loaded, *visitor;
    wn_mesh_id mesh, dead_mesh;
    wn_instance_id crowd[CROWD], dead_instance;
    wn_view *views[VIEWS], *lens;

    struct {
        wn_scene *scene;
        wn_loaded_asset *loaded;
        wn_view *view;
    } sibling; /* Of the same context. */
} life;

/* A member of the life `l`, or else null or another context's. */
#define OPTIONAL_OWN(member) BAD(l->member, l->other->member)
#define OWN(member) SET(OPTIONAL_OWN(member))
#define CMD SET(l->cmd)

/* ---- faults_test.c ---- */

/* Notes an output, which must be the same in both lives. */
void observe(life *l, const char *what, const void *data, size_t size);

/* Likewise for the start of a completed read-back, which must not be blank, and destroys it. */
void observe_readback(life *l, const char *what, wn_readback *readback, size_t size);

/* ---- The steps ---- */

void device_create(life *l);
void device_try_contexts(life *l);
void device_next_frame(life *l); /* Completes this one. */
void device_lose(life *l, const char *function, VkResult result);
void device_destroy(life *l);

void buffers_create(life *l);
void buffers_compute(life *l);

void assets_create(life *l);

void scenes_create(life *l);
void scenes_edit(life *l);
void scenes_grow(life *l);
void scenes_shrink(life *l);

void views_create(life *l);
void views_frame(life *l);
void views_cull_against_depth(life *l);

void draws_create(life *l);
void draws_of_each_kind(life *l);
void draws_of_views(life *l, wn_phase phase);
void draws_under_multiview(life *l);

#endif
