/* The order in which a view may be culled, and what each cull may assume of the one before. */
#include "cull/view.h"

#include <math.h>
#include <string.h>

/* History no longer holds for what is nearer than this many times the eye's move. */
static const float PARALLAX_REACH = 32;

wn_result wn_check_views(VkCommandBuffer cmd, wn_view *const *views, uint32_t view_count)
{
    if (!views || !views[0]) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &views[0]->context->host;
    WN_REQUIRE(host, cmd, "cmd must not be null");
    WN_CHECK(host, view_count <= WN_MAX_VIEWS, WN_ERROR_LIMIT,
             "view_count (%u) must not pass WN_MAX_VIEWS", view_count);
    for (uint32_t i = 0; i < view_count; i++) {
        WN_REQUIRE(host, views[i], "views[%u] must not be null", i);
        WN_REQUIRE(host, views[i]->scene, "views[%u] must have a scene", i);
        WN_REQUIRE(host, views[i]->scene == views[0]->scene,
                   "views[%u] must be of the same scene as views[0]", i);
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            WN_REQUIRE(host, views[i] != views[earlier], "views[%u] must differ from views[%u]", i,
                       earlier);
        }
        WN_CHECK(host, views[i]->has_camera, WN_ERROR_INVALID_OPERATION,
                 "views[%u] must be given a camera with wn_view_set_camera first", i);
    }
    WN_CHECK(host, views[0]->scene->published.mesh_version > 0, WN_ERROR_INVALID_OPERATION,
             "the scene must be updated with wn_cmd_update_scene before it is culled");
    return WN_OK;
}

static bool progress_is_current(const wn_view *view)
{
    return view->progress.frame == view->context->frame &&
           view->progress.scene_version == view->scene->published.version;
}

wn_progress *wn_current_progress(wn_view *view)
{
    if (!progress_is_current(view)) {
        view->progress = (wn_progress){.frame = view->context->frame,
                                       .scene_version = view->scene->published.version};
    }
    return &view->progress;
}

static wn_result check_is_phase(const wn_host *host, wn_phase phase)
{
    WN_REQUIRE(host, (uint32_t)phase <= WN_PHASE_AGAINST_DEPTH, "phase must be a wn_phase");
    return WN_OK;
}

wn_result wn_check_phase(const wn_view *view, uint32_t position, wn_phase phase)
{
    const wn_host *host = &view->context->host;
    const bool current = progress_is_current(view);
    WN_TRY(check_is_phase(host, phase));
    WN_CHECK(
        host, phase != WN_PHASE_AGAINST_DEPTH || view->desc.occlusion, WN_ERROR_INVALID_OPERATION,
        "views[%u] must have been created with occlusion for WN_PHASE_AGAINST_DEPTH", position);
    WN_CHECK(host, phase != WN_PHASE_LATE || (current && view->progress.early),
             WN_ERROR_INVALID_OPERATION,
             "views[%u] must have had WN_PHASE_EARLY in this frame, with the same camera and scene",
             position);
    const bool tests_depth = phase >= WN_PHASE_LATE && view->desc.occlusion;
    WN_CHECK(host, !tests_depth || (current && view->progress.pyramids), WN_ERROR_INVALID_OPERATION,
             "views[%u] must have had wn_cmd_build_pyramids in this frame, after any early phase "
             "and with the same camera and scene",
             position);
    return WN_OK;
}

wn_result wn_check_outputs(const wn_view *view, wn_phase phase)
{
    const wn_host *host = &view->context->host;
    WN_CHECK(host, view->list, WN_ERROR_INVALID_OPERATION,
             "view must be culled with wn_cmd_cull before it is drawn or gathered");
    WN_TRY(check_is_phase(host, phase));
    WN_CHECK(host, phase == WN_PHASE_EARLY || !view->awaits_late, WN_ERROR_INVALID_OPERATION,
             "view must be culled with WN_PHASE_LATE before more than its early phase is drawn or "
             "gathered");
    return WN_OK;
}

static void origin_shift(const WnOrigin *from, const WnOrigin *to, double shift[3])
{
    shift[0] = ((double)to->high.x - from->high.x) + ((double)to->low.x - from->low.x);
    shift[1] = ((double)to->high.y - from->high.y) + ((double)to->low.y - from->low.y);
    shift[2] = ((double)to->high.z - from->high.z) + ((double)to->low.z - from->low.z);
}

/* Tells the early phase where the camera was, so that it seeds only what history cannot know. */
static void recall_camera(const wn_history *history, WnCull *job)
{
    double shift[3];
    origin_shift(&history->origin, &job->origin, shift);
    double travel = 0;
    for (int axis = 0; axis < 3; axis++) {
        travel = hypot(travel, job->criteria.eye[axis] + shift[axis] - history->eye[axis]);
    }
    job->criteria.seed_distance = PARALLAX_REACH * (float)travel;

    WnFrustum *previous = &job->frusta[WN_EYES];
    *previous = history->frustum;
    for (uint32_t i = 0; i < previous->plane_count; i++) {
        wn_vec4 *plane = &previous->planes[i];
        plane->w += (float)(plane->x * shift[0] + plane->y * shift[1] + plane->z * shift[2]);
    }
}

/* Meshlets have no history of their own. The early phase draws those that the last frame's depth
 * would not have hidden, which takes no memory and holds across a change of LOD. */
static bool recall_depth(const wn_view *view, WnCull *job)
{
    double shift[3];
    origin_shift(&view->history.origin, &job->origin, shift);
    for (uint32_t eye = 0; eye < job->criteria.eye_count; eye++) {
        wn_vec4 *columns = job->pyramids[eye].to_screen;
        for (int axis = 0; axis < 3; axis++) {
            const wn_vec4 c = columns[axis];
            const float by = (float)shift[axis];
            columns[3] = (wn_vec4){columns[3].x + c.x * by, columns[3].y + c.y * by,
                                   columns[3].z + c.z * by, columns[3].w + c.w * by};
        }
    }
    return view->history.usable && view->pyramids[job->criteria.eye_count - 1].buffer;
}

void wn_enter_phase(wn_view *view, wn_phase phase, WnCull *job)
{
    wn_progress *progress = wn_current_progress(view);
    view->outputs_version += phase != WN_PHASE_LATE;
    progress->early = phase == WN_PHASE_EARLY;
    view->awaits_late = progress->early && view->desc.occlusion;
    progress->pyramids &= phase != WN_PHASE_EARLY;
    if (phase == WN_PHASE_ALL) {
        return;
    }

    wn_history *history = &view->history;
    const uint64_t order_version = view->scene->published.order_version;
    const bool recalls =
        phase == WN_PHASE_EARLY && history->usable && history->order_version == order_version;
    /* Skipping a serial voids all that was written, with nothing to clear. */
    history->serial += recalls || phase == WN_PHASE_LATE ? 1 : 2;
    job->criteria.serial = history->serial;
    job->criteria.seed_distance = INFINITY;
    if (recalls) {
        recall_camera(history, job);
    }
    view->recalls_depth = view->awaits_late && wn_may_expand(view) && recall_depth(view, job);
    if (!view->desc.occlusion) {
        /* It has no late phase, so everything is a seed. */
        job->criteria.seed_scale = 0;
        job->criteria.mesh_flags = WN_MESH_OCCLUDES;
    } else if (phase == WN_PHASE_EARLY) {
        job->criteria.size_scale = fmaxf(job->criteria.size_scale, job->criteria.occluder_scale);
    }

    history->usable = phase != WN_PHASE_EARLY;
    history->order_version = order_version;
    history->origin = job->origin;
    history->frustum = job->frusta[0];
    memcpy(history->eye, job->criteria.eye, sizeof history->eye);
}
