/* A long run with churn, streaming meshes and resizes: memory stays flat, and sampled frames have
 * the depth of drawing everything. */
#include "support/maze.h"

enum { FRAMES_ON_A_GPU = 100000, FRAMES_ON_A_CPU = 600, INSTANCES = 1500 };

/* Primes, so that each falls at every stage of the others in time. */
enum { FRAMES_A_CHECK = 19, FRAMES_A_SIZE = 13, FRAMES_A_MESH = 7 };

static const VkExtent2D SIZES[] = {{320, 180}, {97, 211}, {1, 1}, {640, 360}, {255, 131}};

typedef struct soak {
    maze *maze;
    rng rng;
    referee *referee;
    shot shot;
    wn_target *targets[LENGTH(SIZES)];
    wn_mesh_id passing_mesh;
} soak;

static void replace_mesh(soak *s)
{
    const stage *set = s->maze->stage;
    if (s->passing_mesh) {
        world_remove_mesh_and_instances(set->world, s->passing_mesh);
    }
    const shape like = one_in(&s->rng, 2) ? BOULDER : LANTERN;
    s->passing_mesh =
        world_add_mesh(set->world, &world_find_mesh(set->world, shape_mesh(set, like))->desc);
    while (set->world->live_count < INSTANCES) {
        const vec3 place = random_in_cube(&s->rng, MAZE_HALF_SIZE);
        world_place(set->world, s->passing_mesh, at(place.x, place.y, place.z));
    }
}

/* A wall comes with its posters, so the maze's own edits would make it grow. */
static void churn(soak *s)
{
    world *w = s->maze->stage->world;
    maze_edit(s->maze, &s->rng);
    while (w->live_count > INSTANCES) {
        const wn_instance_id id = w->instances[random_below(&s->rng, w->index_count)].id;
        world_remove(w, &id, id != 0);
    }
}

static void run_frame(soak *s, uint32_t frame)
{
    churn(s);
    if (frame % FRAMES_A_MESH == 0) {
        replace_mesh(s);
    }
    const uint32_t size = frame / FRAMES_A_SIZE % LENGTH(SIZES);
    const double angle = frame / 50.0;
    s->shot.target = s->targets[size];
    s->shot.cameras[0] = make_camera(
        (camera_desc){.eye = scale(xyz(cos(angle), 0, sin(angle)), MAZE_HALF_SIZE / 2.0),
                      .forward = xyz(-sin(angle), 0, cos(angle)),
                      .width = SIZES[size].width,
                      .height = SIZES[size].height});
    shots_record(&s->shot, 1);
    if (frame % FRAMES_A_CHECK == 0) {
        referee_check(s->referee, &s->shot, "A sampled frame");
    }
    fixture_submit(s->maze->stage->fixture);
}

static void memory_stays_flat_and_pictures_right(void **state)
{
    fixture *f = *state;
    const bool is_cpu = f->handles->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const uint32_t frames = is_cpu ? FRAMES_ON_A_CPU : FRAMES_ON_A_GPU;
    soak s = {.rng = {1}, .referee = referee_create(f)};
    s.maze = maze_create(stage_with_shapes(f), &s.rng, xyz(0, 0, 0), INSTANCES);
    s.shot = shot_create(s.maze->stage, (wn_view_desc){.occlusion = true}, default_camera());
    for (uint32_t i = 0; i < LENGTH(SIZES); i++) {
        s.targets[i] =
            depth_target(f, (wn_target_desc){.width = SIZES[i].width, .height = SIZES[i].height});
    }
    double peaks[2] = {0}; /* Of the first third, and of the rest. */
    for (uint32_t frame = 0; frame < frames; frame++) {
        run_frame(&s, frame);
        double *peak = &peaks[frame >= frames / 3];
        *peak = fmax(*peak, (double)wn_context_buffer_bytes(f->context));
    }
    print_message("%u frames; at most %.0f bytes at first, and %.0f later\n", frames, peaks[0],
                  peaks[1]);
    assert_int_equal(referee_faults(s.referee), 0);
    assert_true(peaks[1] <= 1.1 * peaks[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {fixture_test(memory_stays_flat_and_pictures_right)};
    return run_fixture_tests(tests);
}
