/* The formats that assimp reads. */
#include "document.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define PLY_HEADER(format, vertex_count)                                                           \
    "ply\nformat " format " 1.0\nelement vertex " vertex_count "\n"                                \
    "property float x\nproperty float y\nproperty float z\n"
#define PLY_FACE "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
#define PLY_VERTICES "0 0 0\n2 0 0\n0 3 0\n"

#define COLLADA(library, nodes)                                                                    \
    "<COLLADA version='1.4.1'><library_cameras><camera id='lens' "                                 \
    "name='lens'><optics><technique_common>"                                                       \
    "<perspective><xfov>90</xfov><aspect_ratio>2</aspect_ratio><znear>1</znear><zfar>9</zfar>"     \
    "</perspective></technique_common></optics></camera>"                                          \
    "<camera id='flat'><optics><technique_common><orthographic><xmag sid='xmag'>3</xmag>"          \
    "<aspect_ratio>2</aspect_ratio><znear>1</znear><zfar>9</zfar></orthographic>"                  \
    "</technique_common></optics></camera></library_cameras>"                                      \
    "<library_geometries><geometry id='shape'><mesh><source id='xyz'>"                             \
    "<float_array id='floats' count='9'>0 0 0 2 0 0 0 3 0</float_array><technique_common>"         \
    "<accessor source='#floats' count='3' stride='3'><param name='X' type='float'/>"               \
    "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common>"   \
    "</source><vertices id='v'><input semantic='POSITION' source='#xyz'/></vertices>"              \
    "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p>"           \
    "</triangles></mesh></geometry></library_geometries>"                                          \
    "<library_nodes>" library "</library_nodes>"                                                   \
    "<library_visual_scenes><visual_scene id='all'>" nodes "</visual_scene>"                       \
    "</library_visual_scenes><scene><instance_visual_scene url='#all'/></scene></COLLADA>"

#define TWICE(id, inner)                                                                           \
    "<node id='" id "'><instance_node url='#" inner "'/><instance_node url='#" inner "'/></node>"

static const char *save_text(const char *name, const char *text)
{
    write_file(name, text, strlen(text));
    return name;
}

static void assert_is_the_triangle(const char *path)
{
    model m = load(path);
    assert_true(m.instance_count == 1 && m.index_count == 3);
    assert_floats(corner_of(&m, m.parts[0], 1)->position, (float[]){2, 0, 0}, 3);
    assert_floats(corner_of(&m, m.parts[0], 2)->position, (float[]){0, 3, 0}, 3);
    model_free(&m);
}

/* With a BOM, CRLF and an upper-case extension. */
static const char *save_as_on_windows(const char *name, const char *text)
{
    char bytes[512] = "\xEF\xBB\xBF";
    for (char *end = bytes + 3; *text; *end++ = *text++) {
        if (*text == '\n') {
            *end++ = '\r';
        }
    }
    return save_text(name, bytes);
}

static const char *save_with_carriage_returns(const char *name, const char *text)
{
    char bytes[512] = {0};
    for (size_t i = 0; text[i]; i++) {
        bytes[i] = (char)(text[i] == '\n' ? '\r' : text[i]);
    }
    return save_text(name, bytes);
}

static void text_formats_read_alike_however_they_were_saved(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"a.obj", "A.OBJ", "v 0 0 0\nv 2 0 0 0.5\nv 0 3 0 0 # weights\nmtllib no.mtl\nf 1 2 3\n"},
        {"a.ply", "A.PLY", PLY_HEADER("ascii", "3") PLY_FACE PLY_VERTICES "3 0 1 2\n"},
        {"a.stl", "A.STL",
         "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 0\n"
         "endloop\nendfacet\nendsolid a\nsolid empty\nendsolid empty\n"}};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_is_the_triangle(save_text(rows[i][0], rows[i][2]));
        assert_is_the_triangle(save_as_on_windows(rows[i][1], rows[i][2]));
        assert_is_the_triangle(save_with_carriage_returns(rows[i][0], rows[i][2]));
    }
}

static void an_obj_keeps_its_names_materials_and_attributes(void **state)
{
    (void)state;
    save_text("paint.mtl", "newmtl glass\nKd 0.25 0.5 1\nd 0.5\nmap_Kd missing.png\n");
    model m =
        load(save_text("a.obj", "mtllib paint.mtl\no pane\nusemtl glass\n"
                                "v 0 0 0 1 0.5 0\nv 2 0 0 1 1 1\nv 0 3 0 1 1 1\n"
                                "vt 0.5 0.25\nvn 0 0 2\nf 1/1/1 2/1/1 3/1/1\no wire\nl 1 2\n"));
    const model_material *glass = &m.materials[m.parts[0].material];
    assert_string_equal(m.node_names[m.instances[0].node], "pane");
    assert_string_equal(glass->name, "glass");
    assert_floats(glass->colour, (float[]){0.25F, 0.5F, 1, 0.5F}, 4);
    assert_true(glass->alpha == MODEL_BLENDED && glass->textured);
    assert_floats(m.vertices[0].normal, (float[]){0, 0, 1}, 3);
    assert_floats(m.attributes[MODEL_UV], (float[]){0.5F, 0.75F}, 2);
    assert_floats(m.attributes[MODEL_COLOUR], (float[]){1, 0.21404F, 0, 1}, 4);
    assert_true(m.instance_count == 1 && m.left_out == MODEL_LINES && m.file_count == 2);
    assert_string_equal(m.files[1], "paint.mtl");
    model_free(&m);
}

static void assert_is_the_pair(const model *m)
{
    double min[3];
    double max[3];
    model_world_bounds(m, min, max);
    assert_int_equal(m->instance_count, 2);
    assert_string_equal(m->node_names[m->instances[1].node], "child");
    assert_near(min[0], 10, 1e-5);
    assert_near(max[0], 14, 1e-5);
}

static void a_scene_keeps_its_hierarchy_instancing_and_cameras(void **state)
{
    (void)state;
    save_text("a.dae", COLLADA("", "<node id='parent' name='parent'><translate>10 0 0</translate>"
                                   "<instance_geometry url='#shape'/><node id='child' name='child'>"
                                   "<scale>2 2 2</scale><instance_geometry url='#shape'/></node>"
                                   "<node id='eye'><instance_camera url='#lens'/></node></node>"));
    model m = load("a.dae");
    assert_is_the_pair(&m);
    assert_true(m.mesh_count == 1 && m.camera_count == 1 && !m.cameras[0].fault);
    assert_near(m.cameras[0].position[0], 10, 0);
    assert_near(m.cameras[0].y_fov, 2 * atan(0.5), 1e-6);
    assert_floats(m.cameras[0].axes[2], (float[]){0, 0, 1}, 3);
    model_free(&m);

    const struct aiScene *scene = aiImportFile("a.dae", 0);
    assert_int_equal(aiExportScene(scene, "fbxa", "a.fbx", 0), aiReturn_SUCCESS);
    aiReleaseImport(scene);
    m = load("a.fbx");
    assert_is_the_pair(&m);
    model_free(&m);
}

static void a_binary_stl_holds_what_it_claims(void **state)
{
    (void)state;
    struct {
        char title[80];
        uint32_t count;
        float normal[3], corners[9];
        char attribute_and_padding[8];
    } stl = {"solid, though binary", 1, {0, 0, 1}, {0, 0, 0, 2, 0, 0, 0, 3, 0}, ""};
    write_file("a.stl", &stl, sizeof stl);
    assert_is_the_triangle("a.stl");
    stl.count = 4000000000;
    write_file("a.stl", &stl, sizeof stl);
    assert_refused("a.stl", "4000000000 triangles do not fit in 140 bytes");
}

static void a_binary_ply_may_begin_with_any_byte(void **state)
{
    (void)state;
    static const char header[] = PLY_HEADER("binary_little_endian", "3") PLY_FACE;
    enum { BODY = sizeof header - 1, FACE = BODY + 9 * sizeof(float) };
    uint8_t ply[FACE + 13] = {[FACE] = 3, [FACE + 5] = 1, [FACE + 9] = 2};
    memcpy(ply, header, BODY);
    memcpy(&ply[BODY], (float[]){0, 0, 0, 2, 0, 0, 0, 3, 0}, FACE - BODY);
    for (const char *first = "\n\r \t\f"; *first; first++) {
        ply[BODY] = (uint8_t)*first;
        write_file("a.ply", ply, sizeof ply);
        assert_is_the_triangle("a.ply");
    }
    write_file("a.ply", ply, sizeof ply - 1);
    assert_refused("a.ply", "claims 1 of \"face\"");
}

/* A flat polygon is covered exactly if no triangle turns the other way, and their areas add up. */
static void assert_covered(const char *path, uint32_t corners, double area)
{
    model m = load(path);
    assert_int_equal(m.index_count, 3 * (corners - 2));
    double sum = 0;
    for (uint32_t i = 0; i < m.index_count; i += 3) {
        const float *a = corner_of(&m, m.parts[0], i)->position;
        const float *b = corner_of(&m, m.parts[0], i + 1)->position;
        const float *c = corner_of(&m, m.parts[0], i + 2)->position;
        const double own =
            ((double)(b[0] - a[0]) * (c[2] - a[2]) - (double)(b[2] - a[2]) * (c[0] - a[0])) / 2;
        assert_true(own * area >= 0);
        sum += own;
    }
    assert_near(sum, area, 0);
    model_free(&m);
}

/* A slanted bar, with a tooth of area 9 for each two corners past the first three. */
static const char *save_comb(int corners)
{
    FILE *file = fopen("a.obj", "w");
    (void)fprintf(file, "v 0 0 0\nv %d 0 %d\n", corners - 3, corners - 3);
    for (int i = corners - 3; i >= 0; i--) {
        (void)fprintf(file, "v %d 0 %d\n", i, i + (i % 2 ? 10 : 1));
    }
    (void)fputs("f", file);
    for (int i = 1; i <= corners; i++) {
        (void)fprintf(file, " %d", i);
    }
    (void)fputs("\n", file);
    assert_false(fclose(file));
    return "a.obj";
}

#define SQUARES "v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\nv 1 0 1\nv 3 0 1\nv 3 0 3\nv 1 0 3\nv 2 0 0\n"

static void polygons_are_covered_exactly_up_to_a_limit(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint32_t corners;
        double area;
    } rows[] = {{SQUARES "f 1 6 3 2\n", 4, -4},
                {SQUARES "f 2 3 6 1\n", 4, 4},
                {SQUARES "f 1 9 2 2 3 7 3 4 4\n", 9, 16},
                {SQUARES "f 1 2 3 4 1 5 8 7 6 5\n", 10, 12},
                {SQUARES "f 5 6 7 8 5 1 4 3 2 1\n", 10, -12},
                {SQUARES "f 1 5 7 3 5\n", 5, 0}};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_covered(save_text("a.obj", rows[i].text), rows[i].corners, rows[i].area);
    }
    assert_covered(save_comb(65535), 65535, 65532 + 9 * 65532 / 2.0);
    assert_refused(save_comb(65537), "65537 corners, more than the limit of 65536");

    model m = load(save_text("a.obj", SQUARES "f 1 2 7 8\nf 1 3 2 4 9 7 5 6\n"));
    assert_memory_equal(m.indices, ((uint32_t[]){0, 1, 2, 0, 2, 3}), 6 * sizeof(uint32_t));
    assert_int_equal(m.index_count, 3 * (2 + 6));
    model_free(&m);
}

static void each_fault_is_named(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"a.ply", PLY_HEADER("ascii", "2000000000") PLY_FACE PLY_VERTICES, "claims 2000000000"},
        {"a.ply", PLY_HEADER("ascii", "3") PLY_FACE PLY_VERTICES "2000000000 0 1", "truncated"},
        {"a.ply", PLY_HEADER("ascii", "3") PLY_FACE PLY_VERTICES "3 0 1 7\n", "index 7 is past"},
        {"a.ply", PLY_HEADER("ascii", "3") "end_header\n" PLY_VERTICES, "only points"},
        {"a.ply", PLY_HEADER("ascii", "3"), "no end_header"},
        {"a.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nl 1 2 3\n", "no triangles, only lines"},
        {"a.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 4\n", "index out of range"},
        {"a.obj", "v 0 0 0\nv 2 0 0\nv 0 1e30 0\nf 1 2 3\n", "is not finite, or is beyond"},
        {"a.dae", COLLADA(TWICE("a", "a"), TWICE("root", "a")), "a.dae: "},
        {"a.ply", PLY_HEADER("ascii", "3") PLY_FACE PLY_VERTICES "0\n", "a.ply: "},
        {"a.fbx", "This is not what its name says.", "assimp cannot read it"}};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_refused(save_text(rows[i][0], rows[i][1]), rows[i][2]);
    }
}

static void instances_of_instances_are_bounded(void **state)
{
    (void)state;
    FILE *file = fopen("a.dae", "w");
    char library[4096] = "<node id='n0'><instance_geometry url='#shape'/></node>";
    for (int level = 1; level <= 30; level++) {
        size_t end = strlen(library);
        (void)snprintf(library + end, sizeof library - end, TWICE("n%d", "n%d"), level, level - 1,
                       level - 1);
    }
    assert_true(fprintf(file, COLLADA("%s", TWICE("root", "n30")), library) > 0);
    assert_false(fclose(file));
    assert_refused("a.dae", "reading it takes more than the limit");
}

static void collada_nodes_go_by_names_that_may_repeat(void **state)
{
    (void)state;
    save_text("a.dae",
              COLLADA("", "<node id='a' name='Nice Name'><instance_geometry url='#shape'/></node>"
                          "<node id='only-id'><instance_geometry url='#shape'/></node>"
                          "<node id='b' name='Nice Name'><translate>5 0 0</translate>"
                          "<instance_camera url='#lens'/></node>"
                          "<node id='c' name='Plan'><instance_camera url='#flat'/></node>"));
    model m = load("a.dae");
    assert_string_equal(m.node_names[m.instances[0].node], "Nice Name");
    assert_string_equal(m.node_names[m.instances[1].node], "only-id");
    assert_true(m.camera_count == 2 && !m.cameras[0].fault && m.cameras[1].fault);
    assert_near(m.cameras[0].position[0], 5, 0);
    assert_non_null(strstr(m.cameras[1].fault, "orthographic"));
    model_free(&m);
}

static void names_become_utf8(void **state)
{
    (void)state;
    save_text("a.mtl", "newmtl gr\xFCn\n");
    model m = load(save_text("a.obj", "mtllib a.mtl\nv 0 0 0\nv 2 0 0\nv 0 3 0\n"
                                      "o T\xFCr\nusemtl gr\xFCn\nf 1 2 3\no Tür 門\nf 3 2 1\n"));
    assert_string_equal(m.node_names[m.instances[0].node], "Tür");
    assert_string_equal(m.node_names[m.instances[1].node], "Tür 門");
    assert_string_equal(m.materials[m.parts[0].material].name, "grün");
    model_free(&m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(text_formats_read_alike_however_they_were_saved),
        DOCUMENT_TEST(an_obj_keeps_its_names_materials_and_attributes),
        DOCUMENT_TEST(a_scene_keeps_its_hierarchy_instancing_and_cameras),
        DOCUMENT_TEST(a_binary_stl_holds_what_it_claims),
        DOCUMENT_TEST(a_binary_ply_may_begin_with_any_byte),
        DOCUMENT_TEST(polygons_are_covered_exactly_up_to_a_limit),
        DOCUMENT_TEST(each_fault_is_named),
        DOCUMENT_TEST(instances_of_instances_are_bounded),
        DOCUMENT_TEST(collada_nodes_go_by_names_that_may_repeat),
        DOCUMENT_TEST(names_become_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
