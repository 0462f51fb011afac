/* Wrong paint counts as the radius of the patch that it can spoil, so that it shrinks on the screen
 * as a wrong shape does. A coarse triangle is right at its corners, which are the fine surface's
 * own, so a patch reaches no further than the nearest of them, nor beyond its island. */
#include "bake/paint.h"

/* Differences that rounding to 8 bits, or to a texel, would make anyway. */
static const double UNSEEN_COLOUR = 1.0 / 255;
static const double UNSEEN_UV = 1.0 / 16384;

/* A colour this far off is plainly wrong. A fainter patch counts for as much less. */
static const double PLAIN_COLOUR = 0.25;

static uint32_t island_of(uint32_t *links, uint32_t v)
{
    while (links[v] != v) {
        v = links[v] = links[links[v]];
    }
    return v;
}

static bool measure_islands(wn_arena *arena, const wn_piece *piece, wn_paint *paints)
{
    uint32_t *links = wn_take(arena, piece->vertex_count, sizeof *links);
    wn_box *boxes = wn_take(arena, piece->vertex_count, sizeof *boxes);
    if (!links || !boxes) {
        return false;
    }
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        links[v] = v;
        boxes[v] = WN_EMPTY_BOX;
    }
    for (uint32_t first = 0; first < piece->index_count; first += 3) {
        for (uint32_t c = 1; c < 3; c++) {
            const uint32_t a = island_of(links, piece->indices[first]);
            const uint32_t b = island_of(links, piece->indices[first + c]);
            links[WN_MAX(a, b)] = WN_MIN(a, b);
        }
    }
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        wn_box_add(&boxes[island_of(links, v)], piece->positions[v], piece->positions[v]);
    }
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        const wn_box *box = &boxes[island_of(links, v)];
        paints[v].island_radius = (float)wn_length(wn_edge(box->min, box->max)) / 2;
    }
    return true;
}

wn_paint *wn_read_paints(wn_arena *arena, const wn_mesh_bake *mesh, const wn_piece *piece)
{
    const wn_layout *layout = mesh->layout;
    if (!layout->uv && !layout->colour && mesh->source_count == 1) {
        return NULL;
    }
    wn_paint *paints = wn_take_zeroed(arena, piece->vertex_count, sizeof *paints);
    for (uint32_t v = 0; paints && v < piece->vertex_count; v++) {
        const wn_vertex *vertex = &mesh->vertices[piece->vertices[v]];
        paints[v].source = vertex->source;
        if (layout->uv) {
            wn_attribute_decode(layout->uv, vertex->bytes, 2, &paints[v].channels[WN_PAINT_UV]);
        }
        if (layout->colour) {
            wn_attribute_decode(layout->colour, vertex->bytes, 4,
                                &paints[v].channels[WN_PAINT_COLOUR]);
        }
    }
    return paints && measure_islands(arena, piece, paints) ? paints : NULL;
}

wn_paint wn_paint_at(const wn_paint *paints, wn_triangle triangle, wn_weights at)
{
    wn_paint paint = paints[triangle.corners[0]];
    const float *b = paints[triangle.corners[1]].channels;
    const float *c = paints[triangle.corners[2]].channels;
    for (int i = 0; i < WN_PAINT_CHANNELS; i++) {
        const float a = paint.channels[i];
        paint.channels[i] = a + (float)at.u * (b[i] - a) + (float)at.v * (c[i] - a);
    }
    return paint;
}

/* Squared: how far the texture has slid, which is how far one must go up the triangle's gradient to
 * make up `du` and `dv`. After Cohen, Olano and Manocha's texture deviation. */
static double slide(const wn_paint *paints, wn_triangle triangle, const wn_vector sides[2],
                    double du, double dv)
{
    const double off = du * du + dv * dv;
    if (!(off > UNSEEN_UV * UNSEEN_UV)) {
        return 0;
    }
    const float *from = &paints[triangle.corners[0]].channels[WN_PAINT_UV];
    wn_vector gradient = {0}; /* Turned a quarter, and times the normal's length. */
    for (int s = 0; s < 2; s++) {
        const float *to = &paints[triangle.corners[1 + s]].channels[WN_PAINT_UV];
        const double rise = du * (to[0] - from[0]) + dv * (to[1] - from[1]);
        gradient = wn_add_scaled(gradient, sides[1 - s], s ? -rise : rise);
    }
    const wn_vector normal = wn_cross(sides[0], sides[1]);
    const double steepness = wn_dot(gradient, gradient);
    return steepness > 0 ? off * off * wn_dot(normal, normal) / steepness : INFINITY;
}

/* Squared. */
static double patch_radius(const wn_projection *projection, const wn_paint *wanted)
{
    double radius = wn_dot(projection->offset, projection->offset);
    for (int s = 0; s < 2; s++) {
        const wn_vector offset = wn_add_scaled(projection->offset, projection->sides[s], -1);
        radius = WN_MIN(wn_dot(offset, offset), radius);
    }
    return WN_MIN((double)wanted->island_radius * wanted->island_radius, radius);
}

double wn_paint_error(const wn_paint *paints, wn_triangle triangle, const wn_projection *projection,
                      const wn_paint *wanted)
{
    const double radius = patch_radius(projection, wanted);
    wn_paint off = wn_paint_at(paints, triangle, projection->nearest);
    if (off.source != wanted->source) {
        return radius;
    }
    for (int i = 0; i < WN_PAINT_CHANNELS; i++) {
        off.channels[i] -= wanted->channels[i];
    }
    double contrast = UNSEEN_COLOUR;
    for (int i = WN_PAINT_COLOUR; i < WN_PAINT_CHANNELS; i++) {
        contrast = WN_MAX(fabsf(off.channels[i]), contrast);
    }
    const double share = (contrast - UNSEEN_COLOUR) / PLAIN_COLOUR;
    const double slid = slide(paints, triangle, projection->sides, off.channels[WN_PAINT_UV],
                              off.channels[WN_PAINT_UV + 1]);
    const double error = WN_MAX(slid, radius * share * share);
    return WN_MIN(error, radius);
}
