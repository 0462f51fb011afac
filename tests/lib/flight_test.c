/* Culling never changes the picture: on every frame of a flight with cuts, resizes and edits, every
 * sample's depth is that of drawing everything. */
#include "import/model.h"
#include "support/flight.h"
#include "support/maze.h"

#include <stdio.h>
#include <stdlib.h>

enum { PIECE_INDICES = 3 * 48 };

static bool passes(airfield *a, flight_plan plan, double least_occluded)
{
    const flight_log log = fly(a, &plan);
    return log.faults == 0 && log.occluded >= least_occluded;
}

static void through_random_scenes(void **state)
{
    static const vec3 centres[] = {{0, 0, 0}, {-310.7, 95.1, 720.3}, {1e6 + 0.3, -2e4, -3e5}};
    airfield *a = airfield_create(*state);
    uint32_t failed = 0;
    for (uint32_t i = 0; i < LENGTH(centres); i++) {
        rng r = {i};
        maze *m = maze_create(stage_with_shapes(*state), &r, centres[i], 5000);
        failed += !passes(a, maze_flight(m, i + 1, 8), 0.3);
    }
    assert_int_equal(failed, 0);
}

static wn_part part_of(const stage *s, const model *m, const model_part *part)
{
    const bool two_sided = m->materials[part->material].double_sided;
    return (wn_part){two_sided ? BATCH_TWO_SIDED : BATCH_SOLID, s->indices, part->index_count,
                     part->first_index, .base_vertex = (int32_t)part->base_vertex};
}

static wn_mesh_id add_mesh(const stage *s, const model *m, const model_mesh *mesh)
{
    wn_lod lods[WN_MAX_LODS];
    for (uint32_t level = 0; level < mesh->lod_count; level++) {
        const model_lod *lod = &mesh->lods[level];
        wn_part *parts = fixture_allocate(s->fixture, lod->part_count, sizeof *parts);
        for (uint32_t i = 0; i < lod->part_count; i++) {
            parts[i] = part_of(s, m, &m->parts[lod->first_part + i]);
        }
        lods[level] = (wn_lod){.error = lod->error,
                               .parts = parts,
                               .part_count = lod->part_count,
                               .bounds = model_lod_bounds(m, lod)};
    }
    return world_add_mesh(s->world, &(wn_mesh_desc){.bounds = mesh->bounds,
                                                    .radius = mesh->radius,
                                                    .lods = lods,
                                                    .lod_count = mesh->lod_count});
}

static void place_whole(const stage *s, const model *m)
{
    wn_mesh_id *meshes = fixture_allocate(s->fixture, m->mesh_count, sizeof *meshes);
    for (uint32_t i = 0; i < m->mesh_count; i++) {
        meshes[i] = add_mesh(s, m, &m->meshes[i]);
    }
    for (uint32_t i = 0; i < m->instance_count; i++) {
        world_place(s->world, meshes[m->instances[i].mesh], m->instances[i].transform);
    }
}

static wn_mesh_id add_piece(const stage *s, const model *m, const model_part *piece)
{
    wn_box bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = piece->first_index; i < piece->first_index + piece->index_count; i++) {
        const float *position = m->vertices[piece->base_vertex + m->indices[i]].position;
        for (int axis = 0; axis < 3; axis++) {
            bounds.min[axis] = fminf(bounds.min[axis], position[axis]);
            bounds.max[axis] = fmaxf(bounds.max[axis], position[axis]);
        }
    }
    const wn_part part = part_of(s, m, piece);
    return world_add_mesh(s->world,
                          &(wn_mesh_desc){.bounds = bounds,
                                          .lods = &(wn_lod){.parts = &part, .part_count = 1},
                                          .lod_count = 1});
}

/* A file may hold a whole building as one instance, which leaves nothing to cull. */
static void place_in_pieces(const stage *s, const model *m)
{
    for (const model_instance *in = m->instances; in < m->instances + m->instance_count; in++) {
        const model_lod *finest = m->meshes[in->mesh].lods;
        for (uint32_t i = 0; i < finest->part_count; i++) {
            model_part piece = m->parts[finest->first_part + i];
            const uint32_t end = piece.first_index + piece.index_count;
            for (; piece.first_index < end; piece.first_index += PIECE_INDICES) {
                piece.index_count = (uint32_t)fmin(end - piece.first_index, PIECE_INDICES);
                world_place(s->world, add_piece(s, m, &piece), in->transform);
            }
        }
    }
}

typedef struct destination {
    const char *name;
    void (*place)(const stage *s, const model *m);
    double least_occluded;
} destination;

/* About the middle of the model, and below its camera if it has one. */
static flight_plan plan_for(fixture *f, const model *m)
{
    double min[3];
    double max[3];
    model_world_bounds(m, min, max);
    const vec3 low = xyz(min[0], min[1], min[2]);
    const vec3 size = subtract(xyz(max[0], max[1], max[2]), low);
    const geometry shapes = {m->vertices, m->vertex_count, sizeof *m->vertices, m->indices,
                             m->index_count};
    flight_plan plan = {.seed = m->instance_count,
                        .stage = stage_create(f, shapes),
                        .centre = add(low, scale(size, 0.5)),
                        .half_size = scale(size, 0.3),
                        .range = length(size) / 2,
                        .level = true,
                        .frames_a_leg = 2};
    if (m->camera_count > 0) {
        plan.centre.y = 0.7 * m->cameras[0].position[1];
        plan.half_size.y = 0.3 * m->cameras[0].position[1];
    }
    return plan;
}

static void visit(fixture *f, const char *folder, const destination *all, uint32_t count)
{
    airfield *a = airfield_create(f);
    uint32_t failed = 0;
    for (const destination *d = all; d < all + count; d++) {
        char input[4096];
        (void)snprintf(input, sizeof input, "%s%s%s", folder, *folder ? "/" : "", d->name);
        model m;
        failure why;
        if (!model_load(input, &m, &why)) {
            fail_msg("%s: %s", input, why.message);
        }
        flight_plan plan = plan_for(f, &m);
        plan.name = d->name;
        d->place(plan.stage, &m);
        model_free(&m);
        failed += !passes(a, plan, d->least_occluded);
    }
    assert_int_equal(failed, 0);
}

/* The last is too open for much to be hidden. */
static void through_the_built_in_scenes(void **state)
{
    static const destination scenes[] = {{"city:4000", place_whole, 0.4},
                                         {"forest:2000", place_whole, 0.05},
                                         {"cloud:1500", place_whole, 0}};
    visit(*state, "", scenes, LENGTH(scenes));
}

static void through_real_models(void **state)
{
    static const destination models[] = {{"scenes/apartment.glb", place_in_pieces, 0.15},
                                         {"scenes/littlest_tokyo.glb", place_in_pieces, 0.1}};
    const char *folder = getenv("WINNOW_MODELS");
    if (folder && *folder) {
        visit(*state, folder, models, LENGTH(models));
    } else {
        skip();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(through_random_scenes),
        fixture_test(through_the_built_in_scenes),
        fixture_test(through_real_models),
    };
    return run_fixture_tests(tests);
}
