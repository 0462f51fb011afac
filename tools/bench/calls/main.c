/* winnow-call-bench [WORD]: the CPU time of the public calls, at a small and a large size. With a
 * word, it runs only the scenarios whose unit has it. */
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const uint32_t vertex_code[] =
#include "point.vert.inc"
    ;

static const struct {
    void (*run)(rig *r, uint32_t size);
    uint32_t sizes[2];
    const char *unit;
} scenarios[] = {
    {time_buffers, {240, 60000000}, "bytes in a buffer"},
    {time_targets, {30, 3000}, "pixels a side"},
    {time_programs, {48, 60000}, "bytes of properties"},
    {time_instances, {100, 1500000}, "instances"},
    {time_far_instances, {100, 300000}, "with double positions"},
    {time_meshes, {1, 100000}, "meshes"},
    {time_batches, {3, 10000}, "batches of ten"},
    {time_views, {1, WN_MAX_VIEWS}, "views"},
    {time_draws, {10, 30000}, "draws"},
    {time_assets, {400, 360000}, "triangles in an asset"},
};

const wn_camera camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                          .projection = {[0] = 1, [5] = -1, [11] = -1, [14] = 0.1F},
                          .width = SIDE,
                          .height = SIDE,
                          .depth_test = VK_COMPARE_OP_GREATER};

static void complain(void *user, wn_log_level level, const char *message)
{
    (void)user, (void)level;
    (void)fprintf(stderr, "%s\n", message);
}

void next_frame(rig *r)
{
    must(wn_device_submit(r->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    must(wn_device_wait(r->device));
    must(wn_device_begin_frame(r->device, &r->cmd));
}

wn_pass *begin_drawing(rig *r, const wn_view *view)
{
    const wn_pass_desc desc = {.camera = view, .target = r->target};
    wn_pass *pass;
    must(wn_cmd_begin_target(r->cmd, r->target, &(wn_clear){0}));
    must(wn_begin_pass(r->cmd, r->context, &desc, &pass));
    must(wn_set_material(pass, r->material, NULL));
    return pass;
}

void end_drawing(rig *r, wn_pass *pass)
{
    must(wn_end_pass(pass));
    must(wn_cmd_end_target(r->cmd, r->target));
}

static void open_rig(rig *r)
{
    wn_context_desc desc = {.get_proc_addr = vkGetInstanceProcAddr, .logger.write = complain};
    TIME("wn_device_create", 0, wn_device_create(&(wn_device_desc){.context = desc}, &r->device));
    const wn_device_handles *handles = wn_device_get_handles(r->device);
    printf("%s\n", handles->properties.deviceName);
    r->context = handles->context;
    desc.instance = handles->instance;
    desc.physical_device = handles->physical_device;
    desc.device = handles->device;
    wn_requirements requirements;
    wn_context *second;
    TIME("wn_get_requirements", 0, wn_get_requirements(&desc, &requirements));
    TIME_EACH("wn_supports_compute_shaders", 1, 0, wn_supports_compute_shaders(&desc));
    TIME("wn_context_create", 0, wn_context_create(&desc, &second));
    TIME_EACH("wn_begin_frame", FEW, 0, must(wn_begin_frame(second, i + 1, i)));
    TIME_EACH("wn_context_destroy", 1, 0, wn_context_destroy(second));

    static const uint32_t zeros[FEW];
    const wn_target_desc target = {SIDE, SIDE, .depth_format = VK_FORMAT_D32_SFLOAT};
    const wn_material_desc material = {.vertex = WN_SPIRV(vertex_code)};
    const wn_buffer_desc indices = {sizeof zeros, .usage = WN_BUFFER_INDEX | WN_BUFFER_VERTEX |
                                                           WN_BUFFER_INDIRECT};
    TIME("wn_device_begin_frame", 0, wn_device_begin_frame(r->device, &r->cmd));
    TIME("wn_target_create", 0, wn_target_create(r->context, &target, &r->target));
    TIME("wn_material_create", 0, wn_material_create(r->context, &material, &r->material));
    TIME("wn_buffer_create", 0, wn_buffer_create(r->context, &indices, &r->indices));
    TIME("wn_cmd_upload", 0, wn_cmd_upload(r->cmd, r->indices, 0, zeros, sizeof zeros));
}

/* Each call here is its context's first, so it compiles what it needs. */
static void time_first_frame(rig *r)
{
    wn_scene *scene;
    wn_view *view;
    TIME("wn_scene_create", 0, wn_scene_create(r->context, NULL, &scene));
    const wn_mesh_id mesh = add_mesh(r, scene, 0);
    wn_instance_desc *instances = scatter(&mesh, 1, FEW);
    TIME("wn_scene_add_instances", 0, wn_scene_add_instances(scene, instances, FEW, NULL));
    TIME("wn_view_create", 0, wn_view_create(scene, NULL, &view));
    must(wn_view_set_camera(view, &camera));
    TIME("wn_cmd_update_scene", 0, wn_cmd_update_scene(r->cmd, scene));
    TIME("wn_cmd_cull", 0, wn_cmd_cull(r->cmd, &view, 1, WN_PHASE_ALL));
    wn_pass *pass = begin_drawing(r, view);
    TIME("wn_cmd_draw_view", 0, wn_cmd_draw_view(pass, view, 0, WN_PHASE_ALL));
    end_drawing(r, pass);
    TIME_EACH("wn_device_submit and wn_device_wait", 1, 0, next_frame(r));
    wn_view_destroy(view);
    wn_scene_destroy(scene);
    free(instances);
}

int main(int argument_count, char **arguments)
{
    /* Mesa's and NVIDIA's caches, unless the caller has decided. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    setenv("__GL_SHADER_DISK_CACHE", "0", 0);
    print_heading();
    rig r;
    const double start = seconds();
    open_rig(&r);
    time_first_frame(&r);
    add_sample("all of these", seconds() - start, 1, 0);
    print_rows(1, "cold start");

    for (size_t s = 0; s < sizeof scenarios / sizeof *scenarios; s++) {
        const bool wanted = argument_count < 2 || strstr(scenarios[s].unit, arguments[1]);
        for (int size = 0; wanted && size < 2; size++) {
            scenarios[s].run(&r, scenarios[s].sizes[size]);
            next_frame(&r);
            print_rows(scenarios[s].sizes[size], scenarios[s].unit);
        }
    }
    wn_buffer_destroy(r.indices);
    wn_material_destroy(r.material);
    wn_target_destroy(r.target);
    wn_device_destroy(r.device);
    return 0;
}
