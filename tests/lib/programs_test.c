/* What compute programs receive from property blocks, and how they are dispatched. */
#include "gpu/properties.h"
#include "shaders/echo.h"
#include "support/dispatch.h"

static const uint32_t echo_code[] =
#include "echo.comp.inc"
    ;
static const uint32_t sample_code[] =
#include "sample.comp.inc"
    ;
static const uint32_t storage_code[] =
#include "storage.comp.inc"
    ;
static const uint32_t texel_buffer_code[] =
#include "texel_buffer.comp.inc"
    ;
static const uint32_t bare_texture_code[] =
#include "bare_texture.comp.inc"
    ;

enum { COLOUR_SLOT = 0, DEPTH_SLOT = 7 };

static wn_program *echo_program(fixture *f)
{
    return own_program(f, (wn_program_desc){.shader = WN_SPIRV(echo_code)});
}

/* Points the block at a new, zeroed buffer. */
static wn_buffer *listen_to(fixture *f, wn_properties *block)
{
    static const uint32_t zeros[2048];
    wn_buffer *heard = fixture_buffer(f, WN_BUFFER_RAW | WN_BUFFER_INDIRECT, zeros, sizeof zeros);
    assert_ok(wn_properties_set_buffer(block, offsetof(Echo, heard), heard));
    return heard;
}

static void set_word(wn_properties *block, size_t index, uint32_t word)
{
    assert_ok(wn_properties_set(block, offsetof(Echo, words) + 4 * index, &word, sizeof word));
}

#define assert_words(found, ...)                                                                   \
    assert_memory_equal(found, ((uint32_t[]){__VA_ARGS__}), sizeof((uint32_t[]){__VA_ARGS__}))

static void a_dispatch_gets_the_block_as_it_was_at_the_call(void **state)
{
    fixture *f = *state;
    const wn_program *program = echo_program(f);
    wn_properties *block = own_block(f, sizeof(Echo));
    wn_buffer *heard[3];
    for (uint32_t i = 0; i < LENGTH(heard); i++) {
        if (i == 2) {
            wn_properties_clear(block);
        }
        heard[i] = listen_to(f, block);
        set_word(block, 7 - i, 10 + i);
        assert_ok(wn_cmd_dispatch(fixture_cmd(f), program, block, 1, 1, 1));
    }
    assert_words(words_in(f, heard[0]), 0, 0, 0, 0, 0, 0, 0, 10);
    assert_words(words_in(f, heard[1]), 0, 0, 0, 0, 0, 0, 11, 10);
    assert_words(words_in(f, heard[2]), 0, 0, 0, 0, 0, 12, 0, 0);
}

static void a_program_gets_its_grid_and_constants_and_may_be_destroyed_in_flight(void **state)
{
    fixture *f = *state;
    const uint32_t constants[] = {77, 0x40A00000 /* 5.0 */};
    wn_program *program = NULL;
    assert_ok(wn_program_create(f->context, &(wn_program_desc){WN_SPIRV(echo_code), constants, 2},
                                &program));
    wn_properties *block = own_block(f, sizeof(Echo));
    const wn_buffer *heard = listen_to(f, block);
    assert_ok(wn_cmd_dispatch(fixture_cmd(f), program, block, 2, 3, 4));
    const wn_buffer *silent = listen_to(f, block);
    assert_ok(wn_cmd_dispatch(fixture_cmd(f), program, block, 5, 0, 1));
    wn_program_destroy(program);
    assert_words(words_in(f, heard) + ECHO_WORDS, 2, 3, 4, 77, 5);
    assert_words(words_in(f, silent) + ECHO_WORDS, 0, 0, 0, 0, 0);
}

static void an_indirect_dispatch_reads_what_the_one_before_wrote(void **state)
{
    fixture *f = *state;
    const wn_program *program = echo_program(f);
    wn_properties *block = own_block(f, sizeof(Echo));
    const wn_buffer *arguments = listen_to(f, block);
    assert_ok(wn_properties_set(block, offsetof(Echo, words), (uint32_t[]){9, 5, 1, 2}, 16));
    assert_ok(wn_cmd_dispatch(fixture_cmd(f), program, block, 1, 1, 1));
    const wn_buffer *heard = listen_to(f, block);
    assert_ok(wn_cmd_dispatch_indirect(fixture_cmd(f), program, block, arguments, 4));
    assert_words(words_in(f, heard) + ECHO_WORDS, 5, 1, 2);
}

static const uint32_t *merged(fixture *f, const wn_properties *base, const wn_properties *overrides)
{
    wn_properties *block = own_block(f, sizeof(Echo));
    const wn_buffer *heard = listen_to(f, block);
    wn_snapshot snapshot;
    assert_ok(wn_properties_snapshot(f->context, &(wn_arena){0}, base, overrides, 0, &snapshot));
    assert_true(snapshot.textures == VK_NULL_HANDLE);
    assert_ok(wn_properties_set(block, offsetof(Echo, elsewhere), &snapshot.values, 8));
    assert_ok(wn_cmd_dispatch(fixture_cmd(f), echo_program(f), block, 1, 1, 1));
    return words_in(f, heard);
}

static void overrides_replace_only_what_they_set(void **state)
{
    fixture *f = *state;
    wn_properties *longer = own_block(f, 32);
    wn_properties *shorter = own_block(f, 16);
    assert_ok(wn_properties_set(longer, 4, (uint32_t[]){1, 2, 3, 4, 5, 6, 7}, 28));
    assert_ok(wn_properties_set(shorter, 0, (uint32_t[]){80, 0, 82}, 12));
    assert_words(merged(f, longer, shorter), 80, 0, 82, 3, 4, 5, 6, 7);
    assert_words(merged(f, shorter, longer), 80, 1, 2, 3, 4, 5, 6, 7);
    assert_words(merged(f, NULL, longer), 0, 1, 2, 3, 4, 5, 6, 7);
    wn_properties_clear(shorter);
    assert_words(merged(f, longer, shorter), 0, 1, 2, 3, 4, 5, 6, 7);
}

static void without_values_the_largest_block_reads_as_zeros(void **state)
{
    fixture *f = *state;
    const wn_program *program = echo_program(f);
    wn_properties *block = own_block(f, sizeof(Echo));
    const wn_properties *valueless[] = {NULL, own_block(f, 0)};
    for (uint32_t i = 0; i < 4; i++) {
        const wn_buffer *heard = listen_to(f, block);
        wn_snapshot snapshot;
        assert_ok(wn_properties_snapshot(f->context, &(wn_arena){0}, valueless[i / 2], NULL, 0,
                                         &snapshot));
        const VkDeviceAddress read =
            snapshot.values + (i % 2 ? WN_MAX_PROPERTY_BYTES - sizeof(uint32_t[ECHO_WORDS]) : 0);
        assert_ok(wn_properties_set(block, offsetof(Echo, elsewhere), &read, sizeof read));
        assert_ok(wn_cmd_dispatch(fixture_cmd(f), program, block, 1, 1, 1));
        assert_words(words_in(f, heard), 0, 0, 0, 0, 0, 0, 0, 0, 1);
    }
}

static void destroy_target(void *target)
{
    wn_target_destroy(target);
}

/* Of one colour, with depth 0.5. */
static const wn_target_handles *flat_images(fixture *f, uint32_t red)
{
    const wn_target_desc desc = {2, 2, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_D32_SFLOAT, 1};
    wn_target *target = NULL;
    assert_ok(wn_target_create(f->context, &desc, &target));
    fixture_defer(f, destroy_target, target);
    assert_ok(wn_cmd_begin_target(fixture_cmd(f), target, &(wn_clear){{(float)red / 255}, 0.5F}));
    assert_ok(wn_cmd_end_target(fixture_cmd(f), target));
    return wn_target_get_handles(target);
}

static void set_textures(wn_properties *block, const wn_target_handles *colour,
                         const wn_target_handles *depth, bool reversed)
{
    const wn_texture shadow = {.view = depth->depth.view,
                               .sampling =
                                   reversed ? WN_SAMPLING_SHADOW_REVERSED : WN_SAMPLING_SHADOW};
    assert_ok(
        wn_properties_set_texture(block, COLOUR_SLOT, &(wn_texture){.view = colour->colour.view}));
    assert_ok(wn_properties_set_texture(block, DEPTH_SLOT, &shadow));
}

/* More combinations than one descriptor pool holds, over enough frames to reuse the pools. */
static void each_dispatch_samples_its_own_textures(void **state)
{
    enum { IMAGES = 13, DISPATCHES = 2 * IMAGES * IMAGES, FRAMES = 2 * FRAMES_IN_FLIGHT };
    fixture *f = *state;
    const wn_program *program = own_program(f, (wn_program_desc){.shader = WN_SPIRV(sample_code)});
    wn_properties *block = own_block(f, sizeof(Echo));
    const wn_target_handles *images[IMAGES];
    for (uint32_t i = 0; i < IMAGES; i++) {
        images[i] = flat_images(f, 10 * i);
    }
    const wn_buffer *heard[FRAMES];
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        heard[frame] = listen_to(f, block);
        for (uint32_t i = 0; i < DISPATCHES; i++) {
            set_textures(block, images[(i + frame) % IMAGES], images[i / IMAGES / 2], i % 2);
            set_word(block, 0, i);
            assert_ok(wn_cmd_dispatch(fixture_cmd(f), program, block, 1, 1, 1));
        }
        fixture_submit(f);
    }
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        const uint32_t *found = words_in(f, heard[frame]);
        for (uint32_t i = 0; i < DISPATCHES; i++, found += 3) {
            assert_words(found, 10 * ((i + frame) % IMAGES), i % 2 == 0, i % 2 == 1);
        }
    }
}

static VkDescriptorSet set_for(fixture *f, const wn_properties *base,
                               const wn_properties *overrides)
{
    wn_snapshot snapshot;
    assert_ok(wn_properties_snapshot(f->context, &(wn_arena){0}, base, overrides,
                                     1U << COLOUR_SLOT | 1U << DEPTH_SLOT, &snapshot));
    return snapshot.textures;
}

static void the_same_textures_share_a_set_however_they_are_merged(void **state)
{
    fixture *f = *state;
    const wn_target_handles *a = flat_images(f, 1);
    const wn_target_handles *b = flat_images(f, 2);
    wn_properties *base = own_block(f, 0);
    wn_properties *overrides = own_block(f, 0);
    wn_properties *both = own_block(f, 0);
    set_textures(base, a, a, false);
    set_textures(overrides, b, b, false);
    assert_ok(wn_properties_set_texture(overrides, DEPTH_SLOT, NULL));
    set_textures(both, b, a, false);
    assert_true(set_for(f, base, overrides) == set_for(f, both, NULL));
    assert_true(set_for(f, base, overrides) != set_for(f, base, NULL));
}

static void an_unset_texture_is_refused_by_its_slot(void **state)
{
    fixture *f = *state;
    const wn_program *program = own_program(f, (wn_program_desc){.shader = WN_SPIRV(sample_code)});
    const wn_target_handles *images = flat_images(f, 9);
    wn_properties *block = own_block(f, sizeof(Echo));
    const wn_buffer *heard = listen_to(f, block);
    set_textures(block, images, images, false);
    assert_ok(wn_properties_set_texture(block, DEPTH_SLOT, NULL));
    assert_refused(f, wn_cmd_dispatch(f->cmd, program, block, 1, 1, 1), WN_ERROR_INVALID_OPERATION,
                   "slot 7");
    assert_refused(f, wn_cmd_dispatch(f->cmd, program, NULL, 1, 1, 1), WN_ERROR_INVALID_OPERATION,
                   "slot 0");
    assert_words(words_in(f, heard), 0);
}

static void bad_properties_are_refused(void **state)
{
    fixture *f = *state;
    wn_properties *block = own_block(f, 32);
    const uint32_t data[2] = {1, 2};
    const wn_buffer *plain = fixture_buffer(f, 0, NULL, 4);
    wn_properties *out = NULL;
    assert_refused(f, wn_properties_create(f->context, WN_MAX_PROPERTY_BYTES + 1, &out),
                   WN_ERROR_LIMIT, "WN_MAX_PROPERTY_BYTES");
    assert_invalid(f, wn_properties_set(block, 2, data, 4), "offset (2)");
    assert_invalid(f, wn_properties_set(block, 0, data, 6), "size (6)");
    assert_invalid(f, wn_properties_set(block, 28, data, 8), "must fit");
    assert_invalid(f, wn_properties_set(block, SIZE_MAX - 3, data, 8), "must fit");
    assert_invalid(f, wn_properties_set(block, 0, NULL, 4), "data");
    assert_invalid(f, wn_properties_set_buffer(block, 4, plain), "multiple of 8");
    assert_invalid(f, wn_properties_set_buffer(block, 0, NULL), "buffer must not be null");
    assert_invalid(f, wn_properties_set_counted_buffer(block, 0, plain), "WN_BUFFER_APPEND");
    assert_invalid(f, wn_properties_set_counted_buffer(block, 16, own_append_buffer(f, 1)), "fit");

    VkImageView view = flat_images(f, 0)->colour.view;
    assert_invalid(f, wn_properties_set_texture(block, WN_MAX_TEXTURES, NULL), "WN_MAX_TEXTURES");
    assert_invalid(f, wn_properties_set_texture(block, 0, &(wn_texture){0}), "view");
    const wn_texture unknown = {.view = view, .sampling = WN_SAMPLING_COUNT};
    assert_invalid(f, wn_properties_set_texture(block, 0, &unknown), "sampling");
    assert_words(merged(f, block, NULL), 0, 0, 0, 0, 0, 0, 0, 0);
}

static void bad_programs_are_refused(void **state)
{
    fixture *f = *state;
    static const uint32_t not_spirv[8] = {1};
    static const uint32_t cut_short[] = {0x07230203, 0x10500, 0, 9, 0, 5 << 16 | 15, 5};
    static const uint32_t vertex_shader[] = {0x07230203,   0x10500, 0, 9,          0,
                                             5 << 16 | 15, 0,       1, 0x6E69616D, 0};
    const struct {
        wn_program_desc desc;
        const char *words;
    } bad[] = {{{.shader = {NULL, 64}}, "must be SPIR-V"},
               {{.shader = WN_SPIRV(not_spirv)}, "must be SPIR-V"},
               {{.shader = {echo_code, sizeof echo_code - 1}}, "size in bytes"},
               {{.shader = WN_SPIRV(cut_short)}, "breaks off at word 5"},
               {{.shader = WN_SPIRV(vertex_shader)}, "compute entry point"},
               {{.shader = WN_SPIRV(storage_code)}, "reached by address"},
               {{.shader = WN_SPIRV(texel_buffer_code)}, "combined image samplers"},
               {{.shader = WN_SPIRV(bare_texture_code)}, "combined image samplers"},
               {{WN_SPIRV(echo_code), NULL, 1}, "constants"}};
    wn_program *out = NULL;
    for (uint32_t i = 0; i < LENGTH(bad); i++) {
        assert_invalid(f, wn_program_create(f->context, &bad[i].desc, &out), bad[i].words);
    }
    const wn_program_desc many = {WN_SPIRV(echo_code), echo_code, WN_MAX_CONSTANTS + 1};
    assert_refused(f, wn_program_create(f->context, &many, &out), WN_ERROR_LIMIT,
                   "WN_MAX_CONSTANTS");
    assert_null(out);
}

static void bad_dispatches_are_refused(void **state)
{
    fixture *f = *state;
    VkCommandBuffer cmd = fixture_cmd(f);
    const wn_program *program = echo_program(f);
    const wn_buffer *arguments = fixture_buffer(f, WN_BUFFER_INDIRECT, NULL, 16);
    const wn_buffer *plain = fixture_buffer(f, 0, NULL, 16);
    const uint32_t most = wn_context_capabilities(f->context).max_workgroups[1];
    assert_refused(f, wn_cmd_dispatch(cmd, program, NULL, 1, most + 1, 1), WN_ERROR_UNSUPPORTED,
                   "workgroups");
    assert_invalid(f, wn_cmd_dispatch(NULL, program, NULL, 1, 1, 1), "cmd");
    assert_invalid(f, wn_cmd_dispatch(cmd, program, own_block(fixture_without(f, 0), 4), 1, 1, 1),
                   "this context");
    assert_invalid(f, wn_cmd_dispatch_indirect(cmd, program, NULL, NULL, 0), "arguments");
    assert_invalid(f, wn_cmd_dispatch_indirect(cmd, program, NULL, plain, 0), "WN_BUFFER_INDIRECT");
    assert_invalid(f, wn_cmd_dispatch_indirect(cmd, program, NULL, arguments, 2), "multiple of 4");
    assert_invalid(f, wn_cmd_dispatch_indirect(cmd, program, NULL, arguments, 8), "must fit");
}

static void capabilities_are_the_devices(void **state)
{
    fixture *f = *state;
    const VkPhysicalDeviceLimits *limits = &f->handles->properties.limits;
    const wn_capabilities can = wn_context_capabilities(f->context);
    assert_int_equal(can.features, wn_context_features(f->context));
    assert_in_range(can.subgroup_size, 4, 128);
    assert_memory_equal(can.max_workgroups, limits->maxComputeWorkGroupCount, 12);
    assert_memory_equal(can.max_workgroup_size, limits->maxComputeWorkGroupSize, 12);
    assert_int_equal(can.max_indirect_draws, limits->maxDrawIndirectCount);

    wn_context_desc desc = fixture_context_desc(f);
    assert_true(wn_supports_compute_shaders(&desc));
    desc.physical_device = VK_NULL_HANDLE;
    assert_false(wn_supports_compute_shaders(&desc));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_dispatch_gets_the_block_as_it_was_at_the_call),
        fixture_test(a_program_gets_its_grid_and_constants_and_may_be_destroyed_in_flight),
        fixture_test(an_indirect_dispatch_reads_what_the_one_before_wrote),
        fixture_test(overrides_replace_only_what_they_set),
        fixture_test(without_values_the_largest_block_reads_as_zeros),
        fixture_test(each_dispatch_samples_its_own_textures),
        fixture_test(the_same_textures_share_a_set_however_they_are_merged),
        fixture_test(an_unset_texture_is_refused_by_its_slot),
        fixture_test(bad_properties_are_refused),
        fixture_test(bad_programs_are_refused),
        fixture_test(bad_dispatches_are_refused),
        fixture_test(capabilities_are_the_devices),
    };
    return run_fixture_tests(tests);
}
