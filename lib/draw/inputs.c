#include "draw/inputs.h"

#include "gpu/shader.h"
#include "gpu/spirv.h"

/* From the SPIR-V specification, sections 2.17 and 3. */
enum {
    LARGEST_ID_BOUND = 1 << 22,

    CAPABILITY_SHADER = 1,
    CAPABILITY_DRAW_PARAMETERS = 4427,
    CLASS_INPUT = 1,
    DECORATION_LOCATION = 30,
    BUILT_IN_BASE_VERTEX = 4424,
    BUILT_IN_BASE_INSTANCE = 4425,
    BUILT_IN_DRAW_INDEX = 4426,
};

/* What matters here of one id. */
typedef struct fact {
    VkFormat format; /* Of a type. Undefined for one that no attribute can feed. */
    uint32_t count;  /* The locations that a type takes, or the value of a constant. */
    uint32_t location;
    bool has_location;
} fact;

typedef struct reader {
    const wn_host *host;
    fact *facts; /* With a spare at the end, for ids out of bounds. */
    uint32_t id_bound;
    wn_inputs *inputs;
    size_t capability_at, draw_id_at; /* Of those two instructions. */
    bool reads_bases;
} reader;

static fact *about(const reader *r, uint32_t id)
{
    return &r->facts[WN_MIN(id, r->id_bound)];
}

static fact number(uint32_t width, VkFormat format)
{
    return (fact){.format = width <= 32 ? format : VK_FORMAT_UNDEFINED, .count = 1};
}

static fact repeated(const fact *type, uint32_t times)
{
    return (fact){.format = type->format, .count = type->count * times};
}

static wn_result add_input(const reader *r, const fact *type, uint32_t location)
{
    WN_REQUIRE(r->host, type->format && wn_fits(location, type->count, WN_MAX_VERTEX_ATTRIBUTES),
               "desc->vertex's input at location %u must hold numbers of at most 32 bits, at "
               "locations below WN_MAX_VERTEX_ATTRIBUTES",
               location);
    for (uint32_t i = 0; i < type->count; i++) {
        r->inputs->formats[location + i] = type->format;
    }
    r->inputs->any = true;
    return WN_OK;
}

static void note_decoration(reader *r, const uint32_t *word, size_t at)
{
    if (word[2] == DECORATION_LOCATION) {
        *about(r, word[1]) = (fact){.location = word[3], .has_location = true};
    } else if (word[2] == DECORATION_BUILT_IN && word[3] == BUILT_IN_DRAW_INDEX) {
        r->draw_id_at = at;
    } else if (word[2] == DECORATION_BUILT_IN) {
        r->reads_bases |= word[3] == BUILT_IN_BASE_VERTEX || word[3] == BUILT_IN_BASE_INSTANCE;
    }
}

/* Decorations precede types, and types their uses, so one reading is enough. */
static wn_result note(reader *r, const wn_instruction *it)
{
    const uint32_t *word = it->word;
    switch (it->opcode) {
    case OP_CAPABILITY:
        r->capability_at = word[1] == CAPABILITY_DRAW_PARAMETERS ? it->at : r->capability_at;
        break;
    case OP_DECORATE:
        note_decoration(r, word, it->at);
        break;
    case OP_TYPE_INT:
        *about(r, word[1]) =
            number(word[2], word[3] ? VK_FORMAT_R32G32B32A32_SINT : VK_FORMAT_R32G32B32A32_UINT);
        break;
    case OP_TYPE_FLOAT:
        *about(r, word[1]) = number(word[2], VK_FORMAT_R32G32B32A32_SFLOAT);
        break;
    case OP_TYPE_VECTOR:
        *about(r, word[1]) = *about(r, word[2]);
        break;
    case OP_TYPE_MATRIX:
        *about(r, word[1]) = repeated(about(r, word[2]), word[3]);
        break;
    case OP_TYPE_ARRAY:
        *about(r, word[1]) = repeated(about(r, word[2]), about(r, word[3])->count);
        break;
    case OP_TYPE_POINTER:
        *about(r, word[1]) = *about(r, word[3]);
        break;
    case OP_CONSTANT:
    case OP_SPEC_CONSTANT:
        about(r, word[2])->count = word[3];
        break;
    case OP_VARIABLE:
        if (word[3] == CLASS_INPUT && about(r, word[2])->has_location) {
            return add_input(r, about(r, word[1]), about(r, word[2])->location);
        }
        break;
    default:
        break;
    }
    return WN_OK;
}

static wn_result read_module(reader *r, wn_spirv spirv)
{
    r->id_bound = WN_MIN(spirv.words[SPIRV_ID_BOUND_WORD], LARGEST_ID_BOUND);
    r->facts = wn_allocate(r->host, r->id_bound + 1, sizeof *r->facts);
    wn_result result = r->facts ? WN_OK : WN_ERROR_OUT_OF_MEMORY;
    for (wn_instruction it = {0}; result == WN_OK && wn_spirv_next(spirv, &it);) {
        result = note(r, &it);
    }
    wn_free(r->host, r->facts);
    return result;
}

static wn_result create_without_draw_id(const wn_context *context, const reader *r, wn_spirv spirv,
                                        VkShaderModule *out)
{
    uint32_t location = WN_MAX_VERTEX_ATTRIBUTES - 1;
    while (location > 0 && r->inputs->formats[location]) {
        location--;
    }
    WN_CHECK(r->host, !r->reads_bases && !r->inputs->formats[location], WN_ERROR_UNSUPPORTED,
             "without WN_FEATURE_DRAW_PARAMETERS, desc->vertex must leave an input location free "
             "and read neither gl_BaseVertex nor gl_BaseInstance");
    uint32_t *words = wn_allocate(r->host, 1, spirv.size);
    if (!words) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    memcpy(words, spirv.words, spirv.size);
    words[r->capability_at + 1] = CAPABILITY_SHADER;
    if (r->draw_id_at) {
        words[r->draw_id_at + 2] = DECORATION_LOCATION;
        words[r->draw_id_at + 3] = location;
        r->inputs->stand_in = 1U << location;
        r->inputs->formats[location] = VK_FORMAT_R32G32B32A32_SINT;
        r->inputs->any = true;
    }
    const wn_result result = wn_shader_module_create(context, (wn_spirv){words, spirv.size}, out);
    wn_free(r->host, words);
    return result;
}

wn_result wn_vertex_module_create(const wn_context *context, wn_spirv spirv, wn_inputs *inputs,
                                  VkShaderModule *out)
{
    *inputs = (wn_inputs){0};
    reader r = {.host = &context->host, .inputs = inputs};
    WN_TRY(read_module(&r, spirv));
    if (r.capability_at && !(context->features & WN_FEATURE_DRAW_PARAMETERS)) {
        return create_without_draw_id(context, &r, spirv, out);
    }
    return wn_shader_module_create(context, spirv, out);
}
