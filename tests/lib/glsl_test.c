/* GLSL compiled at run time: what it then does, and what is said when it does not compile. */
#include "support/dispatch.h"

#include <string.h>
#include <winnow/glsl.h>

/* Appends ANSWER, which `prelude` defines, once for each of five invocations. */
#define APPENDER(prelude)                                                                          \
    "#version 460\n"                                                                               \
    "#include <winnow/counter.glsl>\n"                                                             \
    "#include \"winnow/instance.glsl\"\n" prelude "\n"                                             \
    "WN_COUNTED(Answers, uint, 4)\n"                                                               \
    "WN_BLOCK(Values) { Answers answers; };\n"                                                     \
    "layout(push_constant) uniform Push { Values values; };\n"                                     \
    "layout(local_size_x = 5) in;\n"                                                               \
    "void main() { wn_append(values.answers, ANSWER); }\n"

static const char *load(void *user, const char *path)
{
    (void)user;
    static const char *const files[][2] = {{"game/near.glsl", "#include <common.glsl>\n"},
                                           {"near.glsl", "#error the wrong one\n"},
                                           {"common.glsl", "#define ANSWER 19\n"},
                                           {"broken.glsl", "\n\nfloat x = missing;\n"},
                                           {"endless.glsl", "#include \"endless.glsl\"\n"}};
    for (uint32_t i = 0; i < LENGTH(files); i++) {
        if (strcmp(path, files[i][0]) == 0) {
            return files[i][1];
        }
    }
    return NULL;
}

static wn_glsl_desc source(fixture *f, const char *name, const char *text)
{
    return (wn_glsl_desc){.text = text,
                          .name = name,
                          .includer.load = load,
                          .logger = log_into(&f->log),
                          .allocator = memory_watch_cpu(&f->memory)};
}

static uint32_t answer_of(fixture *f, wn_glsl_desc desc)
{
    wn_glsl_shader *shader = NULL;
    assert_ok(wn_glsl_compile(&desc, &shader));
    const wn_program *program = own_program(f, (wn_program_desc){.shader = wn_glsl_spirv(shader)});
    wn_glsl_destroy(shader);
    wn_buffer *answers = own_append_buffer(f, 8);
    wn_properties *block = own_block(f, 24);
    assert_ok(wn_properties_set_counted_buffer(block, 0, answers));
    assert_ok(wn_cmd_set_counter(fixture_cmd(f), answers, 0));
    assert_ok(wn_cmd_dispatch(fixture_cmd(f), program, block, 1, 1, 1));
    assert_int_equal(count_in(f, answers), 5);
    return words_in(f, answers)[4];
}

static void built_in_headers_and_defines_reach_the_shader(void **state)
{
    wn_glsl_desc desc = source(*state, NULL, APPENDER("#ifndef FLAG\n#error\n#endif"));
    desc.includer.load = NULL;
    desc.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    desc.defines = (wn_glsl_define[]){{"FLAG", NULL}, {"ANSWER", "(2 + 3)"}};
    desc.define_count = 2;
    assert_int_equal(answer_of(*state, desc), 5);
    desc.debug = true;
    assert_int_equal(answer_of(*state, desc), 5);
}

static void includes_come_from_beside_the_file_then_the_includer_then_the_folder(void **state)
{
    fixture *f = *state;
    assert_int_equal(answer_of(f, source(f, "game/a.comp", APPENDER("#include \"near.glsl\""))),
                     19);
    wn_glsl_desc desc = source(f, "game/a.comp", APPENDER("#include \"included/answer.glsl\""));
    desc.include_folder = SHADER_FOLDER;
    assert_int_equal(answer_of(f, desc), 42);
}

/* The first message is an error, and holds `words`. */
static void assert_fault(fixture *f, wn_glsl_desc desc, const char *words)
{
    wn_glsl_shader *shader = NULL;
    assert_result(wn_glsl_compile(&desc, &shader), WN_ERROR_INVALID_ARGUMENT);
    assert_null(shader);
    assert_true(atomic_exchange(&f->log.count, 1) > 0);
    assert_memory_equal(f->log.messages[0], "error", 5);
    assert_true(log_claim(&f->log, words));
}

static void faults_are_reported_by_file_and_line(void **state)
{
    fixture *f = *state;
    assert_fault(f, source(f, "a.comp", APPENDER("")), "a.comp:9: error: 'ANSWER'");
    assert_fault(f, source(f, "a.comp", APPENDER("#include \"broken.glsl\"")),
                 "broken.glsl:3: error: 'missing'");
    assert_fault(f, source(f, "a.comp", APPENDER("#include \"absent.glsl\"")),
                 "a.comp:4: error: '#include' : no such file");
    assert_fault(f, source(f, "a.comp", APPENDER("#include \"endless.glsl\"")), "too deeply");

    wn_glsl_desc folder = source(f, "a.comp", APPENDER("#include \"included\""));
    folder.include_folder = SHADER_FOLDER;
    assert_fault(f, folder, "no such file");
}

static void a_warning_is_no_failure_and_the_name_gives_the_stage(void **state)
{
    fixture *f = *state;
    const wn_glsl_desc desc = source(f, "a.vert",
                                     "#version 460\n#extension GL_unheard_of : enable\n"
                                     "void main() { gl_Position = vec4(gl_VertexIndex); }\n");
    wn_glsl_shader *shader = NULL;
    assert_logged(&f->log, wn_glsl_compile(&desc, &shader), WN_OK, "warning: a.vert:2:");
    wn_glsl_destroy(shader);
    assert_fault(f, source(f, "a.glsl", desc.text), "desc->stage");
    assert_fault(f, source(f, "a.vert", NULL), "desc->text");
}

static void a_program_takes_no_descriptor_but_a_texture_in_a_slot(void **state)
{
    fixture *f = *state;
    static const char *const declarations[] = {"layout(binding = 8) uniform sampler2D t",
                                               "layout(binding = 0, set = 1) uniform sampler2D t",
                                               "layout(binding = 0) uniform sampler2D t[2]",
                                               "layout(binding = 0) uniform sampler t",
                                               "layout(binding = 0, rgba8) uniform image2D t",
                                               "layout(binding = 0) uniform Block { float t; }"};
    for (uint32_t i = 0; i < LENGTH(declarations); i++) {
        wn_glsl_desc desc = source(f, "a.comp", "#version 460\nDECLARATION;\nvoid main() {}\n");
        desc.defines = &(wn_glsl_define){"DECLARATION", declarations[i]};
        desc.define_count = 1;
        desc.debug = true; /* Or the unused declaration would go. */
        wn_glsl_shader *shader = NULL;
        wn_program *program = NULL;
        assert_ok(wn_glsl_compile(&desc, &shader));
        const wn_program_desc unfit = {.shader = wn_glsl_spirv(shader)};
        assert_invalid(f, wn_program_create(f->context, &unfit, &program), "no descriptors but");
        wn_glsl_destroy(shader);
    }
}

static void running_out_of_memory_is_not_blamed_on_the_text(void **state)
{
    fixture *f = *state;
    wn_glsl_desc desc =
        source(f, "a.comp", "#version 460\n#include \"included/answer.glsl\"\nvoid main() {}\n");
    desc.include_folder = SHADER_FOLDER;
    const unsigned live = f->memory.cpu.live;
    wn_glsl_shader *shader = NULL;
    for (unsigned nth = 1; !shader; nth++) {
        assert_int_equal(f->memory.cpu.live, live);
        f->memory.cpu.refused_request = f->memory.cpu.requests + nth;
        const wn_result result = wn_glsl_compile(&desc, &shader);
        if (!shader) {
            assert_logged(&f->log, result, WN_ERROR_OUT_OF_MEMORY, "out of memory");
        }
    }
    wn_glsl_destroy(shader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(built_in_headers_and_defines_reach_the_shader),
        fixture_test(includes_come_from_beside_the_file_then_the_includer_then_the_folder),
        fixture_test(faults_are_reported_by_file_and_line),
        fixture_test(a_warning_is_no_failure_and_the_name_gives_the_stage),
        fixture_test(a_program_takes_no_descriptor_but_a_texture_in_a_slot),
        fixture_test(running_out_of_memory_is_not_blamed_on_the_text),
    };
    return run_fixture_tests(tests);
}
