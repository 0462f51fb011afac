/* A LOD's error against shapes that the simplifier misjudges, and against brute force. */
#include "checks.h"

enum { MOST_VERTICES = 4096, MOST_TRIANGLES = 8192 };

/* Built of flat grids. The torus's `normal` serves as its colour. */
typedef struct shape {
    torus_vertex vertices[MOST_VERTICES];
    uint32_t indices[3 * MOST_TRIANGLES];
    wn_bake_part part;
} shape;

static shape *new_shape(void)
{
    shape *s = calloc(1, sizeof *s);
    s->part = (wn_bake_part){.vertices = s->vertices, .indices = s->indices};
    return s;
}

/* Of `cells` by `cells` quads that face +Z. */
static void add_grid(shape *s, const float corner[3], float width, float height, uint32_t cells)
{
    for (uint32_t y = 0; y <= cells; y++) {
        for (uint32_t x = 0; x <= cells; x++) {
            const uint32_t quad[6] = {0, 1, cells + 2, 0, cells + 2, cells + 1};
            for (int i = 0; i < 6 && x < cells && y < cells; i++) {
                s->indices[s->part.index_count++] = s->part.vertex_count + quad[i];
            }
            s->vertices[s->part.vertex_count++] = (torus_vertex){
                .position = {corner[0] + width * (float)x / (float)cells,
                             corner[1] + height * (float)y / (float)cells, corner[2]}};
        }
    }
}

/* 32 units square, with a vertex at each. */
static shape *new_floor(void)
{
    shape *s = new_shape();
    add_grid(s, (float[3]){0}, 32, 32, 32);
    return s;
}

static shape *new_hills(void)
{
    shape *s = new_floor();
    for (uint32_t v = 0; v < s->part.vertex_count; v++) {
        float *at = s->vertices[v].position;
        at[2] = sinf(at[0] / 4) * cosf(at[1] / 5);
    }
    return s;
}

/* Frees the shape. */
static baked bake_shape(shape *s)
{
    static const wn_attribute attributes[] = {
        {WN_SEMANTIC_POSITION, 0, WN_COMPONENT_FLOAT32, 3, offsetof(torus_vertex, position)},
        {WN_SEMANTIC_COLOUR, 0, WN_COMPONENT_FLOAT32, 3, offsetof(torus_vertex, normal)},
        {WN_SEMANTIC_UV, 0, WN_COMPONENT_FLOAT32, 2, offsetof(torus_vertex, uv)}};
    const wn_bake_mesh mesh = {&(wn_bake_lod){.parts = &s->part, .part_count = 1}, 1};
    const baked b = bake(&(wn_bake_desc){.attributes = attributes,
                                         .attribute_count = 3,
                                         .vertex_stride = sizeof(torus_vertex),
                                         .meshes = &mesh,
                                         .mesh_count = 1});
    free(s);
    assert_true(b.file->lod_count > 1);
    return b;
}

/* ---- Brute force, for shapes that lie flat ---- */

/* Twice the area of `a`, `b` and `c` as seen from above. */
static double turn(const float a[3], const float b[3], const float c[3])
{
    return ((double)b[0] - a[0]) * (c[1] - a[1]) - ((double)b[1] - a[1]) * (c[0] - a[0]);
}

static double distance_to_triangle(const float p[3], const triangle *t)
{
    double nearest = INFINITY;
    int lefts = 0;
    for (int c = 0; c < 3; c++) {
        const float *a = t->corners[c].position;
        const float *b = t->corners[(c + 1) % 3].position;
        const double x = b[0] - a[0];
        const double y = b[1] - a[1];
        const double along = ((p[0] - a[0]) * x + (p[1] - a[1]) * y) / (x * x + y * y);
        const double within = fmin(fmax(along, 0), 1);
        nearest = fmin(nearest, hypot(a[0] + within * x - p[0], a[1] + within * y - p[1]));
        lefts += turn(a, b, p) > 0;
    }
    return lefts == 3 ? 0 : nearest;
}

/* The furthest that any spot of a lattice on each triangle of one LOD is from another LOD. */
static double furthest(baked b, uint32_t from_lod, uint32_t to_lod)
{
    enum { STEPS = 12 };
    uint32_t from_count, to_count;
    triangle *from = triangles_of(b, from_lod, &from_count);
    triangle *to = triangles_of(b, to_lod, &to_count);
    double worst = 0;
    for (const triangle *t = from; t < from + from_count; t++) {
        for (int u = 0; u <= STEPS; u++) {
            for (int v = 0; u + v <= STEPS; v++) {
                const float weights[3] = {(float)u, (float)v, (float)(STEPS - u - v)};
                float spot[3] = {0};
                for (int c = 0; c < 3; c++) {
                    spot[0] += t->corners[c].position[0] * weights[c] / STEPS;
                    spot[1] += t->corners[c].position[1] * weights[c] / STEPS;
                }
                double nearest = INFINITY;
                for (uint32_t other = 0; other < to_count && nearest > worst; other++) {
                    nearest = fmin(nearest, distance_to_triangle(spot, &to[other]));
                }
                worst = fmax(worst, nearest);
            }
        }
    }
    free(from);
    free(to);
    return worst;
}

/* Returns the distance at the coarsest LOD. */
static double assert_errors_cover(baked b, bool from_finest)
{
    double found = 0;
    for (uint32_t lod = 1; lod < b.file->lod_count; lod++) {
        found = from_finest ? furthest(b, 0, lod) : furthest(b, lod, 0);
        assert_true(b.file->lods[lod].error >= 0.99 * found - 1e-5);
    }
    return found;
}

/* ---- Shape ---- */

static void a_lost_slat_counts_as_the_gap_that_it_leaves(void **state)
{
    (void)state;
    shape *s = new_shape();
    for (int slat = 0; slat < 30; slat++) {
        add_grid(s, (float[3]){4 * (float)slat}, 0.1F, 30, 1);
    }
    const baked b = bake_shape(s);
    const double gap = assert_errors_cover(b, true);
    assert_true(gap > 3.8 && b.file->lods[b.file->lod_count - 1].error < 2 * gap);
    wn_asset_destroy(b.asset);
}

/* Nothing of the finest surface is lost, so only looking back from the LOD can tell. */
static void a_hole_that_closes_counts(void **state)
{
    (void)state;
    shape *s = new_shape();
    add_grid(s, (float[3]){0}, 15, 15, 15);
    const uint32_t all = s->part.index_count;
    s->part.index_count = 0;
    for (uint32_t i = 0; i < all; i++) {
        if (i / 6 % 15 % 3 != 1 || i / 6 / 15 % 3 != 1) {
            s->indices[s->part.index_count++] = s->indices[i];
        }
    }
    const baked b = bake_shape(s);
    assert_true(assert_errors_cover(b, false) >= 0.4);
    wn_asset_destroy(b.asset);
}

static void a_speck_is_kept_rather_than_set_the_error(void **state)
{
    (void)state;
    shape *s = new_hills();
    add_grid(s, (float[3]){16, 16, 10}, 0.001F, 0.001F, 1);
    const baked b = bake_shape(s);
    assert_true(b.file->lods[3].bounds.max[2] == 10);
    assert_true(b.file->lods[3].error < 0.5F);
    assert_true(b.file->parts[3].index_count < b.file->parts[0].index_count / 6);
    wn_asset_destroy(b.asset);
}

/* Its edges have four triangles from the start, and its pairs are no fins. */
static void a_double_sided_sheet_keeps_both_sides(void **state)
{
    (void)state;
    shape *s = new_hills();
    const uint32_t front = s->part.index_count;
    for (uint32_t i = 0; i < front; i++) {
        s->indices[s->part.index_count++] = s->indices[front - 1 - i];
    }
    const baked b = bake_shape(s);
    assert_true(b.file->lod_count > 3);
    for (uint32_t lod = 1; lod <= 3; lod++) {
        uint32_t count;
        triangle *all = triangles_of(b, lod, &count);
        double areas[2] = {0};
        for (const triangle *t = all; t < all + count; t++) {
            const double area =
                turn(t->corners[0].position, t->corners[1].position, t->corners[2].position) / 2;
            areas[area > 0] += fabs(area);
        }
        free(all);
        const double side = 32 - 2.0 * b.file->lods[lod].error; /* The rim may give way so far. */
        assert_true(side > 24 && areas[0] >= side * side && areas[1] >= side * side);
    }
    wn_asset_destroy(b.asset);
}

/* ---- Paint ---- */

/* Of the floor's coarsest LOD, which has too few triangles for any detail. */
static float error_with_paint(void (*paint)(torus_vertex *vertex, float strength), float strength)
{
    shape *s = new_floor();
    for (uint32_t v = 0; v < s->part.vertex_count; v++) {
        paint(&s->vertices[v], strength);
    }
    const baked b = bake_shape(s);
    const wn_asset_lod coarsest = b.file->lods[b.file->lod_count - 1];
    assert_true(b.file->parts[coarsest.first_part].index_count / 3 < 100);
    wn_asset_destroy(b.asset);
    return coarsest.error;
}

static void chequers(torus_vertex *vertex, float contrast)
{
    const int square = (int)vertex->position[0] / 4 + (int)vertex->position[1] / 4;
    vertex->normal[0] = contrast * (float)(square % 2);
}

static void even_gradient(torus_vertex *vertex, float contrast)
{
    vertex->normal[0] = vertex->uv[0] = contrast * vertex->position[0] / 32;
    vertex->normal[1] = vertex->uv[1] = contrast * vertex->position[1] / 32;
}

static void rippled_texture(torus_vertex *vertex, float units)
{
    const float ripple = sinf(vertex->position[0]) * sinf(vertex->position[1]);
    vertex->uv[0] = (vertex->position[0] + units * ripple) / 32;
    vertex->uv[1] = vertex->position[1] / 320;
}

static bool shows_red_at(const triangle *t, const torus_vertex *wanted)
{
    double red = 0;
    double whole = 0;
    for (int c = 0; c < 3; c++) {
        const double weight = turn(t->corners[(c + 1) % 3].position,
                                   t->corners[(c + 2) % 3].position, wanted->position);
        if (weight < 0) {
            return false;
        }
        red += weight * t->corners[c].normal[0];
        whole += weight;
    }
    return whole > 0 && fabs(red / whole - wanted->normal[0]) < 0.25;
}

/* A plainly wrong vertex is at least a unit from any that was kept. */
static void no_colour_is_lost_below_the_error(void **state)
{
    (void)state;
    shape *s = new_floor();
    for (uint32_t v = 0; v < s->part.vertex_count; v++) {
        chequers(&s->vertices[v], 1);
    }
    const baked b = bake_shape(s);
    uint32_t lost = 0;
    for (uint32_t lod = 1; lod < b.file->lod_count; lod++) {
        uint32_t count;
        triangle *all = triangles_of(b, lod, &count);
        lost = 0;
        for (uint32_t v = 0; v < b.file->vertex_count; v++) {
            bool shown = false;
            for (uint32_t t = 0; !shown && t < count; t++) {
                shown = shows_red_at(&all[t], vertex_of(b, b.file->parts, v));
            }
            lost += !shown;
        }
        free(all);
        assert_true(lost == 0 || b.file->lods[lod].error >= 0.98F);
    }
    assert_true(lost > 0);
    wn_asset_destroy(b.asset);
}

static void lost_colours_count_by_size_and_contrast(void **state)
{
    (void)state;
    const float plain = error_with_paint(chequers, 1);
    assert_true(plain >= 4);
    assert_true(error_with_paint(chequers, 0.02F) < plain / 5);
}

static void a_texture_counts_as_far_as_it_slides(void **state)
{
    (void)state;
    const float error = error_with_paint(rippled_texture, 0.25F);
    assert_true(error >= 0.25F && error < 1.5F);
}

static void paint_that_interpolates_is_free(void **state)
{
    (void)state;
    assert_true(error_with_paint(even_gradient, 1) < 0.001F);
}

int main(void)
{
    const struct CMUnitTest errors[] = {
        cmocka_unit_test(a_lost_slat_counts_as_the_gap_that_it_leaves),
        cmocka_unit_test(a_hole_that_closes_counts),
        cmocka_unit_test(a_speck_is_kept_rather_than_set_the_error),
        cmocka_unit_test(a_double_sided_sheet_keeps_both_sides),
        cmocka_unit_test(no_colour_is_lost_below_the_error),
        cmocka_unit_test(lost_colours_count_by_size_and_contrast),
        cmocka_unit_test(a_texture_counts_as_far_as_it_slides),
        cmocka_unit_test(paint_that_interpolates_is_free),
    };
    return cmocka_run_group_tests(errors, NULL, NULL);
}
