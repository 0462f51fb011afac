#include "glsl/includes.h"

#include <stdio.h>
#include <string.h>

struct wn_glsl_shader {
    wn_host host;
    size_t size;
    uint32_t words[];
};

static wn_result kind_of(const wn_host *host, const wn_glsl_desc *desc, shaderc_shader_kind *out)
{
    static const struct {
        VkShaderStageFlagBits stage;
        const char *ending;
        shaderc_shader_kind kind;
    } stages[] = {{VK_SHADER_STAGE_VERTEX_BIT, ".vert", shaderc_vertex_shader},
                  {VK_SHADER_STAGE_FRAGMENT_BIT, ".frag", shaderc_fragment_shader},
                  {VK_SHADER_STAGE_COMPUTE_BIT, ".comp", shaderc_compute_shader}};
    const char *ending = desc->name ? strrchr(desc->name, '.') : NULL;
    for (size_t i = 0; i < WN_COUNT_OF(stages); i++) {
        if (desc->stage ? desc->stage == stages[i].stage
                        : ending && strcmp(ending, stages[i].ending) == 0) {
            *out = stages[i].kind;
            return WN_OK;
        }
    }
    return WN_FAIL(host, WN_ERROR_INVALID_ARGUMENT,
                   "desc->stage must be vertex, fragment or compute, or be 0 with a desc->name "
                   "that ends in .vert, .frag or .comp");
}

static void configure(shaderc_compile_options_t options, const wn_glsl_desc *desc)
{
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                           shaderc_env_version_vulkan_1_2);
    if (desc->debug) {
        shaderc_compile_options_set_generate_debug_info(options);
    } else {
        shaderc_compile_options_set_optimization_level(options,
                                                       shaderc_optimization_level_performance);
    }
    for (uint32_t i = 0; i < desc->define_count; i++) {
        const char *name = desc->defines[i].name;
        const char *value = desc->defines[i].value ? desc->defines[i].value : "";
        shaderc_compile_options_add_macro_definition(options, name, strlen(name), value,
                                                     strlen(value));
    }
}

/* A message for each line. shaderc's closing tally is the only one without a colon. */
static void log_lines(const wn_logger *logger, const char *lines)
{
    while (logger->write && *lines) {
        const size_t length = strcspn(lines, "\n");
        char line[1024];
        (void)snprintf(line, sizeof line, "%.*s", (int)WN_MIN(length, sizeof line - 1), lines);
        if (strchr(line, ':')) {
            logger->write(logger->user, strstr(line, ": warning: ") ? WN_LOG_WARNING : WN_LOG_ERROR,
                          line);
        }
        lines += length + (lines[length] == '\n');
    }
}

static wn_result take(const wn_host *host, shaderc_compilation_result_t compiled,
                      wn_glsl_shader **out)
{
    log_lines(&host->logger, shaderc_result_get_error_message(compiled));
    if (shaderc_result_get_compilation_status(compiled) != shaderc_compilation_status_success) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const size_t size = shaderc_result_get_length(compiled);
    wn_glsl_shader *shader = wn_allocate(host, 1, sizeof *shader + size);
    if (!shader) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    shader->host = *host;
    shader->size = size;
    memcpy(shader->words, shaderc_result_get_bytes(compiled), size);
    *out = shader;
    return WN_OK;
}

static wn_result compile(const wn_host *host, const wn_glsl_desc *desc, shaderc_shader_kind kind,
                         wn_glsl_shader **out)
{
    wn_includes includes = {.host = host, .desc = desc};
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compilation_result_t compiled = NULL;
    if (compiler && options) {
        configure(options, desc);
        wn_includes_attach(&includes, options);
        compiled = shaderc_compile_into_spv(compiler, desc->text, strlen(desc->text), kind,
                                            desc->name ? desc->name : "shader", "main", options);
    }
    wn_result result = WN_ERROR_OUT_OF_MEMORY;
    if (!compiled) {
        wn_log_error(host, "shaderc ran out of memory");
    } else if (!includes.out_of_memory) {
        result = take(host, compiled, out);
    }
    shaderc_result_release(compiled);
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return result;
}

wn_result wn_glsl_compile(const wn_glsl_desc *desc, wn_glsl_shader **out)
{
    if (!desc) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host host = wn_host_with(desc->logger, desc->allocator);
    WN_REQUIRE(&host, desc->text && out, "desc->text and out must not be null");
    WN_REQUIRE(&host, desc->defines || desc->define_count == 0, "desc->defines must not be null");
    for (uint32_t i = 0; i < desc->define_count; i++) {
        WN_REQUIRE(&host, desc->defines[i].name, "desc->defines[%u].name must not be null", i);
    }
    shaderc_shader_kind kind;
    WN_TRY(kind_of(&host, desc, &kind));
    return compile(&host, desc, kind, out);
}

void wn_glsl_destroy(wn_glsl_shader *shader)
{
    if (shader) {
        const wn_host host = shader->host;
        wn_free(&host, shader);
    }
}

wn_spirv wn_glsl_spirv(const wn_glsl_shader *shader)
{
    return shader ? (wn_spirv){shader->words, shader->size} : (wn_spirv){0};
}
