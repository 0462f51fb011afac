#include "grain/drawing.h"

#include <stdlib.h>
#include <string.h>

static bool same_indices(const command *a, const command *b)
{
    return a->indices.buffer == b->indices.buffer && a->indices.type == b->indices.type;
}

/* As far as the commands from `first` on need them. */
static const void *read_indices(fixture *f, const command *first, const command *end)
{
    VkDeviceSize count = 1;
    for (const command *c = first; c < end && same_indices(c, first); c++) {
        count = c->first + c->count > count ? c->first + c->count : count;
    }
    const VkDeviceSize size = first->indices.type == VK_INDEX_TYPE_UINT16 ? 2 : 4;
    const wn_readback *indices =
        fixture_read_back(f, (wn_span){first->indices.buffer, .size = count * size});
    fixture_finish(f);
    return wn_readback_data(indices);
}

static void follow_command(const command *c, const void *indices, drawing *d)
{
    for (uint32_t entry = c->first_instance; entry < c->first_instance + c->instance_count;
         entry++) {
        assert_true(entry < d->outputs.list_length);
        for (uint32_t at = c->first; at < c->first + c->count;) {
            drawn_triangle *t = &d->triangles[d->triangle_count++];
            t->instance = wn_list_entry_decode(d->outputs.list[entry]).index;
            for (int corner = 0; corner < 3; corner++, at++) {
                const uint32_t index = c->indices.type == VK_INDEX_TYPE_UINT16
                                           ? ((const uint16_t *)indices)[at]
                                           : ((const uint32_t *)indices)[at];
                t->vertices[corner] = index + (uint32_t)c->base_vertex;
            }
        }
    }
}

static int compare_triangles(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(drawn_triangle));
}

static void assert_distinct(fixture *f, const drawing *d)
{
    drawn_triangle *sorted = fixture_copy(f, d->triangles, d->triangle_count, sizeof *sorted);
    if (sorted) {
        qsort(sorted, d->triangle_count, sizeof *sorted, compare_triangles);
        for (uint32_t i = 1; i < d->triangle_count; i++) {
            assert_int_not_equal(compare_triangles(&sorted[i - 1], &sorted[i]), 0);
        }
    }
}

/* Returns the commands' vertices. */
static uint64_t assert_statistics(const outputs *o)
{
    uint64_t vertices = 0;
    for (const command *c = o->commands; c < o->commands + o->command_count; c++) {
        vertices += (uint64_t)c->count * c->instance_count;
    }
    assert_int_equal(o->stats.commands, o->command_count + o->task_commands);
    if (o->tasks > 0) {
        assert_true(o->stats.vertices >= vertices + 3 * (uint64_t)o->stats.meshlets_drawn);
    } else {
        assert_int_equal(o->stats.vertices, vertices);
    }
    return vertices;
}

drawing drawing_collect(fixture *f, const pending_outputs *pending)
{
    fixture_finish(f);
    drawing d = {.outputs = outputs_collect(pending)};
    d.triangles = fixture_allocate(f, assert_statistics(&d.outputs) / 3, sizeof *d.triangles);
    const command *const end = d.outputs.commands + d.outputs.command_count;
    const void *indices = NULL;
    for (const command *c = d.outputs.commands; c < end; c++) {
        indices = indices && same_indices(c, c - 1) ? indices : read_indices(f, c, end);
        follow_command(c, indices, &d);
    }
    if (d.outputs.stats.fallbacks == 0) {
        assert_distinct(f, &d);
    }
    return d;
}

drawing drawing_read(const shot *s)
{
    fixture *f = s->stage->fixture;
    return drawing_collect(f, outputs_request(f, s->viewer->view));
}

drawing drawing_of_cull(const shot *s)
{
    shots_record_plain(s, 1);
    return drawing_read(s);
}

void assert_same_triangles(const drawing *a, const drawing *b)
{
    assert_int_equal(a->triangle_count, b->triangle_count);
    assert_true(memcmp(a->triangles, b->triangles, a->triangle_count * sizeof *a->triangles) == 0);
}

void assert_same_drawing(const drawing *a, const drawing *b)
{
    assert_true(outputs_equal(&a->outputs, &b->outputs));
    assert_int_equal(a->outputs.stats.meshlets_drawn, b->outputs.stats.meshlets_drawn);
    assert_int_equal(a->outputs.stats.vertices, b->outputs.stats.vertices);
    assert_same_triangles(a, b);
}
