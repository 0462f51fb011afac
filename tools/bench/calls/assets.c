/* A baked torus. The floor is a copy of its file. */
#include "rig.h"
#include "torus.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static void time_files(const wn_asset *baked, const char *path)
{
    const size_t size = wn_asset_size(baked);
    const wn_asset_contents *contents = wn_asset_get_contents(baked);
    wn_asset *assets[3];
    float position[3];
    TIME("wn_asset_open_file", size, wn_asset_open_file(path, NULL, &assets[0]));
    TIME("wn_asset_open_memory", size,
         wn_asset_open_memory(wn_asset_data(baked), size, NULL, &assets[1]));
    TIME("wn_asset_create", size, wn_asset_create(contents, NULL, &assets[2]));
    TIME_EACH("wn_asset_destroy", 3, 0, wn_asset_destroy(assets[i]));
    const wn_attribute *attribute = wn_asset_find_attribute(baked, WN_SEMANTIC_POSITION, 0);
    const char *vertices = contents->vertices;
    const size_t stride = contents->vertex_stride;
    TIME_EACH("wn_attribute_decode", contents->vertex_count, stride,
              wn_attribute_decode(attribute, vertices + i * stride, 3, position));
}

static void time_loading(rig *r, const wn_asset *baked, wn_scene *scene, wn_view *view)
{
    wn_loaded_asset *loaded;
    TIME("wn_cmd_load_asset", wn_asset_size(baked),
         wn_cmd_load_asset(r->cmd, scene, baked, &(wn_load_desc){.mesh_tasks = true}, &loaded));
    TIME("wn_cmd_update_scene", 0, wn_cmd_update_scene(r->cmd, scene));
    TIME("wn_cmd_cull, of triangles", 0, wn_cmd_cull(r->cmd, &view, 1, WN_PHASE_ALL));
    next_frame(r);
    TIME("wn_scene_unload_asset", 0, wn_scene_unload_asset(scene, loaded));
    must(wn_cmd_update_scene(r->cmd, scene));
    next_frame(r);
}

void time_assets(rig *r, uint32_t triangles)
{
    torus *shape = torus_create((uint32_t)sqrt(triangles) / 2);
    wn_asset *baked = NULL;
    must(shape ? wn_bake(&shape->desc, &baked) : WN_ERROR_OUT_OF_MEMORY);
    torus_destroy(shape);
    char path[] = "/tmp/winnow-call-bench-XXXXXX";
    const int file = mkstemp(path);
    const size_t size = wn_asset_size(baked);
    must(file >= 0 && write(file, wn_asset_data(baked), size) == (ssize_t)size ? WN_OK
                                                                               : WN_ERROR_IO);
    wn_scene *scene;
    wn_view *view;
    must(wn_scene_create(r->context, NULL, &scene));
    must(wn_view_create(scene, &(wn_view_desc){.grain = WN_GRAIN_TRIANGLES}, &view));
    must(wn_view_set_camera(view, &camera));
    for (int round = 0; round < ROUNDS; round++) {
        time_files(baked, path);
        time_loading(r, baked, scene, view);
    }
    close(file);
    unlink(path);
    wn_view_destroy(view);
    wn_scene_destroy(scene);
    wn_asset_destroy(baked);
}
