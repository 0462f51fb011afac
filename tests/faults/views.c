/* Views at every grain, their cameras, and frames in each phase. */
#include "faults/life.h"
#include "support/camera.h"

#include <float.h>

/* The first view is sound, so that there is a logger. */
#define THIRD_VIEW BAD(BAD(BAD(OWN(views[SHADOW]), l->sibling.view), l->lens), l->views[FINE])
#define ALL_VIEWS                                                                                  \
    OWNER(((wn_view *[]){OWNER(l->views[FINE]), l->views[SORTED], THIRD_VIEW})),                   \
        LIMITED(VIEWS, UINT32_MAX)
#define PHASE(good) BAD(good, INT32_MAX)

static wn_camera spoilt_camera(double x)
{
    static const wn_camera blank;
    wn_camera c = make_camera((camera_desc){.eye.x = x, .width = SIZE, .height = SIZE});
    c.view[12] = FINITE(c.view[12]);
    c.projection[0] = BAD(FINITE(c.projection[0]), 0);
    c.width = BAD(c.width, 0);
    c.samples = BAD(BAD(1, UINT32_MAX), 1U << 31);
    c.lod_error = FINITE(0.1F);
    c.depth_test = BAD(c.depth_test, INT32_MAX);
    c.draw_distance = BAD(INFINITY, NAN);
    c.min_pixels = FINITE(0);
    c.lod_camera = x > 0 ? NULL : BAD(NULL, &blank); /* A right eye's is not read. */
    return c;
}

void views_create(life *l)
{
    const bool tasks = wn_context_features(l->context) & WN_FEATURE_MESH_SHADER;
    MUST(wn_view_create(OWNER(l->scene),
                        &(wn_view_desc){.occlusion = true,
                                        .capacity = UINT32_MAX,
                                        .grain = ENUM(WN_GRAIN_TRIANGLES),
                                        .expansion_bytes = UINT64_MAX,
                                        .time_passes = true},
                        SET(&l->views[FINE])));
    MUST(wn_view_create(l->scene,
                        &(wn_view_desc){.occlusion = true,
                                        .batch_orders = SET(((wn_order[]){
                                            WN_ORDER_ANY, ENUM(WN_ORDER_BACK_TO_FRONT)})),
                                        .batch_order_count = LIMITED(2, UINT32_MAX),
                                        .grain = tasks ? WN_GRAIN_MESH_TASKS : WN_GRAIN_MESHLETS},
                        &l->views[SORTED]));
    MUST(wn_view_create(
        l->scene,
        &(wn_view_desc){.shadow = true,
                        .capacity = 5,
                        .batch_map = SET(((uint32_t[]){0, LIMITED(0, UINT32_MAX - 1)})),
                        .batch_map_count = LIMITED(2, UINT32_MAX),
                        .grain = WN_GRAIN_MESHLETS,
                        .expansion_bytes = 1},
        &l->views[SHADOW]));
    MUST(wn_view_create(l->sibling.scene, NULL, &l->sibling.view));
    MUST(wn_view_create_camera(OWNER(l->context), NULL, SET(&l->lens)));

    MUST(wn_view_set_camera(OWNER(l->views[FINE]), SET((wn_camera[]){spoilt_camera(0)})));
    MUST(wn_view_set_stereo_cameras(OWNER(l->views[SORTED]),
                                    SET((wn_camera[]){spoilt_camera(-0.1)}),
                                    SET((wn_camera[]){spoilt_camera(0.1)})));
    wn_camera extreme = default_camera();
    extreme.width = extreme.height = UINT32_MAX;
    extreme.lod_error = FLT_MAX;
    MUST(wn_view_set_camera(l->views[SHADOW], &extreme));

    uint32_t count = 1;
    assert_null(wn_view_ranges(NULL, 0, WN_PHASE_ALL, &count));
    assert_int_equal(count, 0);
    assert_int_equal(wn_view_batch_count(NULL), 0);
    assert_int_equal(wn_view_address(NULL), 0);
    assert_int_equal(wn_view_list(NULL).size + wn_view_list(l->lens).size, 0);
    assert_int_equal(wn_view_pyramid_level(NULL, 0, 0).width, 0);
    assert_true(wn_list_entry_decode(UINT32_MAX).lod < WN_MAX_LODS);
    MUST(wn_cmd_cull(l->cmd, NULL, 0, WN_PHASE_ALL));
    MUST(wn_cmd_build_pyramids(l->cmd, NULL, 0, NULL));
}

static void build_pyramids(life *l)
{
    const wn_depth sound = {.view = wn_target_get_handles(l->target)->depth.view,
                            .format = VK_FORMAT_D32_SFLOAT};
    MUST(wn_cmd_build_pyramids(
        CMD, ALL_VIEWS,
        SET(((wn_depth[]){
            sound,
            sound,
            {SET(sound.view),
             BAD(BAD(sound.format, 0), INT32_MAX),
             BAD(0, UINT32_MAX),
             BAD(BAD(0, INT32_MAX), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL),
             {FINITE(0), 0, LIMITED(LIMITED(SIZE, NAN), INFINITY), BAD(SIZE, 0), 0, FINITE(1)},
             FINITE(0)},
            {0}}))));
    assert_int_equal(wn_view_pyramid_level(l->views[FINE], 0, 0).width, SIZE);
    assert_int_equal(wn_view_pyramid_level(l->views[FINE], UINT32_MAX, 0).width, 0);
    assert_int_equal(wn_view_pyramid_level(l->views[FINE], 0, UINT32_MAX).width, 0);
}

static wn_readback *read_back(life *l, wn_span span)
{
    wn_readback *readback = NULL;
    MUST(wn_cmd_read_back(l->cmd, l->context, span, &readback));
    return readback;
}

static void observe_frame(life *l)
{
    wn_readback *lists[VIEWS];
    for (uint32_t i = 0; i < VIEWS; i++) {
        lists[i] = read_back(l, wn_view_list(l->views[i]));
    }
    wn_buffer *survivors = NULL;
    MUST(wn_cmd_gather_survivors(CMD, OWNER(UNFIT(l->views[SORTED], l->lens)),
                                 LIMITED(BLENDED, UINT32_MAX), PHASE(WN_PHASE_ALL),
                                 SET(&survivors)));
    wn_readback *gathered = read_back(l, wn_buffer_span(survivors));
    wn_readback *colour = NULL;
    wn_readback *depth = NULL;
    MUST(wn_cmd_read_colour(CMD, OWNER(l->target), SET(&colour)));
    MUST(wn_cmd_read_depth(CMD, OWNER(UNFIT(l->target, l->texture)), SET(&depth)));
    device_next_frame(l);

    observe_readback(l, "the colour", colour, sizeof(uint32_t[SIZE][SIZE]));
    observe_readback(l, "the depth", depth, sizeof(float[SIZE][SIZE]));
    observe_readback(l, "the first survivors", gathered, sizeof(uint32_t[2]));
    for (uint32_t i = 0; i < VIEWS; i++) {
        wn_view_stats s = {0};
        MUST(wn_view_get_stats(OWNER(l->views[i]), SET(&s)));
        assert_true(s.meshlets_drawn > 0 || i == SHADOW);
        const uint64_t counts[] = {s.instances, s.instances_late, s.dropped, s.meshlets_drawn,
                                   s.fallbacks, s.commands,       s.vertices};
        observe(l, "the statistics", counts, sizeof counts);
        observe_readback(l, "a list", lists[i], s.instances_drawn * sizeof(uint32_t));
    }
}

void views_frame(life *l)
{
    MUST(wn_cmd_update_scene(CMD, OWNER(l->scene)));
    MUST(wn_cmd_cull(CMD, ALL_VIEWS, UNFIT(PHASE(WN_PHASE_EARLY), WN_PHASE_LATE)));
    draws_of_views(l, WN_PHASE_EARLY);
    wn_readback *early = NULL;
    MUST(wn_cmd_read_colour(l->cmd, l->target, &early));
    build_pyramids(l);
    MUST(wn_cmd_cull(l->cmd, l->views, VIEWS, WN_PHASE_LATE));
    draws_of_views(l, WN_PHASE_LATE);

    assert_non_null(wn_view_ranges(l->views[FINE], SOLID, WN_PHASE_ALL, NULL));
    assert_null(wn_view_ranges(l->views[FINE], UINT32_MAX, WN_PHASE_ALL, NULL));
    assert_null(wn_view_ranges(l->views[FINE], SOLID, INT32_MAX, NULL));
    MUST(wn_cmd_draw_ranges(CMD, OWNER(UNFIT(l->views[SORTED], l->lens)),
                            UNFIT(BAD(UINT32_MAX, PLAIN), BLENDED), PHASE(WN_PHASE_ALL),
                            SET((VkPipeline[WN_FACING_COUNT]){0}), UINT32_MAX));
    observe_frame(l);
    observe_readback(l, "the early colour", early, sizeof(uint32_t[SIZE][SIZE]));
}

void views_cull_against_depth(life *l)
{
    build_pyramids(l);
    MUST(wn_cmd_cull(l->cmd, l->views, SHADOW, WN_PHASE_AGAINST_DEPTH));
    observe_frame(l);
}
