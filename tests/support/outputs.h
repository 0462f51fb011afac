/* What a cull left in a view's buffers, as plain arrays. */
#ifndef WINNOW_TESTS_SUPPORT_OUTPUTS_H
#define WINNOW_TESTS_SUPPORT_OUTPUTS_H

#include "support/fixture.h"

/* A command of either layout, with the state that its range is drawn in. */
typedef struct command {
    uint32_t batch;
    wn_facing facing;
    wn_index_binding indices;
    uint32_t count, first;
    int32_t base_vertex;
    uint32_t first_instance, instance_count;
    wn_grain grain;
} command;

typedef struct outputs {
    uint32_t *list;
    uint32_t list_length;
    command *commands; /* By batch, then as the ranges have them. */
    uint32_t command_count;
    uint32_t task_commands, tasks; /* Of WN_GRAIN_MESH_TASKS, which are not among `commands`. */
    wn_view_stats stats;
} outputs;

typedef struct pending_outputs pending_outputs;

/* Records the read-backs into the current frame. Collect them once it has completed, and
 * before a later cull of the view has, since its statistics would replace this one's. */
const pending_outputs *outputs_request(fixture *f, const wn_view *view);
outputs outputs_collect(const pending_outputs *pending);

/* Both steps, with a wait between them. */
outputs outputs_read(fixture *f, const wn_view *view);

bool outputs_hold(const outputs *o, wn_instance_id id);

/* The instance must be in the list. */
wn_list_entry outputs_entry(const outputs *o, wn_instance_id id);

/* For qsort. Orders by every member, except for an index buffer that is a view's own. */
int compare_commands(const void *a, const void *b);

/* The same entries and commands in the same order. */
bool outputs_equal(const outputs *a, const outputs *b);

#endif
