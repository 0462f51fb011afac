#include "device/shared_memory.h"

#include "gpu/spirv.h"
#include "support/check.h"

#include <stdlib.h>

/* From the SPIR-V specification, section 3. */
enum {
    OP_EXECUTION_MODE = 16,
    OP_TYPE_BOOL = 20,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_FORWARD_POINTER = 39,
    OP_CONSTANT_COMPOSITE = 44,
    OP_SPEC_CONSTANT_COMPOSITE = 51,
    OP_SPEC_CONSTANT_OP = 52,
    OP_COMPOSITE_EXTRACT = 81,
    OP_ADD = 128,
    OP_SUBTRACT = 130,
    OP_MULTIPLY = 132,
    OP_DIVIDE = 134,
    OP_SELECT = 169,
    OP_GREATER = 172,
    OP_LESS = 176,
    MODE_LOCAL_SIZE = 17,
    DECORATION_SPEC_ID = 1,
    BUILT_IN_WORKGROUP_SIZE = 25,
    CAPABILITY_SUBGROUPS = 61,
    CLASS_WORKGROUP = 4,
    CLASS_ADDRESS = 5349,
};

/* What an id stands for: a constant or a type. */
typedef struct meaning {
    uint32_t value[3];
    bool known, given, is_workgroup_size;
    uint32_t size, alignment;
    uint32_t pointee;
} meaning;

static meaning number(uint32_t value)
{
    return (meaning){{value}, .known = true};
}

static meaning type(uint32_t size, uint32_t alignment)
{
    return (meaning){.size = size, .alignment = alignment};
}

/* Unknown for an operation that no array's length has needed yet. */
static meaning evaluate(const meaning *ids, const uint32_t *word)
{
    const meaning a = ids[word[4]];
    if (word[3] == OP_COMPOSITE_EXTRACT) {
        return a.known ? number(a.value[word[5]]) : (meaning){0};
    }
    const meaning b = ids[word[5]];
    const uint32_t x = a.value[0];
    const uint32_t y = b.value[0];
    switch (a.known && b.known ? word[3] : 0) {
    case OP_ADD:
        return number(x + y);
    case OP_SUBTRACT:
        return number(x - y);
    case OP_MULTIPLY:
        return number(x * y);
    case OP_DIVIDE:
        return number(x / y);
    case OP_GREATER:
        return number(x > y);
    case OP_LESS:
        return number(x < y);
    case OP_SELECT:
        return x ? b : ids[word[6]];
    default:
        return (meaning){0};
    }
}

static meaning array_of(meaning element, uint32_t length)
{
    return element.size
               ? type(wn_round_up(element.size, element.alignment) * length, element.alignment)
               : (meaning){0};
}

static meaning struct_of(const meaning *ids, const uint32_t *members, size_t count)
{
    meaning whole = type(0, 4);
    for (size_t i = 0; i < count; i++) {
        const meaning member = ids[members[i]];
        if (member.size == 0) {
            return (meaning){0};
        }
        whole.size = wn_round_up(whole.size, member.alignment) + member.size;
        whole.alignment = WN_MAX(whole.alignment, member.alignment);
    }
    return array_of(whole, 1);
}

static void note_type(meaning *ids, const wn_instruction *it, const uint32_t *word)
{
    switch (it->opcode) {
    case OP_TYPE_BOOL:
        ids[word[1]] = type(4, 4);
        break;
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT:
        ids[word[1]] = type(word[2] / 8, word[2] / 8);
        break;
    case OP_TYPE_VECTOR:
        ids[word[1]] =
            type(ids[word[2]].size * word[3], ids[word[2]].size * wn_round_up(word[3], 2));
        break;
    case OP_TYPE_MATRIX:
        ids[word[1]] = array_of(ids[word[2]], word[3]);
        break;
    case OP_TYPE_ARRAY:
        ids[word[1]] = array_of(ids[word[2]], ids[word[3]].value[0]);
        break;
    case OP_TYPE_STRUCT:
        ids[word[1]] = struct_of(ids, word + 2, it->length - 2);
        break;
    case OP_TYPE_FORWARD_POINTER:
        ids[word[1]] = type(8, 8);
        break;
    case OP_TYPE_POINTER:
        ids[word[1]] = word[2] == CLASS_ADDRESS ? type(8, 8) : (meaning){.pointee = word[3]};
        break;
    default:
        break;
    }
}

static void note_constant(meaning *ids, const wn_instruction *it, shader_facts *facts)
{
    const uint32_t *word = it->word;
    if (it->opcode == OP_CONSTANT || (it->opcode == OP_SPEC_CONSTANT && !ids[word[2]].given)) {
        ids[word[2]] = number(word[3]);
    } else if (it->opcode == OP_SPEC_CONSTANT_OP) {
        ids[word[2]] = evaluate(ids, word);
    } else if (it->opcode == OP_CONSTANT_COMPOSITE || it->opcode == OP_SPEC_CONSTANT_COMPOSITE) {
        meaning *whole = &ids[word[2]];
        whole->known = true;
        for (int i = 0; i < 3; i++) {
            whole->value[i] = ids[word[3 + i]].value[0];
        }
        if (whole->is_workgroup_size) {
            memcpy(facts->workgroup, whole->value, sizeof facts->workgroup);
        }
    }
}

shader_facts measure_shader(wn_spirv spirv, const uint32_t *constants, uint32_t constant_count)
{
    meaning *ids = must_allocate(spirv.words[SPIRV_ID_BOUND_WORD], sizeof *ids);
    shader_facts facts = {0};
    for (wn_instruction it = {0}; wn_spirv_next(spirv, &it);) {
        const uint32_t *word = it.word;
        note_type(ids, &it, spirv.words + it.at);
        note_constant(ids, &it, &facts);
        if (it.opcode == OP_CAPABILITY) {
            facts.uses_subgroups |= word[1] == CAPABILITY_SUBGROUPS;
        } else if (it.opcode == OP_EXECUTION_MODE && word[2] == MODE_LOCAL_SIZE) {
            memcpy(facts.workgroup, word + 3, sizeof facts.workgroup);
        } else if (it.opcode == OP_DECORATE && word[2] == DECORATION_BUILT_IN) {
            ids[word[1]].is_workgroup_size = word[3] == BUILT_IN_WORKGROUP_SIZE;
        } else if (it.opcode == OP_DECORATE && word[2] == DECORATION_SPEC_ID &&
                   word[3] < constant_count) {
            ids[word[1]] = (meaning){{constants[word[3]]}, .known = true, .given = true};
        } else if (it.opcode == OP_VARIABLE && word[3] == CLASS_WORKGROUP) {
            const meaning variable = ids[ids[word[1]].pointee];
            assert_true(variable.size > 0);
            facts.shared_bytes += variable.size + variable.alignment - 4;
        }
    }
    free(ids);
    return facts;
}
