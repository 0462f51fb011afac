// Calls each of the three libraries from C++. Its argument is the ramp that the build has baked.
#include <winnow/bake.h>
#include <winnow/counter.h>
#include <winnow/draw.h>
#include <winnow/glsl.h>
#include <winnow/winnow.h>

#include <iostream>

static_assert(alignof(WnTransform) == 16, "C++ must lay structs out as GLSL does");

static bool bakes_again(const char *path)
{
    wn_asset *ramp = nullptr;
    if (wn_asset_open_file(path, nullptr, &ramp) != WN_OK) {
        return false;
    }
    const wn_asset_contents *contents = wn_asset_get_contents(ramp);
    wn_bake_part part{};
    part.vertices = contents->vertices;
    part.vertex_count = part.index_count = 3;
    wn_bake_lod lod{};
    lod.parts = &part;
    lod.part_count = 1;
    const wn_bake_mesh mesh{&lod, 1};
    wn_bake_desc desc{};
    desc.attributes = contents->attributes;
    desc.attribute_count = contents->attribute_count;
    desc.vertex_stride = contents->vertex_stride;
    desc.meshes = &mesh;
    desc.mesh_count = 1;

    wn_asset *triangle = nullptr;
    const bool baked = wn_bake(&desc, &triangle) == WN_OK &&
                       wn_asset_get_contents(triangle)->meshlet_triangle_count == 1;
    wn_asset_destroy(triangle);
    wn_asset_destroy(ramp);
    return baked;
}

static bool compiles_glsl()
{
    wn_glsl_desc desc{};
    desc.text = "#version 460\n#include \"winnow/instance.glsl\"\nvoid main() {}";
    desc.name = "empty.vert";
    wn_glsl_shader *shader = nullptr;
    const bool compiled = wn_glsl_compile(&desc, &shader) == WN_OK;
    wn_glsl_destroy(shader);
    return compiled;
}

int main(int argc, char **argv)
{
    const bool baked = argc == 2 && bakes_again(argv[1]);
    const bool compiled = compiles_glsl();
    const bool decoded = wn_list_entry_decode(WN_ENTRY_MIRRORED).mirrored;
    std::cout << std::boolalpha << "Baked: " << baked << ", compiled: " << compiled
              << ", decoded: " << decoded << '\n';
    return baked && compiled && decoded ? 0 : 1;
}
