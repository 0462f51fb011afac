#include "support/referee.h"

#include "support/difference.h"
#include "support/dispatch.h"

#include <stdio.h>
#include <string.h>

static const uint32_t pixels_code[] =
#include "compare_pixels.comp.inc"
    ;
static const uint32_t samples_code[] =
#include "compare_samples.comp.inc"
    ;

enum { MOST_CHECKS = 16384, MOST_TARGETS = 32, MOST_PRINTED = 12 };

typedef struct check {
    char label[96];
    uint32_t samples;
} check;

struct referee {
    fixture *fixture;
    wn_program *programs[2]; /* By whether the images are multisampled. */
    wn_properties *values;
    wn_buffer *differences;
    viewer *viewers[2]; /* By whether they draw shadow casters. */
    wn_target *targets[MOST_TARGETS];
    uint32_t check_count;
    check checks[MOST_CHECKS];
};

referee *referee_create(fixture *f)
{
    referee *r = fixture_allocate(f, 1, sizeof *r);
    r->fixture = f;
    r->programs[0] = own_program(f, (wn_program_desc){.shader = WN_SPIRV(pixels_code)});
    r->programs[1] = own_program(f, (wn_program_desc){.shader = WN_SPIRV(samples_code)});
    r->values = own_block(f, sizeof(Comparison));
    r->differences = fixture_buffer(f, 0, NULL, MOST_CHECKS * sizeof(Difference));
    return r;
}

static wn_target *target_like(referee *r, const wn_target_desc *desc)
{
    uint32_t i = 0;
    while (r->targets[i] &&
           memcmp(&wn_target_get_handles(r->targets[i])->desc, desc, sizeof *desc) != 0) {
        assert_true(++i < MOST_TARGETS);
    }
    if (!r->targets[i]) {
        r->targets[i] = depth_target(r->fixture, *desc);
    }
    return r->targets[i];
}

/* Lavapipe rounds a mesh shader's depths differently from a vertex shader's. There, mesh tasks are
 * held against every meshlet drawn the same way. */
static viewer *viewer_like(referee *r, const viewer *v)
{
    const bool as_tasks = v->desc.grain == WN_GRAIN_MESH_TASKS &&
                          r->fixture->handles->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const wn_view_desc desc = {.shadow = v->desc.shadow,
                               .grain = as_tasks ? WN_GRAIN_MESH_TASKS : WN_GRAIN_INSTANCES,
                               .keep_back_faces = true};
    viewer **own = &r->viewers[desc.shadow];
    if (!*own || (*own)->world != v->world || (*own)->desc.grain != desc.grain) {
        *own = viewer_create(v->world, &desc);
    }
    return *own;
}

/* The first camera chooses the LODs for both eyes, as it does in stereo. */
static const wn_target *draw_everything(referee *r, shot s)
{
    wn_camera blind = s.cameras[0];
    blind.ignore_frustum = true;
    s.viewer = viewer_like(r, s.viewer);
    s.target = target_like(r, &wn_target_get_handles(s.target)->desc);
    viewer_aim(s.viewer, blind);
    shots_cull(&s, 1, WN_PHASE_ALL);
    shots_draw(&s, 1, WN_PHASE_ALL);
    return s.target;
}

void referee_check(referee *r, const shot *s, const char *label)
{
    assert_true(r->check_count < MOST_CHECKS);
    const wn_target *targets[] = {s->target, draw_everything(r, *s)};
    for (uint32_t i = 0; i < LENGTH(targets); i++) {
        const wn_texture texture = {.view = wn_target_get_handles(targets[i])->depth.view,
                                    .sampling = WN_SAMPLING_NEAREST};
        assert_ok(wn_properties_set_texture(r->values, i, &texture));
    }
    const wn_target_desc *image = &wn_target_get_handles(s->target)->desc;
    const VkDeviceSize offset = r->check_count * sizeof(Difference);
    const Comparison comparison = {wn_buffer_span(r->differences).address + offset, image->width,
                                   image->samples};
    assert_ok(wn_properties_set(r->values, 0, &comparison, sizeof comparison));

    VkCommandBuffer cmd = fixture_cmd(r->fixture);
    assert_ok(wn_cmd_upload(cmd, r->differences, offset, &(Difference){0}, sizeof(Difference)));
    assert_ok(
        wn_cmd_dispatch(cmd, r->programs[image->samples > 1], r->values, image->height, 1, 1));

    check *added = &r->checks[r->check_count++];
    added->samples = image->width * image->height * image->samples;
    (void)snprintf(added->label, sizeof added->label, "%s", label);
}

uint32_t referee_faults(referee *r)
{
    assert_true(r->check_count > 0);
    const Difference *differences = (const Difference *)words_in(r->fixture, r->differences);
    uint32_t faults = 0;
    for (uint32_t i = 0; i < r->check_count; i++) {
        const Difference *d = &differences[i];
        assert_int_equal(d->samples_compared, r->checks[i].samples);
        if (d->samples_differing > 0 && faults++ < MOST_PRINTED) {
            print_error("%s: pixel (%u, %u), sample %u has depth %.9g for %.9g; %u differ\n",
                        r->checks[i].label, d->x, d->y, d->sample_index, d->found, d->expected,
                        d->samples_differing);
        }
    }
    r->check_count = 0;
    return faults;
}

outputs refereed_frame(referee *r, const shot *s)
{
    const outputs found = shot_frame(s);
    referee_check(r, s, "The frame");
    assert_int_equal(referee_faults(r), 0);
    return found;
}
