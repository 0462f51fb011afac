#include "support/maze.h"

#include "support/scatter.h"

enum { INSTANCES_A_WALL = 80, POSTERS_A_WALL = 8 };

static vec3 random_place(const maze *m, rng *r)
{
    return add(m->centre, random_in_cube(r, MAZE_HALF_SIZE));
}

static void add_clutter(const maze *m, rng *r)
{
    wn_instance_desc instance = random_instance(m->stage->world, r, 0);
    const double size = one_in(r, 6) ? random_magnitude(r, 0.005, 0.1) : 0.6;
    const mat3 linear = multiply(linear_part(&instance.transform), diagonal(xyz(size, size, size)));
    instance.transform = transform_of(linear, random_place(m, r));
    world_add_one(m->stage->world, instance);
}

/* In the wall's own plane, or so nearly that rounding decides which of them shows. */
static void add_poster(const maze *m, rng *r, mat3 wall, vec3 wall_centre)
{
    vec3 offset = random_in_cube(r, 0.8);
    offset.z *= one_in(r, 2) ? 0 : random_magnitude(r, 1e-6, 1e-1);
    const mat3 linear = multiply(wall, diagonal(random_magnitudes(r, 0.01, 0.2)));
    world_place(m->stage->world, shape_mesh(m->stage, one_in(r, 4) ? PANE : SQUARE),
                transform_of(linear, add(wall_centre, apply(wall, offset))));
}

static void add_wall(const maze *m, rng *r)
{
    static const vec3 axes[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}};
    const mat3 turn = one_in(r, 2) ? random_rotation(r)
                                   : look_along(axes[random_below(r, LENGTH(axes))], xyz(0, 1, 0));
    vec3 half_size = random_magnitudes(r, 5, 20);
    half_size.z = 1;
    const mat3 linear = multiply(turn, diagonal(half_size));
    const vec3 centre = random_place(m, r);
    world_place(m->stage->world, shape_mesh(m->stage, SQUARE), transform_of(linear, centre));
    for (int i = 0; i < POSTERS_A_WALL; i++) {
        add_poster(m, r, linear, centre);
    }
}

static void fill(const maze *m, rng *r, uint32_t instances)
{
    while (m->stage->world->live_count < instances) {
        (one_in(r, INSTANCES_A_WALL) ? add_wall : add_clutter)(m, r);
    }
}

maze *maze_create(stage *s, rng *r, vec3 centre, uint32_t instances)
{
    maze *m = fixture_allocate(s->fixture, 1, sizeof *m);
    *m = (maze){s, centre};
    fill(m, r, instances);
    return m;
}

static const world_instance *any_live(const world *w, rng *r)
{
    const world_instance *instance;
    do {
        instance = &w->instances[random_below(r, w->index_count)];
    } while (!instance->id);
    return instance;
}

void maze_edit(const maze *m, rng *r)
{
    world *w = m->stage->world;
    const uint32_t instances = w->live_count;
    const uint32_t count = one_in(r, 16) ? instances / 8 : random_below(r, 24);
    for (uint32_t i = 0; i < count; i++) {
        const world_instance *moved = any_live(w, r);
        const wn_transform to =
            transform_of(linear_part(&moved->desc.transform), random_place(m, r));
        world_move(w, &moved->id, &to, i % 4 == 0);
        world_remove(w, &any_live(w, r)->id, 1);
    }
    fill(m, r, instances);
}

static void edit(void *m, rng *r)
{
    maze_edit(m, r);
}

flight_plan maze_flight(maze *m, uint64_t seed, uint32_t frames_a_leg)
{
    return (flight_plan){.name = "maze",
                         .seed = seed,
                         .stage = m->stage,
                         .centre = m->centre,
                         .half_size = scale(xyz(1, 1, 1), 0.7 * MAZE_HALF_SIZE),
                         .range = 2 * MAZE_HALF_SIZE,
                         .frames_a_leg = frames_a_leg,
                         .edit = edit,
                         .user = m};
}
