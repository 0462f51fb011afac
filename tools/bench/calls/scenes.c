/* Instances. Their floor is a copy of what the call reads. */
#include "import/scenes/random.h"
#include "rig.h"

#include <stdlib.h>

enum { MESHES = 50 };

static const wn_box unit_box = {{-1, -1, -1}, {1, 1, 1}};

static rng dice;

wn_mesh_id add_mesh(const rig *r, wn_scene *scene, uint32_t batch)
{
    const wn_part part = {batch, {.buffer = wn_buffer_span(r->indices).buffer}, .count = 3};
    const wn_lod lods[] = {{.parts = &part, .part_count = 1},
                           {.error = 0.1F, .parts = &part, .part_count = 1}};
    wn_mesh_id id;
    must(wn_scene_add_mesh(scene, &(wn_mesh_desc){unit_box, .lods = lods, .lod_count = 2}, &id));
    return id;
}

wn_instance_desc *scatter(const wn_mesh_id *meshes, uint32_t mesh_count, uint32_t count)
{
    wn_instance_desc *instances = must_allocate(count, sizeof *instances);
    for (uint32_t i = 0; i < count; i++) {
        instances[i] = (wn_instance_desc){.mesh = meshes[i % mesh_count]};
        for (int axis = 0; axis < 3; axis++) {
            instances[i].transform.rows[axis][axis] = 1;
            instances[i].transform.rows[axis][3] = (float)random_below(&dice, 2000) - 1000;
        }
    }
    return instances;
}

/* A scene, and arguments for editing a tenth of it at random. */
typedef struct crowd {
    wn_scene *scene;
    uint32_t count, edited;
    wn_instance_desc *instances;
    wn_instance_id *ids;
    wn_transform *transforms;
    wn_mesh_id *meshes;
    wn_box *boxes;
    wn_world_position *positions; /* NULL without double positions. */
} crowd;

static void load(rig *r, crowd *c)
{
    const size_t bytes = c->count * sizeof *c->instances;
    wn_mesh_id meshes[MESHES];
    const wn_scene_desc desc = {.double_positions = c->positions != NULL};
    TIME("wn_scene_create", 0, wn_scene_create(r->context, &desc, &c->scene));
    for (uint32_t i = 0; i < MESHES; i++) {
        meshes[i] = add_mesh(r, c->scene, i % 4);
    }
    c->instances = scatter(meshes, MESHES, c->count);
    for (uint32_t i = 0; i < c->edited; i++) {
        c->transforms[i] = c->instances[i].transform;
        c->meshes[i] = meshes[random_below(&dice, MESHES)];
        c->boxes[i] = unit_box;
    }
    TIME("wn_scene_add_instances, all", bytes,
         wn_scene_add_instances_at(c->scene, c->instances, c->positions, c->count, c->ids));
    TIME("wn_cmd_update_scene, the first", 0, wn_cmd_update_scene(r->cmd, c->scene));
    next_frame(r);
}

/* Shuffles that many ids to the front. */
static const wn_instance_id *pick(crowd *c)
{
    for (uint32_t i = 0; i < c->edited; i++) {
        const uint32_t other = i + random_below(&dice, c->count - i);
        const wn_instance_id id = c->ids[other];
        c->ids[other] = c->ids[i];
        c->ids[i] = id;
    }
    return c->ids;
}

static void edit(rig *r, crowd *c)
{
    wn_scene *s = c->scene;
    const uint32_t n = c->edited;
    const size_t id_bytes = n * sizeof *c->ids;
    const wn_instance_id *ids = pick(c);
    TIME("wn_scene_move_instances, a tenth", id_bytes + n * sizeof *c->transforms,
         wn_scene_move_instances_to(s, ids, c->transforms, c->positions, n));
    ids = pick(c);
    TIME_EACH("  one by one", n, sizeof *ids + sizeof *c->transforms,
              must(wn_scene_move_instances_to(s, &ids[i], &c->transforms[i], c->positions, 1)));
    ids = pick(c);
    TIME("wn_scene_remove_instances, a tenth", id_bytes, wn_scene_remove_instances(s, ids, n));
    TIME("wn_scene_add_instances, a tenth", n * sizeof *c->instances,
         wn_scene_add_instances_at(s, c->instances, c->positions, n, c->ids));
    TIME("wn_cmd_update_scene, of those", 0, wn_cmd_update_scene(r->cmd, s));
    next_frame(r);
    ids = pick(c);
    TIME_EACH("wn_scene_remove_instances, one by one", n, sizeof *ids,
              must(wn_scene_remove_instances(s, &ids[i], 1)));
    TIME_EACH("wn_scene_add_instances, one by one", n, sizeof *c->instances,
              must(wn_scene_add_instances_at(s, &c->instances[i], c->positions, 1, &c->ids[i])));
}

static void change(rig *r, crowd *c)
{
    wn_scene *s = c->scene;
    const uint32_t n = c->edited;
    const size_t id_bytes = n * sizeof *c->ids;
    const wn_transform_source source = {wn_buffer_span(r->indices).address, .count = 1,
                                        .keeps_handedness = true};
    const wn_instance_id *ids = pick(c);
    TIME("wn_scene_hide_instances, a tenth", id_bytes, wn_scene_hide_instances(s, ids, true, n));
    ids = pick(c);
    TIME("wn_scene_swap_meshes, a tenth", 2 * id_bytes, wn_scene_swap_meshes(s, ids, c->meshes, n));
    ids = pick(c);
    TIME("wn_scene_swap_batch, a tenth", id_bytes, wn_scene_swap_batch(s, ids, 5, n));
    ids = pick(c);
    TIME("wn_scene_override_bounds, a tenth", id_bytes + n * sizeof *c->boxes,
         wn_scene_override_bounds(s, ids, c->boxes, n));
    TIME("wn_scene_move_from_gpu", 0, wn_scene_move_from_gpu(s, &source));
    TIME("wn_scene_set_origin", 0, wn_scene_set_origin(s, (double[3]){random_below(&dice, 9)}));
    TIME("wn_cmd_update_scene, of the rest", 0, wn_cmd_update_scene(r->cmd, s));
    next_frame(r);
}

static void time_crowd(rig *r, uint32_t count, wn_world_position *positions)
{
    crowd c = {.count = count, .edited = count / 10, .positions = positions};
    c.ids = must_allocate(count, sizeof *c.ids);
    c.transforms = must_allocate(c.edited, sizeof *c.transforms);
    c.meshes = must_allocate(c.edited, sizeof *c.meshes);
    c.boxes = must_allocate(c.edited, sizeof *c.boxes);
    load(r, &c);
    for (int round = 0; round < ROUNDS; round++) {
        edit(r, &c);
        if (!positions) {
            change(r, &c);
        }
    }
    TIME_EACH("wn_scene_destroy", 1, 0, wn_scene_destroy(c.scene));
    free(c.instances);
    free(c.ids);
    free(c.transforms);
    free(c.meshes);
    free(c.boxes);
}

void time_instances(rig *r, uint32_t count)
{
    time_crowd(r, count, NULL);
}

void time_far_instances(rig *r, uint32_t count)
{
    wn_world_position *positions = must_allocate(count, sizeof *positions);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = (wn_world_position){{1e7, i, 0.1}};
    }
    time_crowd(r, count, positions);
    free(positions);
}
