#include "sequence.h"

#include "support/dispatch.h"
#include "support/fog.h"

#include <stdlib.h>
#include <string.h>

enum { LODS = 3, HALF_SIZE = 30 };

void lattice_add_mesh(stage *s, rng *r, uint32_t *next_first)
{
    static const uint32_t batches[] = {BLENDED, OPAQUE, BLENDED, UNSORTED, OPAQUE};
    wn_part parts[LODS][LENGTH(batches)];
    wn_lod lods[LODS];
    const wn_meshlet never_culled = {
        .triangle_count = 5, .vertex_count = 3, .radius = 1000, .cone_cutoff = 1};
    const wn_part_detail detail = {&never_culled, 1, .double_sided = true};
    for (uint32_t lod = 0; lod < LODS; lod++) {
        const uint32_t part_count = lod == 1 ? LENGTH(batches) : 2 + random_below(r, 3);
        for (uint32_t i = 0; i < part_count; i++) {
            const bool indexed = batches[i] != OPAQUE;
            /* Blended parts that claim to write depth must keep their place too. */
            parts[lod][i] = (wn_part){.batch = batches[i],
                                      .indices = indexed ? s->indices : (wn_index_binding){0},
                                      .count = indexed ? 3 * never_culled.triangle_count
                                                       : 1 + random_below(r, 100),
                                      .first = (*next_first)++,
                                      .base_vertex = i == 2 ? -7 : 0,
                                      .no_depth_write = i == 0,
                                      .detail = indexed ? &detail : NULL};
        }
        lods[lod] = (wn_lod){0.5F * (float)lod, parts[lod], .part_count = part_count};
    }
    const float x = (float)random_below(r, 4);
    const wn_box bounds = {{x - 1, -1, -1}, {x + 1, 1, 1}};
    world_add_mesh(s->world, &(wn_mesh_desc){bounds, .lods = lods, .lod_count = LODS});
}

void lattice_add(world *w, rng *r, uint32_t instances)
{
    wn_instance_desc *descs = fixture_allocate(w->fixture, instances, sizeof *descs);
    for (wn_instance_desc *d = descs; d < descs + instances; d++) {
        const vec3 p = random_in_cube(r, HALF_SIZE);
        d->transform = at(round(p.x), round(p.y), round(p.z));
        d->transform.rows[0][0] = one_in(r, 3) ? -1 : 1;
        d->mesh = w->meshes[random_below(r, w->mesh_count)]->id;
        d->ignore_shadows = one_in(r, 2);
    }
    world_add(w, descs, instances, NULL);
}

stage *lattice_create(fixture *f, rng *r, uint32_t meshes, uint32_t instances)
{
    stage *s = stage_create_empty(f);
    s->indices.buffer = wn_buffer_span(fixture_buffer(f, WN_BUFFER_INDEX, NULL, 64)).buffer;
    for (uint32_t i = 0, next_first = 0; i < meshes; i++) {
        lattice_add_mesh(s, r, &next_first);
    }
    lattice_add(s->world, r, instances);
    return s;
}

twins twins_create(stage *s, wn_view_desc desc)
{
    static const wn_order orders[] = {
        [BLENDED] = WN_ORDER_BACK_TO_FRONT, [OPAQUE] = WN_ORDER_FRONT_TO_BACK};
    wn_view_desc plain = desc;
    plain.grain = WN_GRAIN_INSTANCES;
    twins t = {.shots[1] = fog_shot(s, plain)};
    desc.batch_orders = orders;
    desc.batch_order_count = LENGTH(orders);
    t.shots[0] = fog_shot(s, desc);
    twins_aim(&t, (camera_desc){0}, 100);
    return t;
}

void twins_aim(twins *t, camera_desc camera, double fog_distance)
{
    t->camera = camera;
    for (int i = 0; i < 2; i++) {
        fog_aim(&t->shots[i], camera, fog_distance);
    }
}

/* ---- Sequences ---- */

typedef struct step {
    uint32_t entry, count, first;
    int32_t base_vertex;
    double depth; /* As the order judges it. */
    uint32_t part_in_band;
} step;

typedef struct sequence {
    step *steps;
    uint32_t length, commands;
} sequence;

static void append(sequence *s, step next)
{
    if ((s->length & (s->length - 1)) == 0) {
        s->steps = must_resize(s->steps, 2 * s->length + 1, sizeof *s->steps);
    }
    s->steps[s->length++] = next;
}

static double squared_depth_of(const twins *t, uint32_t entry)
{
    const world *w = t->shots->stage->world;
    const world_instance *instance = &w->instances[wn_list_entry_decode(entry).index];
    const wn_box *bounds = &instance->mesh->desc.bounds;
    const vec3 centre = scale(add(widen(bounds->min), widen(bounds->max)), 0.5);
    const wn_transform *transform = &instance->desc.transform;
    const vec3 p =
        subtract(add(apply(linear_part(transform), centre), position_of(transform)), w->origin);
    const double along = dot(p, t->camera.forward);
    return t->camera.orthographic ? along * fabs(along) : dot(p, p);
}

static int by_order(const void *left, const void *right)
{
#define MEMBERS(s)                                                                                 \
    {                                                                                              \
        (s)->depth, (s)->part_in_band, wn_list_entry_decode((s)->entry).index, (s)->first          \
    }
    const double a[] = MEMBERS((const step *)left);
    const double b[] = MEMBERS((const step *)right);
#undef MEMBERS
    uint32_t i = 0;
    while (i < LENGTH(a) - 1 && a[i] == b[i]) {
        i++;
    }
    return (a[i] > b[i]) - (a[i] < b[i]);
}

/* Four as the square doubles. */
static double band_of(double squared_depth)
{
    int exponent;
    const double eighths = 8 * frexp(squared_depth, &exponent);
    return ldexp(floor(eighths), exponent);
}

/* The unsorted twin's outputs, with only the commands that the sorted one has in this phase. */
static outputs drawn_in(const twins *t, const outputs *plain, uint32_t batch, wn_phase phase)
{
    const uint32_t first_late = plain->list_length - plain->stats.instances_late;
    outputs drawn = {.list = plain->list, .list_length = plain->list_length};
    drawn.commands =
        fixture_allocate(t->shots->stage->fixture, plain->command_count, sizeof(command));
    for (const command *c = plain->commands; c < plain->commands + plain->command_count; c++) {
        const bool late = batch == BLENDED || c->first_instance >= first_late;
        if (c->batch == batch && late == (phase == WN_PHASE_LATE)) {
            drawn.commands[drawn.command_count++] = *c;
        }
    }
    return drawn;
}

static sequence expected_sequence(const twins *t, const outputs *plain, uint32_t batch)
{
    sequence s = {0};
    for (const command *c = plain->commands; c < plain->commands + plain->command_count; c++) {
        for (uint32_t i = 0; i < c->instance_count; i++) {
            const uint32_t entry = plain->list[c->first_instance + i];
            const double depth = squared_depth_of(t, entry);
            append(&s, (step){entry, c->count, c->first, c->base_vertex,
                              batch == BLENDED ? -depth : band_of(depth),
                              batch == BLENDED ? 0 : c->first});
        }
    }
    if (s.length > 0) {
        qsort(s.steps, s.length, sizeof *s.steps, by_order);
    }
    return s;
}

static const uint32_t *words_of(fixture *f, wn_span span)
{
    const wn_readback *words = fixture_read_back(f, span);
    fixture_finish(f);
    return wn_readback_data(words);
}

static void read_range(fixture *f, const wn_range *range, sequence *s)
{
    const uint32_t *list = words_of(f, range->list);
    const uint32_t *words = words_of(f, range->commands);
    const uint32_t count = *words_of(f, range->count);
    const size_t each = range->stride / sizeof *words;
    assert_in_range(count, 0, range->max_count);
    for (const uint32_t *c = words; c < words + count * each; c += each) {
        for (uint32_t i = 0; i < c[1]; i++) {
            append(s, (step){list[c[each - 1] + i], c[0], c[2],
                             .base_vertex = range->indices.buffer ? (int32_t)c[3] : 0});
        }
    }
    s->commands += count;
    const bool counted = wn_context_features(f->context) & WN_FEATURE_DRAW_INDIRECT_COUNT;
    for (size_t i = count * each; !counted && i < range->max_count * each; i++) {
        assert_int_equal(words[i], 0);
    }
}

static sequence found_sequence(const twins *t, uint32_t batch, wn_phase phase)
{
    sequence s = {0};
    uint32_t count;
    const wn_range *ranges = wn_view_ranges(t->shots->viewer->view, batch, phase, &count);
    for (const wn_range *range = ranges; count-- > 0; range++) {
        assert_int_equal(range->order, t->shots->viewer->desc.batch_orders[batch]);
        read_range(t->shots->stage->fixture, range, &s);
    }
    return s;
}

static uint32_t count_runs(const sequence *s, bool within_bands)
{
    uint32_t runs = 0;
    for (uint32_t i = 0; i < s->length; i++) {
        const step *at = &s->steps[i];
        runs += i == 0 || at->first != at[-1].first || (within_bands && at->depth != at[-1].depth);
    }
    return runs;
}

/* Which of a band's parts comes first depends on what has become of their meshes. So this checks
 * the rest of the order, and then settles that as expected_sequence does. */
static void order_parts_in_bands(const twins *t, sequence *s)
{
    for (step *at = s->steps; at < s->steps + s->length; at++) {
        at->depth = band_of(squared_depth_of(t, at->entry));
        at->part_in_band = at->first;
        if (at > s->steps && (at->depth != at[-1].depth || at->first == at[-1].first)) {
            assert_true(by_order(at - 1, at) < 0);
        }
    }
    const uint32_t runs = count_runs(s, true);
    qsort(s->steps, s->length, sizeof *s->steps, by_order);
    assert_int_equal(runs, count_runs(s, true));
}

/* Returns the number of commands. */
static uint32_t assert_sequence(const twins *t, const outputs *plain, uint32_t batch,
                                wn_phase phase)
{
    fixture *f = t->shots->stage->fixture;
    const sequence expected = expected_sequence(t, plain, batch);
    sequence found = found_sequence(t, batch, phase);
    fixture_defer(f, free, expected.steps);
    fixture_defer(f, free, found.steps);
    assert_int_equal(found.length, expected.length);
    assert_int_equal(found.commands, count_runs(&found, false));
    if (batch == OPAQUE && found.length > 0) {
        order_parts_in_bands(t, &found);
    }
    for (uint32_t i = 0; i < found.length; i++) {
        assert_memory_equal(&found.steps[i], &expected.steps[i], offsetof(step, depth));
    }
    return found.commands;
}

static void assert_gathered(const twins *t, const outputs *plain, uint32_t batch, wn_phase phase)
{
    fixture *f = t->shots->stage->fixture;
    wn_buffer *survivors = NULL;
    assert_ok(
        wn_cmd_gather_survivors(fixture_cmd(f), t->shots->viewer->view, batch, phase, &survivors));
    assert_survivors(f, survivors, plain, batch);
}

wn_view_stats assert_sorted(const twins *t)
{
    const outputs plain = outputs_read(t->shots->stage->fixture, t->shots[1].viewer->view);
    uint32_t commands = 0;
    const bool expands = t->shots->viewer->desc.grain != WN_GRAIN_INSTANCES;
    for (const command *c = plain.commands; c < plain.commands + plain.command_count; c++) {
        commands += c->batch != UNSORTED ? 0 : expands ? c->instance_count : 1;
    }
    for (uint32_t batch = BLENDED; batch <= OPAQUE; batch++) {
        for (wn_phase phase = WN_PHASE_EARLY; phase <= WN_PHASE_LATE; phase++) {
            const outputs drawn = drawn_in(t, &plain, batch, phase);
            commands += assert_sequence(t, &drawn, batch, phase);
            assert_gathered(t, &drawn, batch, phase);
        }
    }
    wn_view_stats stats;
    assert_ok(wn_view_get_stats(t->shots->viewer->view, &stats));
    assert_int_equal(stats.commands, commands);
    assert_int_equal(stats.vertices, plain.stats.vertices);
    assert_int_equal(stats.instances_drawn, plain.stats.instances_drawn);
    assert_int_equal(stats.dropped, plain.stats.dropped);
    return stats;
}
