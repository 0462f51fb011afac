/* Chains of meshes large enough to be cut into pieces. tests/import has the small ones. */
#include "checks.h"

static void assert_bounded(const wn_asset_mesh *mesh, const wn_asset_lod *lod, const triangle *all,
                           uint32_t count)
{
    wn_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    float centre[3];
    for (uint32_t i = 0; i < 3 * count; i++) {
        const float *position = all[i / 3].corners[i % 3].position;
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = fminf(box.min[axis], position[axis]);
            box.max[axis] = fmaxf(box.max[axis], position[axis]);
            centre[axis] = (mesh->bounds.min[axis] + mesh->bounds.max[axis]) / 2;
        }
        assert_true(distance(position, centre) <= mesh->radius);
    }
    assert_memory_equal(&box, &lod->bounds, sizeof box);
}

static void assert_sound_chain(baked b, double share)
{
    assert_int_equal(b.file->lod_count, WN_MAX_LODS);
    uint32_t before = b.file->parts[0].index_count;
    for (uint32_t level = 1; level < WN_MAX_LODS; level++) {
        uint32_t count;
        triangle *all = triangles_of(b, level, &count);
        assert_closed(all, count);
        assert_bounded(&b.file->meshes[0], &b.file->lods[level], all, count);
        assert_true(b.file->lods[level].error > b.file->lods[level - 1].error);
        if (count > 200) {
            assert_within_uv_seams(all, count);
            assert_true(count <= share * before);
        }
        before = count;
        free(all);
    }
}

static void pieces_meet_and_their_seams_dissolve(void **state)
{
    (void)state;
    torus *t = torus_create(200);
    t->desc.options.no_hierarchy = true;
    const baked b = bake(&t->desc);
    assert_sound_chain(b, 0.35);
    /* A single seam left whole would have hundreds. */
    assert_in_range(b.file->parts[WN_MAX_LODS - 1].index_count / 3, 12, 60);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
}

static void parts_meet_across_pieces(void **state)
{
    (void)state;
    torus *t = torus_create(RINGS_OF_THREE_PIECES);
    wn_bake_part halves[2] = {t->part, t->part};
    halves[0].index_count = halves[1].index_count = t->part.index_count / 2;
    halves[1].indices = t->indices + halves[0].index_count;
    t->lod = (wn_bake_lod){.parts = halves, .part_count = 2};
    t->desc.options.lod_ratio = 0.5F;
    t->desc.options.no_hierarchy = true;
    const baked b = bake(&t->desc);
    assert_sound_chain(b, 0.55);
    assert_int_equal(b.file->part_count, 2 * WN_MAX_LODS);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
}

/* Only what pieces share is pinned. A rim that was locked with it would keep all its vertices. */
static void an_open_rim_simplifies_in_every_piece(void **state)
{
    (void)state;
    enum { QUADS = 20000 };
    torus *t = torus_create(RINGS_OF_THREE_PIECES + 20);
    t->part.index_count = 6 * QUADS;
    for (uint32_t v = 0; v < 2 * QUADS + 2; v++) {
        t->vertices[v] = (torus_vertex){.position = {(float)(v >> 1), (float)(v & 1), 0}};
    }
    for (uint32_t i = 0; i < 6 * QUADS; i++) {
        t->indices[i] = i / 6 * 2 + (uint32_t[]){0, 2, 3, 0, 3, 1}[i % 6];
    }
    t->desc.options.max_lods = 2;
    const baked b = bake(&t->desc);
    assert_int_equal(b.file->lod_count, 2);
    assert_true(b.file->parts[1].index_count < t->part.index_count / 2);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
}

static void a_rough_piece_keeps_more_triangles_rather_than_set_the_error(void **state)
{
    (void)state;
    const float roughness = 0.1F;
    torus *t = torus_create(260);
    for (uint32_t v = 0; v < t->part.vertex_count; v++) {
        torus_vertex *vertex = &t->vertices[v];
        if (vertex->uv[0] > 0.1F && vertex->uv[0] < 0.17F) {
            const float noise = (float)(v * v * 2654435761U >> 24) / 256;
            for (int axis = 0; axis < 3; axis++) {
                vertex->position[axis] += roughness * noise * vertex->normal[axis];
            }
        }
    }
    t->desc.options.max_lods = 2;
    t->desc.options.lod_ratio = 0.15F;
    t->desc.options.no_hierarchy = true;
    const baked b = bake(&t->desc);
    /* Taking the same share from every piece would give half of the roughness. */
    assert_true(b.file->lods[1].error < roughness / 4);
    assert_true(b.file->parts[1].index_count < t->part.index_count / 3);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
}

static void errors_are_in_mesh_units(void **state)
{
    (void)state;
    torus *t = torus_create(40);
    const baked small = bake(&t->desc);
    for (uint32_t i = 0; i < 3 * t->part.vertex_count; i++) {
        t->vertices[i / 3].position[i % 3] *= 1024;
    }
    const baked large = bake(&t->desc);
    assert_true(small.file->lods[3].error > 0.003F && small.file->lods[3].error < 0.1F);
    assert_float_equal(large.file->lods[3].error, 1024 * small.file->lods[3].error, 0.01F);
    wn_asset_destroy(small.asset);
    wn_asset_destroy(large.asset);
    torus_destroy(t);
}

static void an_authors_lods_are_kept(void **state)
{
    (void)state;
    torus *fine = torus_create(20);
    torus *coarse = torus_create(5);
    const wn_bake_lod lods[] = {fine->lod, {0.25F, &coarse->part, 1}, {.error = 2}};
    fine->mesh = (wn_bake_mesh){lods, 3};
    const baked b = bake(&fine->desc);
    assert_int_equal(b.file->lod_count, 3);
    for (int level = 0; level < 3; level++) {
        assert_true(b.file->lods[level].error == lods[level].error);
        assert_int_equal(b.file->lods[level].part_count, lods[level].part_count);
    }
    uint32_t count;
    triangle *all = triangles_of(b, 1, &count);
    assert_int_equal(3 * count, coarse->part.index_count);
    assert_closed(all, count);
    assert_bounded(&b.file->meshes[0], &b.file->lods[1], all, count);
    free(all);
    wn_asset_destroy(b.asset);
    torus_destroy(fine);
    torus_destroy(coarse);
}

int main(void)
{
    const struct CMUnitTest lods[] = {
        cmocka_unit_test(pieces_meet_and_their_seams_dissolve),
        cmocka_unit_test(parts_meet_across_pieces),
        cmocka_unit_test(an_open_rim_simplifies_in_every_piece),
        cmocka_unit_test(a_rough_piece_keeps_more_triangles_rather_than_set_the_error),
        cmocka_unit_test(errors_are_in_mesh_units),
        cmocka_unit_test(an_authors_lods_are_kept),
    };
    return cmocka_run_group_tests(lods, NULL, NULL);
}
