/* Records that break a rule are refused, though the file around them is flawless. */
#include "sample.h"

#include <math.h>

/* `change` is to the sample `s`, or to its contents `c`. */
#define REFUSED(change, words)                                                                     \
    do {                                                                                           \
        sample s = SAMPLE;                                                                         \
        wn_asset_contents c = sample_contents(&s);                                                 \
        change;                                                                                    \
        assert_contents_refused(&c, WN_ERROR_INVALID_FILE, words);                                 \
    } while (0)

static void no_index_leads_past_the_vertices(void **state)
{
    (void)state;
    REFUSED(s.indices_16[8] = 4, "part 1 has an index past its 4 vertices");
    REFUSED(s.indices_16[5] = 4, "meshlet 1 must have the same triangles");
    REFUSED(s.indices_32[2] = 0x10002, "meshlet 2 must have the same triangles");
    REFUSED(s.indices_32[2] = s.meshlet_vertices[8] = 3, "meshlet 2 names a vertex past");
    REFUSED(s.meshlet_triangles[0] = 3, "meshlet 0 must have the same triangles");
    REFUSED(s.parts[2].base_vertex = 5, "part 2 reaches past the file's 7 vertices");
    REFUSED(s.parts[2].base_vertex = UINT32_MAX, "part 2 reaches past the file's 7 vertices");
}

static void every_record_has_one_owner(void **state)
{
    (void)state;
    REFUSED(s.meshes[1].first_lod = 0, "the LODs of mesh 1 must start at 2");
    REFUSED(s.meshes[1].first_lod = UINT32_MAX, "mesh 1 reaches past the file's 3 LODs");
    REFUSED(s.lods[2].part_count = 2, "LOD 2 reaches past the file's 3 parts");
    REFUSED(s.parts[1].first_index = 0, "the 16-bit indices of part 1 must start at 6");
    REFUSED(s.parts[2].index_count = 6, "part 2 reaches past the file's 3 32-bit indices");
    REFUSED(s.parts[1].first_meshlet = 4, "part 1 reaches past the file's 3 meshlets");
    REFUSED(s.parts[0].meshlet_count = 1, "must cover all of its indices");
    REFUSED(s.meshlets[1].first_index = 0, "meshlet 1 must take the next");
    REFUSED(s.meshlets[1].triangle_count = 2, "meshlet 1 must take the next");
    REFUSED(s.meshlets[2].vertex_count = 4, "past the file's 9 meshlet vertices");
    REFUSED(s.meshlets[2].first_triangle = 3, "past the file's 3 meshlet triangles");
    REFUSED(c.mesh_count = 1, "the last 1 of the file's LODs belong to no mesh");
}

static void geometry_is_well_formed(void **state)
{
    (void)state;
    REFUSED(s.attributes[0].type = 99, "known semantic and type");
    REFUSED(s.attributes[0].components = 5, "1 to 4 components");
    REFUSED(s.attributes[1].offset = 2, "attribute 1 must be aligned");
    REFUSED(s.attributes[2].components = 3, "within the vertex's 20 bytes");
    REFUSED(s.attributes[0].semantic = WN_SEMANTIC_POSITION, "attributes 0 and 1 must differ");
    REFUSED(c.attribute_count = WN_MAX_ATTRIBUTES + 1, "the limit is 32");
    REFUSED(s.meshes[0].lod_count = 0, "1 to 8 LODs");
    REFUSED(s.meshes[0].bounds.max[1] = -2, "mesh 0 must have bounds");
    REFUSED(s.meshes[0].radius = NAN, "radius");
    REFUSED(s.lods[1].bounds.min[0] = NAN, "LOD 1 must have bounds");
    REFUSED(s.lods[0].error = 2, "LOD 1 must have a finite error");
    REFUSED(s.parts[0].material = 2, "part 0 names material 2");
    REFUSED(s.parts[0].index_size = 1, "2 or 4 bytes");
    REFUSED(s.parts[1].index_count = 2, "whole triangles");
    REFUSED(s.meshlets[0].vertex_count = 257, "1 to 256 vertices");
    REFUSED(s.meshlets[0].cone_cutoff = NAN, "finite sphere and cone");
}

static void the_scene_is_well_formed(void **state)
{
    (void)state;
    REFUSED(s.names[16] = '!', "zero byte");
    REFUSED(s.materials[0].name = 17, "material 0 has a name past");
    REFUSED(s.materials[1].alpha_mode = 3, "alpha mode 3");
    REFUSED(s.materials[1].colour[3] = INFINITY, "finite colour");
    REFUSED(s.nodes[1].name = 17, "node 1 has a name past");
    REFUSED(s.instances[2].mesh = 2, "instance 2 names mesh 2");
    REFUSED(s.instances[2].node = 2, "instance 2 names node 2");
    REFUSED(s.instances[1].transform.rows[2][3] = NAN, "instance 1 must have a finite transform");
    REFUSED(s.cameras[0].z_near = 0, "camera 0");
    REFUSED(s.cameras[0].position[2] = INFINITY, "camera 0");
    REFUSED(s.cameras[1].z_far = INFINITY, "camera 1");
    REFUSED(s.cameras[1].type = 3, "camera 1");
}

static void only_an_empty_array_may_be_null(void **state)
{
    (void)state;
    wn_asset *empty;
    assert_ok(wn_asset_create(&(wn_asset_contents){0}, NULL, &empty));
    assert_int_equal(wn_asset_get_contents(empty)->mesh_count, 0);
    wn_asset_destroy(empty);
    assert_contents_refused(&(wn_asset_contents){.node_count = 1}, WN_ERROR_INVALID_ARGUMENT,
                            "contents->nodes must not be null");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_index_leads_past_the_vertices),
        cmocka_unit_test(every_record_has_one_owner),
        cmocka_unit_test(geometry_is_well_formed),
        cmocka_unit_test(the_scene_is_well_formed),
        cmocka_unit_test(only_an_empty_array_may_be_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
