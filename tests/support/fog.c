#include "support/fog.h"

enum { PIXELS = 64 };

stage *fog_stage(fixture *f, rng *r, uint32_t meshes, uint32_t instances)
{
    stage *s = fixture_allocate(f, 1, sizeof *s);
    *s = (stage){.fixture = f, .world = scatter_world(f, r, meshes, instances, FOG_HALF_SIZE)};
    return s;
}

shot fog_shot(stage *s, wn_view_desc desc)
{
    wn_target *target = depth_target(s->fixture, (wn_target_desc){PIXELS, PIXELS, .samples = 4});
    shot created = {s, viewer_create(s->world, &desc), .target = target};
    fog_aim(&created, (camera_desc){0}, FOG_HALF_SIZE / 2.0);
    return created;
}

wn_camera fog_aim(shot *s, camera_desc desc, double distance)
{
    desc.width = desc.height = PIXELS;
    desc.near_plane = 1;
    s->cameras[0] = make_camera(desc);
    const float *m = s->cameras[0].projection;
    s->backdrop = (float)((m[14] - m[10] * distance) / (m[15] - m[11] * distance));
    desc.far_plane = distance;
    return make_camera(desc);
}
