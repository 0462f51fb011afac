/* Walking a SPIR-V module. The numbers are from its specification, sections 2.3 and 3. */
#ifndef WINNOW_GPU_SPIRV_H
#define WINNOW_GPU_SPIRV_H

#include "gpu/host.h"

#include <winnow/compute.h>

#include <string.h>

enum { SPIRV_MAGIC = 0x07230203, SPIRV_ID_BOUND_WORD = 3, SPIRV_HEADER_WORDS = 5 };

enum {
    OP_ENTRY_POINT = 15,
    OP_CAPABILITY = 17,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_MATRIX = 24,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLED_IMAGE = 27,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT = 50,
    OP_VARIABLE = 59,
    OP_DECORATE = 71,
};

enum { DECORATION_BUILT_IN = 11 };

typedef struct wn_instruction {
    size_t at, length; /* In words. */
    uint32_t opcode;
    uint32_t word[8]; /* Its first ones, and zeros past its end. */
} wn_instruction;

/* Steps to the next one, or from a zeroed one to the first. Where there is none, `at` is left at
 * the module's end, or at the word where it breaks off. */
static inline bool wn_spirv_next(wn_spirv spirv, wn_instruction *it)
{
    const size_t count = spirv.size / sizeof *spirv.words;
    const size_t at = it->at ? it->at + it->length : SPIRV_HEADER_WORDS;
    *it = (wn_instruction){.at = at, .length = at < count ? spirv.words[at] >> 16 : 0};
    if (it->length == 0 || it->length > count - at) {
        return false;
    }
    memcpy(it->word, &spirv.words[at], WN_MIN(it->length * sizeof *it->word, sizeof it->word));
    it->opcode = it->word[0] & 0xFFFFU;
    return true;
}

#endif
