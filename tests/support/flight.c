#include "support/flight.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define D16 VK_FORMAT_D16_UNORM
#define D24 VK_FORMAT_X8_D24_UNORM_PACK32
#define D32 VK_FORMAT_D32_SFLOAT

enum {
    INFINITE_FAR = 1 << 0,
    ORTHOGRAPHIC = 1 << 1,
    OFF_CENTRE = 1 << 2,
    OBLIQUE = 1 << 3,
    JITTER = 1 << 4,
    DEPTH_CLAMP = 1 << 5,
    STEREO = 1 << 6,   /* Side by side: the right eye's viewport follows the left's. */
    WITH_SUN = 1 << 7, /* A shadow view is culled in the same calls. */
};

typedef struct leg {
    const char *name;
    uint32_t width, height;
    VkFormat format;
    uint32_t samples;
    uint32_t options;
    VkViewport viewport; /* Zero for the whole image. */
} leg;

static const leg LEGS[] = {
    {"odd size", 255, 131, D32, 1, .options = INFINITE_FAR},
    {"D16", 193, 97, D16, 1, .options = JITTER},
    {"one pixel", 1, 1, D32, 1, .options = 0},
    {"D24, oblique", 161, 129, D24, 1, .options = OBLIQUE | WITH_SUN},
    {"MSAA", 131, 75, D32, 4, .options = INFINITE_FAR | JITTER},
    {"very wide", 4099, 5, D32, 1, .options = OFF_CENTRE},
    {"orthographic", 128, 128, D32, 1, .options = ORTHOGRAPHIC | OFF_CENTRE},
    {"inset", 255, 131, D32, 1, OFF_CENTRE | JITTER, {37, 21, 150, 99, 0, 1}},
    {"very tall", 3, 517, D24, 1, .options = INFINITE_FAR},
    {"fractional inset", 193, 97, D16, 1, ORTHOGRAPHIC, {10.25F, 7.625F, 160.5F, 80.75F, 0, 1}},
    {"upside down, depth range", 161, 129, D24, 1, 0, {3, 120, 155, -113, 0.25F, 0.75F}},
    {"depth clamp", 128, 128, D32, 1, .options = DEPTH_CLAMP | WITH_SUN},
    {"stereo", 255, 131, D32, 1, STEREO | INFINITE_FAR, {0, 0, 127, 131, 0, 1}},
    {"D16, MSAA, inset", 99, 67, D16, 4, OBLIQUE, {5.5F, 63.25F, 90, -60.5F, 0.125F, 1}},
};

enum { LEG_COUNT = LENGTH(LEGS), SUN_PIXELS = 96 };

struct airfield {
    referee *referee;
    wn_target *targets[LEG_COUNT], *shadow_map;
};

typedef struct flight {
    airfield *airfield;
    const flight_plan *plan;
    rng rng;
    uint32_t frame;

    vec3 eye, velocity; /* In the world. */
    vec3 forward, up, turn;
    camera_desc lens; /* The projection of this leg. */
    bool carries_origin;

    shot shots[2];     /* The camera and the sun. */
    viewer *yardstick; /* Counts what occlusion could reject. */
    double candidates, drawn;
    viewer *rival; /* At the next coarser grain. */
    double refined, rival_frames;
} flight;

/* D24 is the one format that a device may lack. */
static VkFormat supported(const fixture *f, VkFormat format)
{
    const VkFormatFeatureFlags needed =
        VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(f->handles->physical_device, format, &properties);
    if ((properties.optimalTilingFeatures & needed) != needed) {
        print_message("Skipped: depth format %d. D32 stands in for it.\n", (int)format);
        return D32;
    }
    return format;
}

airfield *airfield_create(fixture *f)
{
    airfield *a = fixture_allocate(f, 1, sizeof *a);
    a->referee = referee_create(f);
    for (uint32_t i = 0; i < LEG_COUNT; i++) {
        const leg *l = &LEGS[i];
        a->targets[i] = depth_target(f, (wn_target_desc){l->width, l->height, VK_FORMAT_UNDEFINED,
                                                         supported(f, l->format), l->samples});
    }
    a->shadow_map = depth_target(f, (wn_target_desc){SUN_PIXELS, SUN_PIXELS, .depth_format = D16});
    return a;
}

static vec3 random_heading(flight *fl)
{
    vec3 heading = random_in_cube(&fl->rng, 1);
    heading.y *= fl->plan->level ? 0.15 : 1;
    return heading;
}

/* Now and then squarely down an axis, where walls have one depth all over and others are edge on.
 */
static void cut(flight *fl)
{
    const flight_plan *plan = fl->plan;
    rng *r = &fl->rng;
    const bool square_on = one_in(r, 4);
    fl->eye = add(plan->centre, apply(diagonal(plan->half_size), random_in_cube(r, 1)));
    fl->velocity = scale(random_heading(fl), plan->range / 200);
    fl->forward = square_on ? xyz(0, 0, -1) : normalise(random_heading(fl));
    if (plan->inward) {
        fl->forward =
            normalise(add(normalise(subtract(plan->centre, fl->eye)), scale(fl->forward, 0.5)));
    }
    fl->up = square_on || plan->level ? xyz(0, 1, 0) : random_in_cube(r, 1);
    fl->turn = scale(random_heading(fl), square_on ? 0 : 0.08);
}

static void steer(flight *fl)
{
    if (fl->frame == 0 || one_in(&fl->rng, 6)) {
        cut(fl);
    }
    fl->eye = add(fl->eye, fl->velocity);
    fl->forward = normalise(add(fl->forward, fl->turn));
    world_set_origin(fl->plan->stage->world, fl->carries_origin ? fl->eye : fl->plan->centre);
}

static void slide_window(camera_desc *lens, double right, double up)
{
    const double x = right * (lens->right - lens->left);
    const double y = up * (lens->top - lens->bottom);
    lens->left += x;
    lens->right += x;
    lens->bottom += y;
    lens->top += y;
}

static camera_desc choose_lens(flight *fl, const leg *l, bool reversed_z)
{
    rng *r = &fl->rng;
    const double range = fl->plan->range;
    const bool inset = l->viewport.width > 0;
    camera_desc lens = {.width = inset ? (uint32_t)l->viewport.width : l->width,
                        .height = inset ? (uint32_t)fabsf(l->viewport.height) : l->height,
                        .orthographic = l->options & ORTHOGRAPHIC,
                        .reversed_z = reversed_z};
    lens.left_handed = one_in(r, 4);
    lens.y_up = l->viewport.height < 0; /* Keeps fronts in front. */

    const double half_window = random_magnitude(r, 0.4, 1.5) * (lens.orthographic ? range / 4 : 1);
    const double longer_side = fmax(lens.width, lens.height);
    lens.right = half_window * lens.width / longer_side;
    lens.top = half_window * lens.height / longer_side;
    lens.left = -lens.right;
    lens.bottom = -lens.top;
    const vec3 shift = random_in_cube(r, l->options & OFF_CENTRE ? 0.7 : 0);
    slide_window(&lens, shift.x, shift.y);

    lens.near_plane = range * (l->options & DEPTH_CLAMP ? 0.05 : random_magnitude(r, 1e-3, 2e-2));
    lens.far_plane = l->options & INFINITE_FAR ? 0 : range * random_between(r, 0.6, 2);
    const wn_context *context = fl->plan->stage->fixture->context;
    if (l->options & DEPTH_CLAMP && !(wn_context_features(context) & WN_FEATURE_DEPTH_CLAMP)) {
        lens.far_plane *= 1000; /* What a shader clamps to it is not exact, so keep it clear. */
    }
    const vec3 tilt = random_in_cube(r, l->options & OBLIQUE ? 0.2 : 0);
    lens.tilt_x = tilt.x;
    lens.tilt_y = tilt.y;
    return lens;
}

static void begin_leg(flight *fl, uint32_t index, bool reversed_z)
{
    const leg *l = &LEGS[index];
    shot *s = &fl->shots[0];
    s->target = fl->airfield->targets[index];
    s->stereo = l->options & STEREO;
    s->viewports[0] = s->viewports[1] = l->viewport;
    s->viewports[1].x += l->viewport.width;
    fl->lens = choose_lens(fl, l, reversed_z);
    fl->carries_origin = one_in(&fl->rng, 2);
}

static bool is_whole_pixels(VkViewport v)
{
    return v.x == floorf(v.x) && v.y == floorf(v.y) && v.width == floorf(v.width) &&
           v.height == floorf(v.height);
}

static void aim_camera(flight *fl, const leg *l)
{
    camera_desc desc = fl->lens;
    desc.eye = subtract(fl->eye, fl->plan->stage->world->origin);
    desc.forward = fl->forward;
    desc.up = fl->up;
    const vec3 jitter = random_in_cube(&fl->rng, l->options & JITTER ? 0.5 : 0);
    slide_window(&desc, jitter.x / desc.width, jitter.y / desc.height);

    const vec3 rightwards = look_along(desc.forward, desc.up).rows[0];
    for (uint32_t eye = 0; eye < 2; eye++) {
        fl->shots[0].cameras[eye] = make_camera(desc);
        fl->shots[0].cameras[eye].depth_clamp = l->options & DEPTH_CLAMP;
        fl->shots[0].cameras[eye].samples = is_whole_pixels(l->viewport) ? l->samples : 0;
        desc.eye = add(desc.eye, scale(rightwards, fl->plan->range / 100));
    }
}

/* The eye is on the sun's near plane, so about half of the casters are in front of that. */
static void aim_sun(flight *fl)
{
    const double half_size = fl->plan->range / 4;
    wn_camera *sun = &fl->shots[1].cameras[0];
    *sun = make_camera((camera_desc){.eye = subtract(fl->eye, fl->plan->stage->world->origin),
                                     .forward = {0.3, -1, 0.4},
                                     .left = -half_size,
                                     .right = half_size,
                                     .bottom = -half_size,
                                     .top = half_size,
                                     .far_plane = fl->plan->range,
                                     .width = SUN_PIXELS,
                                     .height = SUN_PIXELS,
                                     .orthographic = true,
                                     .reversed_z = !fl->lens.reversed_z});
    sun->depth_clamp = true;
    sun->samples = 1;
    sun->lod_camera = &fl->shots[0].cameras[0];
}

/* Statistics arrive a few frames late, but for both views together. */
static void measure_occlusion(flight *fl)
{
    wn_camera camera = fl->shots[0].cameras[0];
    camera.min_pixels = 2; /* Smaller ones can fall between samples, with nothing hiding them. */
    viewer_aim(fl->yardstick, camera);
    assert_ok(wn_cmd_cull(fl->plan->stage->fixture->cmd, &fl->yardstick->view, 1, WN_PHASE_ALL));
    if (fl->frame >= FRAMES_IN_FLIGHT) {
        wn_view_stats candidates;
        wn_view_stats culled;
        assert_ok(wn_view_get_stats(fl->yardstick->view, &candidates));
        assert_ok(wn_view_get_stats(fl->shots[0].viewer->view, &culled));
        fl->candidates += candidates.instances_drawn;
        fl->drawn += fmin(culled.instances_drawn, candidates.instances_drawn);
    }
}

/* Frame by frame, or the few after a cut, which draw what used to show, would outweigh the rest. */
static void measure_refinement(flight *fl)
{
    shot rival = fl->shots[0];
    rival.viewer = fl->rival;
    shots_record_against_depth(&rival, 1);
    if (fl->frame >= FRAMES_IN_FLIGHT) {
        wn_view_stats coarse;
        wn_view_stats fine;
        assert_ok(wn_view_get_stats(fl->rival->view, &coarse));
        assert_ok(wn_view_get_stats(fl->shots[0].viewer->view, &fine));
        if (coarse.vertices > 0) {
            fl->refined += fmax(1 - (double)fine.vertices / (double)coarse.vertices, 0);
            fl->rival_frames++;
        }
    }
}

static void fly_frame(flight *fl, const leg *l)
{
    const flight_plan *plan = fl->plan;
    if (plan->edit) {
        plan->edit(plan->user, &fl->rng);
    }
    steer(fl);
    aim_camera(fl, l);
    aim_sun(fl);

    const uint32_t shot_count = l->options & WITH_SUN ? 2 : 1;
    shots_record(fl->shots, shot_count);
    for (uint32_t i = 0; i < shot_count; i++) {
        char label[128];
        (void)snprintf(label, sizeof label, "%s, seed %" PRIu64 ", frame %u (%s, %s Z%s)",
                       plan->name, plan->seed, fl->frame, l->name,
                       fl->lens.reversed_z ? "reversed" : "standard", i ? ", the sun" : "");
        referee_check(fl->airfield->referee, &fl->shots[i], label);
    }
    measure_occlusion(fl);
    if (fl->rival) {
        measure_refinement(fl);
    }
    fixture_submit(plan->stage->fixture);
    fl->frame++;
}

/* A GPU has the time to fly much farther. */
static uint32_t laps_on(const fixture *f)
{
    const char *asked = getenv("WINNOW_TEST_LAPS");
    if (asked) {
        return (uint32_t)strtoul(asked, NULL, 10);
    }
    return f->handles->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 12;
}

flight_log fly(airfield *a, const flight_plan *plan)
{
    world *w = plan->stage->world;
    flight fl = {a, plan, .rng = {plan->seed}, .yardstick = viewer_create(w, NULL)};
    for (uint32_t i = 0; i < LENGTH(fl.shots); i++) {
        viewer *v =
            viewer_create(w, &(wn_view_desc){.occlusion = true, .shadow = i, .grain = plan->grain});
        fl.shots[i] = (shot){.stage = plan->stage, .viewer = v, .target = a->shadow_map};
    }
    if (plan->grain != WN_GRAIN_INSTANCES) {
        const wn_grain coarser =
            plan->grain == WN_GRAIN_TRIANGLES ? WN_GRAIN_MESHLETS : WN_GRAIN_INSTANCES;
        fl.rival = viewer_create(w, &(wn_view_desc){.occlusion = true, .grain = coarser});
    }
    for (uint32_t lap = 0; lap < laps_on(w->fixture); lap++) {
        for (uint32_t i = 0; i < LEG_COUNT; i++) {
            begin_leg(&fl, i, (plan->seed + lap + i) % 2);
            for (uint32_t frame = 0; frame < plan->frames_a_leg; frame++) {
                fly_frame(&fl, &LEGS[i]);
            }
        }
    }
    const flight_log log = {referee_faults(a->referee), 1 - fl.drawn / fl.candidates,
                            fl.refined / fmax(fl.rival_frames, 1)};
    print_message("%s, seed %" PRIu64 ": %u frames, %u wrong, %.0f%% occluded, %.0f%% refined\n",
                  plan->name, plan->seed, fl.frame, log.faults, 100 * log.occluded,
                  100 * log.refined);
    return log;
}
