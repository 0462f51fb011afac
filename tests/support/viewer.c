#include "support/viewer.h"

static void destroy_view(void *view)
{
    wn_view_destroy(view);
}

viewer *viewer_create(world *w, const wn_view_desc *desc)
{
    viewer *v = fixture_allocate(w->fixture, 1, sizeof *v);
    v->world = w;
    assert_ok(wn_view_create(w->scene, desc, &v->view));
    fixture_defer(w->fixture, destroy_view, v->view);
    if (desc) {
        v->desc = *desc;
        v->desc.batch_map =
            fixture_copy(w->fixture, desc->batch_map, desc->batch_map_count, sizeof(uint32_t));
    }
    viewer_aim(v, default_camera());
    return v;
}

void viewer_aim(viewer *v, wn_camera camera)
{
    assert_ok(wn_view_set_camera(v->view, &camera));
    v->camera = camera;
}

void viewer_record(viewer *v)
{
    world_update(v->world);
    assert_ok(wn_cmd_cull(fixture_cmd(v->world->fixture), &v->view, 1, WN_PHASE_ALL));
}

pending_cull viewer_request(const viewer *v)
{
    return (pending_cull){.expected = reference_cull(v->world, &v->desc, &v->camera),
                          .outputs = outputs_request(v->world->fixture, v->view)};
}

outputs viewer_collect(const pending_cull *pending)
{
    const outputs found = outputs_collect(pending->outputs);
    assert_as_expected(&pending->expected, &found);
    return found;
}

const outputs *viewers_cull_together(viewer *const *viewers, uint32_t count)
{
    fixture *f = viewers[0]->world->fixture;
    wn_view **views = fixture_allocate(f, count, sizeof(wn_view *));
    for (uint32_t i = 0; i < count; i++) {
        views[i] = viewers[i]->view;
    }
    world_update(viewers[0]->world);
    assert_ok(wn_cmd_cull(fixture_cmd(f), views, count, WN_PHASE_ALL));

    pending_cull *pending = fixture_allocate(f, count, sizeof *pending);
    for (uint32_t i = 0; i < count; i++) {
        pending[i] = viewer_request(viewers[i]);
    }
    fixture_finish(f);
    outputs *found = fixture_allocate(f, count, sizeof *found);
    for (uint32_t i = 0; i < count; i++) {
        found[i] = viewer_collect(&pending[i]);
    }
    return found;
}

outputs viewer_cull(viewer *v, wn_camera camera)
{
    viewer_aim(v, camera);
    return *viewers_cull_together(&v, 1);
}

outputs world_cull(world *w, wn_camera camera)
{
    return viewer_cull(viewer_create(w, NULL), camera);
}
