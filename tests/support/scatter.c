#include "support/scatter.h"

enum { MAX_PARTS = 3, BINDINGS = 5 };

static wn_part random_part(rng *r, const wn_index_binding bindings[BINDINGS])
{
    wn_part part = {.batch = random_below(r, SCATTER_BATCHES)};
    part.indices = bindings[random_below(r, BINDINGS)];
    part.count = 3 + 3 * random_below(r, 1000);
    part.first = random_below(r, 10000);
    part.base_vertex = part.indices.buffer ? (int32_t)random_below(r, 2000) - 1000 : 0;
    return part;
}

static void choose_bounds(rng *r, wn_mesh_desc *mesh)
{
    const vec3 extent = one_in(r, 2) ? xyz(0.5, 0.5, 0.5) : random_magnitudes(r, 0.05, 2);
    const vec3 centre = random_in_cube(r, one_in(r, 3) ? 4 : 0);
    const vec3 low = subtract(centre, extent);
    const vec3 high = add(centre, extent);
    mesh->bounds = (wn_box){{(float)low.x, (float)low.y, (float)low.z},
                            {(float)high.x, (float)high.y, (float)high.z}};
    /* An ellipsoid that touches the faces of its box. */
    mesh->radius = one_in(r, 3) ? (float)fmax(extent.x, fmax(extent.y, extent.z)) : 0;
}

static void add_random_mesh(world *w, rng *r, const wn_index_binding bindings[BINDINGS])
{
    wn_part parts[WN_MAX_LODS][MAX_PARTS];
    wn_lod lods[WN_MAX_LODS];
    wn_mesh_desc mesh = {.lods = lods, .lod_count = 1 + random_below(r, WN_MAX_LODS)};
    choose_bounds(r, &mesh);

    double error = random_magnitude(r, 0.002, 0.02);
    for (uint32_t i = 0; i < mesh.lod_count; i++) {
        const bool empty = i > 0 && one_in(r, 12);
        lods[i] = (wn_lod){.error = i > 0 ? (float)error : 0,
                           .parts = parts[i],
                           .part_count = empty ? 0 : 1 + random_below(r, MAX_PARTS)};
        for (uint32_t part = 0; part < lods[i].part_count; part++) {
            parts[i][part] = random_part(r, bindings);
        }
        error *= one_in(r, 8) ? 1 : random_between(r, 1.5, 3);
    }
    world_add_mesh(w, &mesh);
}

void scatter_meshes(world *w, rng *r, uint32_t count)
{
    VkBuffer one = wn_buffer_span(fixture_buffer(w->fixture, WN_BUFFER_INDEX, NULL, 1024)).buffer;
    VkBuffer other = wn_buffer_span(fixture_buffer(w->fixture, WN_BUFFER_INDEX, NULL, 1024)).buffer;
    /* Some pair differs in each member alone. */
    const wn_index_binding bindings[BINDINGS] = {{0},
                                                 {one, 0, VK_INDEX_TYPE_UINT16},
                                                 {one, 256, VK_INDEX_TYPE_UINT16},
                                                 {one, 0, VK_INDEX_TYPE_UINT32},
                                                 {other, 0, VK_INDEX_TYPE_UINT32}};
    for (uint32_t i = 0; i < count; i++) {
        add_random_mesh(w, r, bindings);
    }
}

wn_transform random_transform(const world *w, rng *r, double half_size)
{
    const double size = one_in(r, 100) ? 12 : random_magnitude(r, 0.2, 3);
    vec3 scales = scale(one_in(r, 2) ? xyz(1, 1, 1) : random_magnitudes(r, 0.1, 3), size);
    scales.x *= one_in(r, 4) ? -1 : 1;
    scales.y *= one_in(r, 16) ? 0 : 1;

    mat3 linear = multiply(random_rotation(r), diagonal(scales));
    if (one_in(r, 4)) {
        linear = multiply(linear, random_rotation(r)); /* A stretch between two turns is a shear. */
    }
    return transform_of(linear, add(w->origin, random_in_cube(r, half_size)));
}

wn_instance_desc random_instance(const world *w, rng *r, double half_size)
{
    wn_instance_desc instance = {.transform = random_transform(w, r, half_size)};
    instance.mesh = w->meshes[random_below(r, w->mesh_count)]->id;
    instance.layer = random_below(r, WN_MAX_LAYERS);
    instance.cast_shadows = one_in(r, 2) ? WN_SHADOWS_ON : (wn_shadow_casting)random_below(r, 4);
    instance.ignore_shadows = one_in(r, 2);
    instance.lod_bias = (float)(one_in(r, 4) ? random_between(r, -1, 1) * WN_MAX_LOD_BIAS : 0);
    instance.user = random_bits(r);
    return instance;
}

void scatter_instances(world *w, rng *r, uint32_t count, double half_size)
{
    wn_instance_desc *instances = fixture_allocate(w->fixture, count, sizeof *instances);
    for (uint32_t i = 0; i < count; i++) {
        instances[i] = random_instance(w, r, half_size);
    }
    world_add(w, instances, count, NULL);
}

world *scatter_world(fixture *f, rng *r, uint32_t meshes, uint32_t instances, double half_size)
{
    world *w = world_create(f);
    scatter_meshes(w, r, meshes);
    scatter_instances(w, r, instances, half_size);
    return w;
}

static void choose_window(rng *r, double half_size, camera_desc *desc)
{
    desc->width = 200 + random_below(r, 1800);
    desc->height = 200 + random_below(r, 1000);
    const double reach = random_magnitude(r, 0.3, 1.5) * (desc->orthographic ? half_size / 2 : 1);
    const double per_pixel = 2 * reach / sqrt((double)desc->width * desc->height);
    const vec3 centre = random_in_cube(r, one_in(r, 3) ? reach : 0);
    desc->left = centre.x - per_pixel * desc->width / 2;
    desc->right = centre.x + per_pixel * desc->width / 2;
    desc->bottom = centre.y - per_pixel * desc->height / 2;
    desc->top = centre.y + per_pixel * desc->height / 2;
}

wn_camera random_camera(rng *r, double half_size)
{
    camera_desc desc = {.eye = random_in_cube(r, half_size / 2)};
    desc.forward = random_in_cube(r, 1);
    desc.up = random_in_cube(r, 1);
    desc.orthographic = one_in(r, 4);
    desc.reversed_z = one_in(r, 2);
    desc.y_up = one_in(r, 2);
    desc.left_handed = one_in(r, 2);
    choose_window(r, half_size, &desc);

    desc.near_plane = random_magnitude(r, 0.05, half_size / 8);
    if (desc.orthographic || one_in(r, 2)) {
        desc.far_plane = random_between(r, half_size / 2, half_size);
    }
    if (one_in(r, 4)) {
        desc.tilt_x = random_between(r, -0.2, 0.2);
        desc.tilt_y = random_between(r, -0.2, 0.2);
    }
    return make_camera(desc);
}
