/* One level of a hierarchy. Guarding every rim would freeze a fifth of a family, so rims are only
 * pinned, and the few families that then draw the same chord are done again. */
#include "bake/firsts.h"
#include "bake/hierarchy.h"
#include "bake/meshlets.h"
#include "bake/rims.h"
#include "bake/vectors.h"

/* A little under a half, since outliers and pinches are then given triangles back. */
static const double SHARE_TO_KEEP = 0.48;

/* A family that would keep more of its triangles is left for the next level. */
static const double WORTHWHILE_SHARE = 0.85;

/* From a group to the one that replaces its meshlets, so that no rounding in a shader can tolerate
 * the second and not the first. */
static const double ERROR_GROWTH = 1.002;
static const double RADIUS_MARGIN = 2e-4;
static const double COORDINATE_MARGIN = 2e-6;

/* Well clear of the denormals that a GPU flushes to zero. */
static const double LEAST_ERROR = 1e-30;

/* A side of a triangle, with both ends on the rim. */
typedef struct chord {
    uint32_t ends[2]; /* Places. */
    uint32_t family;
} chord;

/* What is to replace a family. */
typedef struct draft {
    wn_arena memory;
    bool current;
    wn_triangles triangles; /* Of points. */
    chord *chords;
    uint32_t chord_count;
} draft;

typedef struct coarsening {
    wn_mesh_bake *mesh;
    wn_level level;
    wn_rims rims;
    draft *drafts;
} coarsening;

static void claim_places(void *context, uint32_t number)
{
    const coarsening *c = context;
    const wn_nodes members = c->level.families[number].members;
    for (const wn_node *node = members.at; node < members.at + members.count; node++) {
        for (uint32_t v = 0; v < node->meshlet->vertex_count; v++) {
            wn_claim(&c->rims, node->vertices[v], number, WN_PINNED);
        }
    }
}

/* ---- A family's group ---- */

/* The group that a member was made from. One of the finest LOD stands for itself. */
static wn_meshlet_group origin_of(const wn_node *node)
{
    const float *at = node->meshlet->centre;
    return node->maker ? node->maker->group
                       : (wn_meshlet_group){{at[0], at[1], at[2]}, node->meshlet->radius, 0};
}

/* Sets the sphere, and the errors that the members come with. */
static void inherit(wn_family *family)
{
    const wn_nodes members = family->members;
    wn_meshlet_group group = {0};
    wn_box box = WN_EMPTY_BOX;
    family->estimate = 0;
    for (const wn_node *node = members.at; node < members.at + members.count; node++) {
        const wn_meshlet_group o = origin_of(node);
        const float *c = o.centre;
        wn_box_add(&box, (float[]){c[0] - o.radius, c[1] - o.radius, c[2] - o.radius},
                   (float[]){c[0] + o.radius, c[1] + o.radius, c[2] + o.radius});
        group.error = fmaxf(group.error, o.error);
        family->estimate = fmaxf(family->estimate, node->maker ? node->maker->estimate : 0);
    }
    for (int axis = 0; axis < 3; axis++) {
        group.centre[axis] = (box.min[axis] + box.max[axis]) / 2;
    }
    double reach = 0;
    for (const wn_node *node = members.at; node < members.at + members.count; node++) {
        const wn_meshlet_group o = origin_of(node);
        reach = fmax(reach, wn_length(wn_edge(group.centre, o.centre)) + o.radius);
    }
    group.radius = wn_safely_above(reach * (1 + RADIUS_MARGIN) +
                                   COORDINATE_MARGIN * wn_length(wn_widen(group.centre)));
    family->group = group;
}

/* The members' error is nothing at their vertices, which are the source's own, and that is where
 * the step's is greatest. So the two add as if at right angles. A quick gauge misses a hole that
 * closes, which the simplifier does see. */
static void add_step(wn_family *family, wn_reduced step)
{
    const double inherited = family->group.error;
    const double error =
        fmax(hypot(inherited, fmaxf(step.error, step.estimate)), inherited * ERROR_GROWTH);
    family->group.error = (float)fmax(error, LEAST_ERROR);
    family->estimate = fmaxf(family->estimate, step.estimate);
}

/* ---- Drafts ---- */

static wn_triangles triangles_of_points(wn_arena *arena, const wn_points *points, wn_nodes nodes)
{
    wn_triangles all = {wn_take(arena, wn_triangles_in(nodes), sizeof *all.at), 0};
    for (const wn_node *node = nodes.at; all.at && node < nodes.at + nodes.count; node++) {
        const uint8_t *corner = node->corners;
        for (uint32_t t = 0; t < node->meshlet->triangle_count; t++, all.count++) {
            for (int c = 0; c < 3; c++) {
                all.at[all.count].corners[c] = points->point_of[node->vertices[*corner++]];
            }
        }
    }
    return all;
}

/* Returns their number, and writes them too unless `out` is NULL. */
static uint32_t find_chords(const wn_rims *rims, wn_triangles triangles, uint32_t family,
                            chord *out)
{
    const uint32_t *place_of = rims->points->place_of;
    uint32_t count = 0;
    for (uint32_t t = 0; t < triangles.count; t++) {
        const uint32_t *corners = triangles.at[t].corners;
        for (uint32_t from = 2, to = 0; to < 3; from = to++) {
            if (wn_is_on_rim(rims, corners[from]) && wn_is_on_rim(rims, corners[to])) {
                if (out) {
                    out[count] = (chord){{place_of[corners[from]], place_of[corners[to]]}, family};
                }
                count++;
            }
        }
    }
    return count;
}

static void make_draft(void *context, uint32_t number)
{
    const coarsening *c = context;
    wn_family *family = &c->level.families[number];
    draft *d = &c->drafts[number];
    if (d->current) {
        return;
    }
    wn_release(&d->memory);
    *d = (draft){.memory.crew = c->mesh->crew, .current = true};
    wn_arena scratch = {.crew = c->mesh->crew};
    const wn_triangles fine = triangles_of_points(&scratch, c->rims.points, family->members);

    inherit(family);
    const wn_reduction goal = {.share = SHARE_TO_KEEP,
                               .largest_estimate = family->group.radius,
                               .harmless_error = family->group.error,
                               .quick = true};
    d->triangles = fine;
    add_step(family, wn_reduce_within_rim(&d->memory, &c->rims, goal, &d->triangles));
    family->replaced = d->triangles.count <= WORTHWHILE_SHARE * fine.count &&
                       wn_meshlet_group_is_valid(&family->group);

    const wn_triangles shown = family->replaced ? d->triangles : fine;
    d->chords = wn_take(&d->memory, find_chords(&c->rims, shown, number, NULL), sizeof *d->chords);
    d->chord_count = d->chords ? find_chords(&c->rims, shown, number, d->chords) : 0;
    wn_release(&scratch);
}

static uint32_t hash_chord(const void *chords, uint32_t item)
{
    const uint32_t *ends = ((const chord *)chords)[item].ends;
    return wn_hash_word(ends[0], ends[1]);
}

static bool same_chord(const void *context, uint32_t a, uint32_t b)
{
    const chord *chords = context;
    return chords[a].ends[0] == chords[b].ends[0] && chords[a].ends[1] == chords[b].ends[1];
}

static uint32_t *lower_end(const coarsening *c, const chord *of)
{
    return &c->rims.owners[WN_MIN(of->ends[0], of->ends[1])];
}

/* Along a rim, two families have the same edge in opposite directions. In the same direction, one
 * of them has made it. Returns whether any such draft is now out of date. */
static bool guard_clashes(const coarsening *c)
{
    wn_arena scratch = {.crew = c->mesh->crew};
    uint32_t count = 0;
    for (uint32_t f = 0; f < c->level.count; f++) {
        count += c->drafts[f].chord_count;
    }
    chord *chords = wn_take(&scratch, count, sizeof *chords);
    for (uint32_t f = 0, next = 0; chords && f < c->level.count; f++) {
        memcpy(&chords[next], c->drafts[f].chords, c->drafts[f].chord_count * sizeof *chords);
        next += c->drafts[f].chord_count;
    }
    const uint32_t *firsts =
        wn_find_firsts(&scratch, (wn_items){chords, count, WN_GRAIN, hash_chord, same_chord});
    /* One that was guarded already is the source's own, as on a double-sided sheet. */
    bool any = false;
    for (uint32_t i = 0; chords && firsts && i < count; i++) {
        const uint32_t other = chords[firsts[i]].family;
        if (chords[i].family != other && *lower_end(c, &chords[i]) != WN_GUARDED) {
            c->drafts[chords[i].family].current = c->drafts[other].current = false;
            any = true;
        }
    }
    for (uint32_t i = 0; any && i < count; i++) {
        if (chords[i].family != chords[firsts[i]].family) {
            *lower_end(c, &chords[i]) = WN_GUARDED;
        }
    }
    wn_release(&scratch);
    return any;
}

/* ---- Heirs ---- */

static uint32_t source_of(const wn_mesh_bake *mesh, wn_triangle triangle)
{
    return mesh->vertices[triangle.corners[0]].source;
}

/* Takes the first triangles off `rest`, as far as they are of one source. */
static wn_triangles take_source(const wn_mesh_bake *mesh, wn_triangles *rest)
{
    wn_triangles own = {rest->at, 1};
    while (own.count < rest->count &&
           source_of(mesh, own.at[own.count]) == source_of(mesh, own.at[0])) {
        own.count++;
    }
    *rest = (wn_triangles){rest->at + own.count, rest->count - own.count};
    return own;
}

static void make_heirs(void *context, uint32_t number)
{
    const coarsening *c = context;
    wn_family *family = &c->level.families[number];
    wn_triangles rest = c->drafts[number].triangles;
    wn_crew_advance(c->mesh->crew, &c->mesh->work_left, wn_triangles_in(family->members));
    if (!family->replaced || !wn_choose_vertices(c->rims.points, rest)) {
        return;
    }
    wn_arena scratch = {.crew = c->mesh->crew};
    wn_nodes heirs = {wn_take(&scratch, rest.count, sizeof *heirs.at), 0};
    while (heirs.at && rest.count > 0) {
        const wn_triangles own = take_source(c->mesh, &rest);
        const wn_patch patch = wn_make_patch(&family->memory, c->mesh, own);
        for (uint32_t m = 0; m < patch.meshlet_count; m++) {
            heirs.at[heirs.count++] = wn_node_of(&patch, m, source_of(c->mesh, own.at[0]), family);
        }
    }
    wn_node *kept = wn_take(&family->memory, heirs.count, sizeof *kept);
    if (kept && heirs.at) {
        family->heirs = (wn_nodes){memcpy(kept, heirs.at, heirs.count * sizeof *kept), heirs.count};
    }
    wn_release(&scratch);
}

bool wn_coarsen(wn_mesh_bake *mesh, const wn_points *points, wn_level level)
{
    wn_crew *crew = mesh->crew;
    wn_arena scratch = {.crew = crew};
    coarsening c = {mesh,
                    level,
                    {points, wn_take_unset(&scratch, mesh->vertex_count)},
                    wn_take_zeroed(&scratch, level.count, sizeof *c.drafts)};
    wn_for_each(crew, level.count, claim_places, &c);
    for (bool again = true; again;) {
        again = wn_for_each(crew, level.count, make_draft, &c) && guard_clashes(&c);
    }
    wn_for_each(crew, level.count, make_heirs, &c);
    for (uint32_t f = 0; c.drafts && f < level.count; f++) {
        wn_release(&c.drafts[f].memory);
    }
    wn_release(&scratch);
    return wn_crew_ok(crew);
}
