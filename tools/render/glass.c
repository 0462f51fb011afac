#include "render/glass.h"

#include "cli/gpu.h"
#include "cli/print.h"
#include "render/shaders/values.h"

#include <stdlib.h>
#include <string.h>

static bool has_blended_part(const model *m, uint32_t instance)
{
    const model_lod *finest = &m->meshes[m->instances[instance].mesh].lods[0];
    bool found = false;
    for (uint32_t p = 0; p < finest->part_count; p++) {
        found |= is_blended(m, m->parts[finest->first_part + p].material);
    }
    return found;
}

static bool find_panes(const model *m, glass *g)
{
    g->panes = calloc(m->instance_count, sizeof *g->panes);
    if (!g->panes) {
        return complain("out of memory for %u instances", m->instance_count);
    }
    for (uint32_t i = 0; i < m->instance_count; i++) {
        if (has_blended_part(m, i)) {
            g->panes[g->pane_count++].instance = i;
        }
    }
    return true;
}

bool glass_create(const model *m, bool with_panes, glass *out)
{
    *out = (glass){0};
    uint32_t first = 0;
    while (first < m->material_count && !is_blended(m, first)) {
        first++;
    }
    if (first == m->material_count) {
        return true;
    }
    out->batch = first;
    out->batch_map = calloc(m->material_count, sizeof *out->batch_map);
    out->orders = calloc(m->material_count, sizeof *out->orders);
    if (!out->batch_map || !out->orders) {
        return complain("out of memory for %u materials", m->material_count);
    }
    for (uint32_t i = 0; i < m->material_count; i++) {
        out->batch_map[i] = is_blended(m, i) ? first : i;
    }
    out->orders[first] = WN_ORDER_BACK_TO_FRONT;
    return !with_panes || find_panes(m, out);
}

void glass_destroy(glass *g)
{
    wn_buffer_destroy(g->materials);
    free(g->batch_map);
    free(g->orders);
    free(g->panes);
}

bool glass_upload(VkCommandBuffer cmd, wn_context *context, const model *m, glass *g)
{
    GlassMaterial *table = calloc(m->material_count, sizeof *table);
    if (!table) {
        return complain("out of memory for %u materials", m->material_count);
    }
    for (uint32_t i = 0; i < m->material_count; i++) {
        const model_material *source = &m->materials[i];
        memcpy(table[i].colour, source->tint ? source->tint : source->colour, sizeof table->colour);
        table[i].opacity = source->colour[3];
        table[i].double_sided = source->double_sided;
    }
    const bool uploaded =
        upload_new_buffer(cmd, context, 0, table, m->material_count * sizeof *table, &g->materials);
    free(table);
    return uploaded;
}

wn_view_desc glass_sorted_in(const glass *g, const model *m, wn_view_desc view)
{
    view.batch_map = g->batch_map;
    view.batch_orders = g->orders;
    view.batch_map_count = view.batch_order_count = g->orders ? m->material_count : 0;
    return view;
}

/* Squared, unless the camera is orthographic. */
static double depth_of(const model *m, const model_instance *instance, const model_camera *camera)
{
    const wn_box *bounds = &m->meshes[instance->mesh].bounds;
    double depth = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float *row = instance->transform.rows[axis];
        double from_eye = row[3] - camera->position[axis];
        for (int i = 0; i < 3; i++) {
            from_eye += row[i] * ((double)bounds->min[i] + bounds->max[i]) / 2;
        }
        depth += from_eye * (camera->orthographic ? -camera->axes[2][axis] : from_eye);
    }
    return depth;
}

static int back_to_front(const void *left, const void *right)
{
    const pane *a = left;
    const pane *b = right;
    if (a->depth != b->depth) {
        return a->depth > b->depth ? -1 : 1;
    }
    return (a->instance > b->instance) - (a->instance < b->instance);
}

void glass_sort_panes(glass *g, const model *m, const model_camera *camera)
{
    for (uint32_t i = 0; i < g->pane_count; i++) {
        g->panes[i].depth = depth_of(m, &m->instances[g->panes[i].instance], camera);
    }
    if (g->pane_count > 0) {
        qsort(g->panes, g->pane_count, sizeof *g->panes, back_to_front);
    }
}
