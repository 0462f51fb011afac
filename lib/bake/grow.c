/* A meshlet runs out of vertices before triangles, so it grows by a vertex at a time, and takes
 * every triangle whose corners it then has. */
#include "bake/grow.h"

#include "bake/bounds.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

enum { OUTSIDE = UINT16_MAX };

typedef struct vertex {
    uint32_t first_use, use_count; /* In `uses`. */
    uint32_t uses_left;            /* By triangles that no meshlet has. */
    uint32_t offer;                /* In `offers`, or WN_UNSET. */
    uint16_t corner;               /* Its number in the growing meshlet, or OUTSIDE. */
    bool reached;                  /* By any meshlet. */
} vertex;

/* A vertex that would bring the meshlet `gain` triangles. */
typedef struct offer {
    float position[3];
    float weight; /* Times its squared distance from the centre, this is its cost. */
    uint32_t vertex, gain;
} offer;

typedef struct list {
    uint32_t *at;
    uint32_t count;
} list;

typedef struct grower {
    const wn_piece *piece;
    wn_meshlet_limits most;
    vertex *vertices;
    uint32_t *uses; /* Triangles, by vertex. */
    bool *taken;    /* For each triangle. */
    list shore;     /* Vertices that have been reached, and may have uses left. */
    list all;       /* All that may have uses left. */

    wn_clusters *out;
    struct meshopt_Meshlet meshlet;
    float sum[3], centre[3];
    offer *offers;
    uint32_t offer_count;
} grower;

static void list_uses(grower *g)
{
    const wn_piece *piece = g->piece;
    for (uint32_t i = 0; i < piece->index_count; i++) {
        g->vertices[piece->indices[i]].use_count++;
    }
    for (uint32_t v = 0, next = 0; v < piece->vertex_count; v++) {
        const uint32_t count = g->vertices[v].use_count;
        g->vertices[v] = (vertex){next, count, .offer = WN_UNSET, .corner = OUTSIDE};
        g->all.at[g->all.count++] = v;
        next += count;
    }
    for (uint32_t i = 0; i < piece->index_count; i++) {
        vertex *v = &g->vertices[piece->indices[i]];
        g->uses[v->first_use + v->uses_left++] = i / 3;
    }
}

static float squared_distance(const float a[3], const float b[3])
{
    const float d[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
}

/* Triangles gained fill the meshlet. Those left behind make another meshlet repeat the vertex, so
 * one that leaves none is taken at any distance, and few scraps remain between meshlets. */
static void raise_offer(grower *g, uint32_t number)
{
    vertex *v = &g->vertices[number];
    if (v->offer == WN_UNSET) {
        const float *at = g->piece->positions[number];
        v->offer = g->offer_count++;
        g->offers[v->offer] = (offer){{at[0], at[1], at[2]}, .vertex = number};
    }
    offer *o = &g->offers[v->offer];
    const float gain = (float)++o->gain;
    o->weight = ((float)v->uses_left - gain) / (gain * gain);
}

static void withdraw_offer(grower *g, vertex *v)
{
    const offer last = g->offers[--g->offer_count];
    g->offers[v->offer] = last;
    g->vertices[last.vertex].offer = v->offer;
    v->offer = WN_UNSET;
}

static uint32_t best_offer(const grower *g)
{
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t o = 0; o < g->offer_count; o++) {
        const float cost = g->offers[o].weight * squared_distance(g->offers[o].position, g->centre);
        best = cost < least ? o : best;
        least = WN_MIN(cost, least);
    }
    return g->offers[best].vertex;
}

static void take_triangle(grower *g, uint32_t triangle)
{
    uint8_t *corners =
        &g->out->corners[g->meshlet.triangle_offset + 3 * g->meshlet.triangle_count++];
    g->taken[triangle] = true;
    for (int c = 0; c < 3; c++) {
        vertex *v = &g->vertices[wn_piece_triangles(g->piece).at[triangle].corners[c]];
        corners[c] = (uint8_t)v->corner;
        v->uses_left--;
    }
}

static void consider_triangle(grower *g, uint32_t triangle)
{
    const uint32_t *c = wn_piece_triangles(g->piece).at[triangle].corners;
    const int lacks[3] = {g->vertices[c[0]].corner == OUTSIDE, g->vertices[c[1]].corner == OUTSIDE,
                          g->vertices[c[2]].corner == OUTSIDE};
    const int lacking = lacks[0] + lacks[1] + lacks[2];
    if (lacking == 1) {
        raise_offer(g, c[lacks[1] + 2 * lacks[2]]);
    } else if (lacking == 0 && g->meshlet.triangle_count < g->most.triangles) {
        take_triangle(g, triangle);
    }
}

static void take_vertex(grower *g, uint32_t number)
{
    vertex *v = &g->vertices[number];
    if (v->offer != WN_UNSET) {
        withdraw_offer(g, v);
    }
    if (!v->reached) {
        v->reached = true;
        g->shore.at[g->shore.count++] = number;
    }
    v->corner = (uint16_t)g->meshlet.vertex_count++;
    g->out->vertices[g->meshlet.vertex_offset + v->corner] = number;
    for (int axis = 0; axis < 3; axis++) {
        g->sum[axis] += g->piece->positions[number][axis];
        g->centre[axis] = g->sum[axis] / (float)g->meshlet.vertex_count;
    }
    for (uint32_t u = v->first_use; u < v->first_use + v->use_count; u++) {
        if (!g->taken[g->uses[u]]) {
            consider_triangle(g, g->uses[u]);
        }
    }
}

/* Also drops the vertices that have no uses left. WN_UNSET if that is all of them. */
static uint32_t nearest_in(const grower *g, list *among, const float to[3])
{
    uint32_t best = WN_UNSET;
    float least = INFINITY;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < among->count; i++) {
        const uint32_t v = among->at[i];
        if (g->vertices[v].uses_left > 0) {
            const float distance = squared_distance(g->piece->positions[v], to);
            among->at[kept++] = v;
            if (distance <= least) {
                best = v;
                least = distance;
            }
        }
    }
    among->count = kept;
    return best;
}

/* Takes the corners of one of its triangles. */
static void take_seed(grower *g, uint32_t number)
{
    const uint32_t *use = &g->uses[g->vertices[number].first_use];
    while (g->taken[*use]) {
        use++;
    }
    for (int c = 0; c < 3; c++) {
        const uint32_t v = wn_piece_triangles(g->piece).at[*use].corners[c];
        if (g->vertices[v].corner == OUTSIDE) {
            take_vertex(g, v);
        }
    }
}

static uint32_t nearest_left(grower *g)
{
    const uint32_t v = nearest_in(g, &g->shore, g->centre);
    return v != WN_UNSET ? v : nearest_in(g, &g->all, g->centre);
}

static void fill_meshlet(grower *g, uint32_t seed)
{
    take_seed(g, seed);
    while (g->meshlet.vertex_count < g->most.vertices &&
           g->meshlet.triangle_count < g->most.triangles) {
        if (g->offer_count > 0) {
            take_vertex(g, best_offer(g));
            continue;
        }
        seed = g->meshlet.vertex_count + 3 <= g->most.vertices ? nearest_left(g) : WN_UNSET;
        if (seed == WN_UNSET) {
            return;
        }
        take_seed(g, seed);
    }
}

/* Returns the next one's seed. It lies beside this one and towards `origin`, so that meshlets are
 * laid in rows, each against the last. */
static uint32_t finish_meshlet(grower *g, const float origin[3])
{
    const struct meshopt_Meshlet m = g->out->meshlets[g->out->count++] = g->meshlet;
    g->meshlet =
        (struct meshopt_Meshlet){.vertex_offset = m.vertex_offset + m.vertex_count,
                                 .triangle_offset = m.triangle_offset + 3 * m.triangle_count};
    memset(g->sum, 0, sizeof g->sum);
    while (g->offer_count > 0) {
        g->vertices[g->offers[--g->offer_count].vertex].offer = WN_UNSET;
    }
    uint32_t own[WN_MAX_MESHLET_VERTICES];
    for (uint32_t i = 0; i < m.vertex_count; i++) {
        own[i] = g->out->vertices[m.vertex_offset + i];
        g->vertices[own[i]].corner = OUTSIDE;
    }
    const uint32_t next = nearest_in(g, &(list){own, m.vertex_count}, origin);
    return next != WN_UNSET ? next : nearest_left(g);
}

void wn_grow_clusters(wn_arena *scratch, const wn_piece *piece, wn_meshlet_limits most,
                      wn_clusters *out)
{
    grower g = {.piece = piece, .most = most, .out = out};
    g.vertices = wn_take_zeroed(scratch, piece->vertex_count, sizeof *g.vertices);
    g.uses = wn_take(scratch, piece->index_count, sizeof *g.uses);
    g.taken = wn_take_zeroed(scratch, piece->index_count / 3, sizeof *g.taken);
    g.shore.at = wn_take(scratch, piece->vertex_count, sizeof *g.shore.at);
    g.all.at = wn_take(scratch, piece->vertex_count, sizeof *g.all.at);
    g.offers = wn_take(scratch, piece->vertex_count, sizeof *g.offers);
    if (!g.vertices || !g.uses || !g.taken || !g.shore.at || !g.all.at || !g.offers) {
        return;
    }
    list_uses(&g);
    const wn_box box = wn_bound_piece(piece);
    for (uint32_t seed = nearest_in(&g, &g.all, box.min); seed != WN_UNSET;
         seed = finish_meshlet(&g, box.min)) {
        fill_meshlet(&g, seed);
    }
}
