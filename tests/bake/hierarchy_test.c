/* Cuts through a hierarchy, chosen as compute/include/internal/cut.glsl chooses them. */
#include "checks.h"

typedef struct sight {
    float eye[3], scale[3];
    float per_distance, anywhere;
} sight;

/* A meshlet of a cut. */
typedef struct drawn {
    const wn_asset_part *part;
    const wn_meshlet *meshlet;
    float error;
} drawn;

typedef struct cut {
    baked from;
    drawn *meshlets;
    triangle *triangles;
    uint32_t meshlet_count, triangle_count;
} cut;

static float random_between(uint32_t *state, float low, float high)
{
    *state = *state * 1664525U + 1013904223U;
    return low + (high - low) * (float)(*state >> 8) / (1 << 24);
}

static bool is_tolerable(const sight *s, const wn_meshlet_group *group)
{
    const float stretch = fmaxf(fmaxf(s->scale[0], s->scale[1]), s->scale[2]);
    float square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float along = s->scale[axis] * group->centre[axis] - s->eye[axis];
        square += along * along;
    }
    const float nearest = sqrtf(square) - group->radius * stretch;
    return group->error <= s->anywhere || group->error < nearest * s->per_distance / stretch;
}

static triangle triangle_of(baked b, const drawn *d, uint32_t number)
{
    const uint32_t first = d->meshlet->first_index - d->part->first_index + 3 * number;
    triangle t;
    for (uint32_t c = 0; c < 3; c++) {
        t.corners[c] = *vertex_of(b, d->part, index_of(b, d->part, first + c));
    }
    return t;
}

/* Of an asset with one mesh. */
static cut cut_for(baked b, sight s)
{
    const wn_asset_contents *file = b.file;
    assert_int_equal(file->hierarchy_count, 1);
    cut c = {b, malloc(file->link_count * sizeof *c.meshlets),
             malloc(file->meshlet_triangle_count * sizeof *c.triangles), 0, 0};
    const wn_meshlet_link *link = file->links;
    for (const wn_asset_part *part = &file->parts[file->hierarchies->first_part];
         part < file->parts + file->part_count; part++) {
        for (uint32_t m = 0; m < part->meshlet_count; m++, link++) {
            const bool leaf = link->made_from == WN_ASSET_NONE;
            const bool root = link->replaced_by == WN_ASSET_NONE;
            if ((!leaf && !is_tolerable(&s, &file->groups[link->made_from])) ||
                (!root && is_tolerable(&s, &file->groups[link->replaced_by]))) {
                continue;
            }
            drawn *d = &c.meshlets[c.meshlet_count++];
            *d = (drawn){part, &file->meshlets[part->first_meshlet + m],
                         leaf ? 0 : file->groups[link->made_from].error};
            for (uint32_t t = 0; t < d->meshlet->triangle_count; t++) {
                c.triangles[c.triangle_count++] = triangle_of(b, d, t);
            }
        }
    }
    return c;
}

static cut even_cut(baked b, float error)
{
    return cut_for(b, (sight){.scale = {1, 1, 1}, .anywhere = error});
}

static void free_cut(cut c)
{
    free(c.meshlets);
    free(c.triangles);
}

static uint32_t triangles_at(baked b, float error)
{
    const cut c = even_cut(b, error);
    free_cut(c);
    return c.triangle_count;
}

/* Every other one is of a stretched instance, and every third has an error that it takes anywhere.
 */
static sight random_sight(uint32_t *state, int number)
{
    sight s = {.per_distance = powf(10, random_between(state, -2.7F, -0.5F)),
               .anywhere = number % 3 == 0 ? powf(10, random_between(state, -3, -1)) : 0};
    for (int axis = 0; axis < 3; axis++) {
        s.scale[axis] = number % 2 ? random_between(state, 0.3F, 3) : 1;
        s.eye[axis] = s.scale[axis] * random_between(state, -3, 3);
    }
    return s;
}

static bool mixes_levels(const cut *c)
{
    float least = INFINITY;
    float most = 0;
    for (uint32_t m = 0; m < c->meshlet_count; m++) {
        least = fminf(least, c->meshlets[m].error);
        most = fmaxf(most, c->meshlets[m].error);
    }
    return most > 1.5F * least;
}

static void assert_cuts_closed(baked b, int count)
{
    uint32_t state = 1;
    int mixed = 0;
    for (int i = 0; i < count; i++) {
        const cut c = cut_for(b, random_sight(&state, i));
        assert_closed(c.triangles, c.triangle_count);
        if (c.triangle_count > 400) {
            assert_within_uv_seams(c.triangles, c.triangle_count);
        }
        mixed += mixes_levels(&c);
        free_cut(c);
    }
    assert_true(mixed > count / 4);
}

static int make_torus(void **state)
{
    static baked b;
    torus *t = torus_create(90);
    b = bake(&t->desc);
    torus_destroy(t);
    *state = &b;
    return 0;
}

static int free_torus(void **state)
{
    wn_asset_destroy(((baked *)*state)->asset);
    return 0;
}

static void every_cut_is_closed(void **state)
{
    const baked b = *(baked *)*state;
    assert_cuts_closed(b, 40);
    assert_in_range(triangles_at(b, INFINITY), 12, 124);
}

static void flat_shaded_parts_simplify_and_stay_joined(void **state)
{
    (void)state;
    torus *t = loose_torus(78);
    for (uint32_t i = 0; i < t->part.vertex_count; i++) {
        memmove(t->vertices[i].normal, t->vertices[i - i % 3].normal, sizeof(float[3]));
    }
    wn_bake_part thirds[3];
    for (uint32_t p = 0; p < 3; p++) {
        const uint32_t count = t->part.index_count / 3;
        thirds[p] = (wn_bake_part){t->vertices + (size_t)p * count, count, .index_count = count,
                                   .material = 2 - p};
    }
    t->lod = (wn_bake_lod){.parts = thirds, .part_count = 3};
    t->desc.materials = (wn_bake_material[3]){0};
    t->desc.material_count = 3;
    const baked b = bake(&t->desc);
    assert_cuts_closed(b, 20);
    assert_in_range(triangles_at(b, INFINITY), 12, 300);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
}

static int compare_triangles(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(triangle));
}

static void the_leaves_are_the_finest_lod(void **state)
{
    const baked b = *(baked *)*state;
    uint32_t count;
    triangle *finest = triangles_of(b, 0, &count);
    const cut leaves = even_cut(b, 0);
    assert_int_equal(leaves.triangle_count, count);
    qsort(finest, count, sizeof *finest, compare_triangles);
    qsort(leaves.triangles, count, sizeof *finest, compare_triangles);
    assert_true(memcmp((void *)finest, (void *)leaves.triangles, count * sizeof *finest) == 0);
    free(finest);
    free_cut(leaves);
}

static void groups_grow_by_a_margin_and_the_coarsest_come_first(void **state)
{
    const wn_asset_contents *file = ((baked *)*state)->file;
    assert_int_equal(file->links[0].replaced_by, WN_ASSET_NONE);
    assert_int_equal(file->links[file->link_count - 1].made_from, WN_ASSET_NONE);
    uint32_t stretches = 0;
    for (const wn_meshlet_link *link = file->links; link < file->links + file->link_count; link++) {
        stretches += link > file->links && link->replaced_by != link[-1].replaced_by;
        if (link->made_from != WN_ASSET_NONE && link->replaced_by != WN_ASSET_NONE) {
            const wn_meshlet_group *own = &file->groups[link->made_from];
            const wn_meshlet_group *next = &file->groups[link->replaced_by];
            assert_true(next->error >= 1.001 * own->error);
            assert_true(distance(own->centre, next->centre) + own->radius <=
                        (1 - 1e-4) * next->radius - 1e-6 * distance(next->centre, (float[3]){0}));
        }
    }
    assert_int_equal(stretches, file->group_count);
}

/* ---- The stated error, against brute force ---- */

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double distance_in_space(const float p[3], const triangle *t)
{
    double sides[3][3], offsets[3][3], normal[3];
    for (int i = 0; i < 9; i++) {
        const double from = t->corners[i / 3].position[i % 3];
        sides[i / 3][i % 3] = t->corners[(i / 3 + 1) % 3].position[i % 3] - from;
        offsets[i / 3][i % 3] = p[i % 3] - from;
    }
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        normal[i] = sides[0][j] * sides[1][k] - sides[0][k] * sides[1][j];
    }
    double nearest = INFINITY;
    int insides = 0;
    for (int c = 0; c < 3; c++) {
        const double along = fmin(fmax(dot(offsets[c], sides[c]) / dot(sides[c], sides[c]), 0), 1);
        double gap[3], inwards[3];
        for (int i = 0; i < 3; i++) {
            const int j = (i + 1) % 3, k = (i + 2) % 3;
            gap[i] = offsets[c][i] - along * sides[c][i];
            inwards[i] = normal[j] * sides[c][k] - normal[k] * sides[c][j];
        }
        nearest = fmin(nearest, dot(gap, gap));
        insides += dot(inwards, offsets[c]) > 0;
    }
    return insides == 3 ? fabs(dot(normal, offsets[0])) / sqrt(dot(normal, normal)) : sqrt(nearest);
}

/* Whether any of a cut is as near as `share` of the error claimed, for the spot or for it. */
static bool is_near(const cut *c, const float spot[3], float error, double share)
{
    const triangle *t = c->triangles;
    for (const drawn *d = c->meshlets; d < c->meshlets + c->meshlet_count; d++) {
        const double reach = share * (error + d->error) + 1e-6;
        const triangle *end = t + d->meshlet->triangle_count;
        for (t = distance(spot, d->meshlet->centre) > d->meshlet->radius + reach ? end : t; t < end;
             t++) {
            if (distance_in_space(spot, t) <= reach) {
                return true;
            }
        }
    }
    return false;
}

enum { SAMPLES = 400 };

static int count_strays(const cut *from, const cut *to, double share)
{
    uint32_t state = 2;
    int strays = 0;
    for (uint32_t s = 0; s < SAMPLES; s++) {
        const drawn *d = &from->meshlets[s * from->meshlet_count / SAMPLES];
        const triangle t = triangle_of(from->from, d, (state >> 8) % d->meshlet->triangle_count);
        const float u = sqrtf(random_between(&state, 0, 1));
        const float v = random_between(&state, 0, u);
        float spot[3];
        for (int axis = 0; axis < 3; axis++) {
            spot[axis] = (1 - u) * t.corners[0].position[axis] +
                         (u - v) * t.corners[1].position[axis] + v * t.corners[2].position[axis];
        }
        strays += !is_near(to, spot, d->error, share);
    }
    return strays;
}

static void cuts_lie_within_their_stated_error(void **state)
{
    const baked b = *(baked *)*state;
    const cut source = even_cut(b, 0);
    uint32_t seed = 3;
    int beyond_a_quarter = 0;
    for (int i = 0; i < 12; i++) {
        const cut c = i < 7 ? even_cut(b, ldexpf(0.008F, i)) : cut_for(b, random_sight(&seed, i));
        assert_in_range(count_strays(&c, &source, 1), 0, SAMPLES / 100);
        assert_in_range(count_strays(&source, &c, 1), 0, SAMPLES / 100);
        beyond_a_quarter += count_strays(&source, &c, 0.25);
        free_cut(c);
    }
    /* Nor is it honest by being huge. */
    assert_true(beyond_a_quarter > 12 * SAMPLES / 100);
    free_cut(source);
}

/* ---- Who gets one ---- */

static void it_stands_in_for_the_dense_lods_alone(void **state)
{
    const baked b = *(baked *)*state;
    const uint32_t covered = b.file->hierarchies->lod_count;
    assert_true(covered > 1);
    for (uint32_t l = 0; l < b.file->lod_count; l++) {
        const uint32_t triangles = b.file->parts[l].index_count / 3;
        assert_int_equal(l < covered, triangles >= 2048);
        assert_true(l >= covered || triangles_at(b, b.file->lods[l].error) <= 1.5 * triangles);
    }
    assert_in_range(b.file->parts[b.file->lod_count - 1].index_count / 3, 1, 60);
}

static bool gets_hierarchy(torus *t)
{
    const baked b = bake(&t->desc);
    const bool has = b.file->hierarchy_count > 0;
    assert_int_equal(((const wn_asset_header *)wn_asset_data(b.asset))->version, has ? 2 : 1);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
    return has;
}

#define GETS_HIERARCHY(change) (t = torus_create(24), (change), gets_hierarchy(t))

static void only_a_dense_mesh_with_generated_lods_gets_one(void **state)
{
    (void)state;
    torus *t;
    wn_bake_lod authored[2] = {[1].error = 1};
    assert_true(GETS_HIERARCHY(t->desc.options.max_lods = 2));
    assert_true(GETS_HIERARCHY(t->desc.options.meshlet_vertices = 8));
    assert_false(GETS_HIERARCHY(t->desc.options.max_lods = 1));
    assert_false(GETS_HIERARCHY(t->desc.options.no_hierarchy = true));
    assert_false(GETS_HIERARCHY(t->part.index_count = 3 * 2000));
    assert_false(GETS_HIERARCHY((authored[0] = t->lod, t->mesh = (wn_bake_mesh){authored, 2})));
}

/* Loose squares have no neighbours to go by, and nothing to lose but themselves. */
static void foliage_is_baked_whole(void **state)
{
    (void)state;
    torus *t = loose_torus(40);
    for (uint32_t i = 0; i < t->part.vertex_count; i++) {
        t->vertices[i].position[2] += 1e-3F * (float)(i / 6 % 97);
    }
    const baked b = bake(&t->desc);
    assert_int_equal(triangles_at(b, 0), t->part.index_count / 3);
    assert_true(triangles_at(b, INFINITY) < t->part.index_count / 6);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
}

int main(void)
{
    const struct CMUnitTest hierarchy[] = {
        cmocka_unit_test(every_cut_is_closed),
        cmocka_unit_test(flat_shaded_parts_simplify_and_stay_joined),
        cmocka_unit_test(the_leaves_are_the_finest_lod),
        cmocka_unit_test(groups_grow_by_a_margin_and_the_coarsest_come_first),
        cmocka_unit_test(cuts_lie_within_their_stated_error),
        cmocka_unit_test(it_stands_in_for_the_dense_lods_alone),
        cmocka_unit_test(only_a_dense_mesh_with_generated_lods_gets_one),
        cmocka_unit_test(foliage_is_baked_whole),
    };
    return cmocka_run_group_tests(hierarchy, make_torus, free_torus);
}
