/* The sections that version 2 added. released/hierarchy-2.wnw holds exactly the asset here. */
#include "sample.h"

#include <math.h>

enum { PARTS = 4, MESHLETS = 6, CORNERS = 3 * MESHLETS };

/* A square of two triangles with one as its coarse LOD, and as its hierarchy a root and two leaves.
 * The group between those has a sibling that nothing names. Mesh 0 has no hierarchy. */
typedef struct pyramid {
    uint16_t indices[CORNERS + 3];
    wn_meshlet meshlets[MESHLETS];
    uint32_t meshlet_vertices[CORNERS];
    uint8_t meshlet_triangles[CORNERS];
    wn_asset_part parts[PARTS];
    wn_asset_lod lods[3];
    wn_asset_mesh meshes[2];
    wn_asset_hierarchy hierarchies[2]; /* The second is spare. */
    wn_meshlet_link links[3];
    wn_meshlet_group groups[2];
} pyramid;

static pyramid make_pyramid(void)
{
    const wn_box square = SAMPLE.meshes->bounds;
    /* clang-format off */
    pyramid p = {
        .indices = {0, 1, 2,   0, 1, 2, 2, 3, 0,   0, 1, 3,   0, 1, 3, 0, 1, 2, 2, 3, 0},
        .parts = {{0, 2, 0, 3, 0, 4, 0, 0}, {0, 2, 3, 6, 0, 4, 0, 2}, {0, 2, 9, 3, 0, 4, 2, 1},
                  {0, 2, 12, 9, 0, 4, 3, 3}},
        .lods = {{square, 0, 0, 1}, {square, 0, 1, 1}, {square, 2, 2, 1}},
        .meshes = {{square, 1.5F, 0, 1}, {square, 1.5F, 1, 2}},
        .hierarchies = {{1, 2, 3, 0, 0, 2}},
        .links = {{1, WN_ASSET_NONE}, {WN_ASSET_NONE, 1}, {WN_ASSET_NONE, 1}},
        .groups = {{{0, 0, 0}, 1.75F, 0.5F}, {{0, 0, 0}, 2, 1.5F}}};
    /* clang-format on */
    for (uint32_t i = 0; i < CORNERS; i++) {
        const uint32_t m = i / 3;
        p.meshlets[m] = (wn_meshlet){{0, 0, 0}, 1.5F, {0, 0, 1}, 0, 3 + 3 * m, 3 * m, m, 3, 1};
        p.meshlet_vertices[i] = p.indices[3 + i];
        p.meshlet_triangles[i] = (uint8_t)(i % 3);
    }
    return p;
}

/* With the sample's vertices and scene. */
static wn_asset_contents contents_of(const pyramid *p)
{
    wn_asset_contents c = sample_contents(&SAMPLE);
#define TAKE(array, from, count, value) (c.array = p->from, c.count = (value))
    TAKE(indices_16, indices, index_16_count, LENGTH(p->indices));
    TAKE(meshlets, meshlets, meshlet_count, MESHLETS);
    TAKE(meshlet_vertices, meshlet_vertices, meshlet_vertex_count, CORNERS);
    TAKE(meshlet_triangles, meshlet_triangles, meshlet_triangle_count, MESHLETS);
    TAKE(parts, parts, part_count, PARTS);
    TAKE(lods, lods, lod_count, LENGTH(p->lods));
    TAKE(meshes, meshes, mesh_count, LENGTH(p->meshes));
    TAKE(hierarchies, hierarchies, hierarchy_count, 1);
    TAKE(links, links, link_count, LENGTH(p->links));
    TAKE(groups, groups, group_count, LENGTH(p->groups));
#undef TAKE
    c.index_32_count = 0;
    return c;
}

/* Never rewrite that file: users have others like it. */
static void a_released_hierarchy_opens_whole(void **state)
{
    (void)state;
    const pyramid p = make_pyramid();
    const wn_asset_contents contents = contents_of(&p);
    wn_asset *made, *released, *remade;
    assert_ok(wn_asset_create(&contents, NULL, &made));
    assert_ok(wn_asset_open_file(WINNOW_RELEASED "/hierarchy-2.wnw", NULL, &released));
    assert_ok(wn_asset_create(wn_asset_get_contents(released), NULL, &remade));
    assert_int_equal(wn_asset_size(remade), wn_asset_size(made));
    assert_memory_equal(wn_asset_data(remade), wn_asset_data(made), wn_asset_size(made));
    wn_asset_destroy(made);
    wn_asset_destroy(released);
    wn_asset_destroy(remade);
}

/* `change` is to the pyramid `p`, or to its contents `c`. */
#define REFUSED(change, words)                                                                     \
    do {                                                                                           \
        pyramid p = make_pyramid();                                                                \
        wn_asset_contents c = contents_of(&p);                                                     \
        change;                                                                                    \
        assert_contents_refused(&c, WN_ERROR_INVALID_FILE, words);                                 \
    } while (0)

static void a_hierarchy_fits_its_mesh(void **state)
{
    (void)state;
    REFUSED(p.hierarchies[0].mesh = 2, "hierarchy 0 must name a mesh");
    REFUSED(c.hierarchy_count = 2, "hierarchy 1 must name a mesh, and a later one");
    REFUSED(c.hierarchy_count = 0, "the last 1 of the file's parts belong to no mesh");
    REFUSED(p.hierarchies[0].lod_count = 0, "must stand in for 1 to 2 LODs");
    REFUSED(p.hierarchies[0].lod_count = 3, "must stand in for 1 to 2 LODs");
    REFUSED(p.hierarchies[0].first_part = 1, "the parts of hierarchy 0 must start at 3");
    REFUSED(p.hierarchies[0].first_part = UINT32_MAX, "reaches past the file's 4 parts");
    REFUSED(p.parts[2].material = 1, "LOD 2 must have as many parts as hierarchy 0, in the same");
    REFUSED(p.parts[3].meshlet_count = 0, "part 3 is of a hierarchy, and must have meshlets");
    REFUSED(p.meshlet_vertices[17] = p.indices[20] = 4, "meshlet 5 names a vertex past");
}

static void no_link_leads_astray(void **state)
{
    (void)state;
    REFUSED(c.link_count = 2, "hierarchy 0 reaches past the file's 2 links");
    REFUSED(p.hierarchies[0].first_link = UINT32_MAX, "reaches past the file's 3 links");
    REFUSED(p.hierarchies[0].first_group = 1, "reaches past the file's 2 groups");
    REFUSED(p.hierarchies[0].group_count = 1, "link 0 names a group past its hierarchy's 1");
    REFUSED(p.links[2].replaced_by = 2, "link 2 names a group past");
    REFUSED(p.links[0].replaced_by = 0, "link 0 must lead to a greater error");
    REFUSED(p.links[0].replaced_by = 1, "link 0 must lead to a greater error");
    REFUSED(p.groups[0].error = 0, "group 0 must have");
    REFUSED(p.groups[1].centre[2] = NAN, "group 1 must have a finite sphere");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_released_hierarchy_opens_whole),
        cmocka_unit_test(a_hierarchy_fits_its_mesh),
        cmocka_unit_test(no_link_leads_astray),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
