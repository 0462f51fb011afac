/* The bytes of the files that a model is read from. */
#ifndef WINNOW_TOOLS_SOURCE_H
#define WINNOW_TOOLS_SOURCE_H

#include "import/builder.h"

#include <string.h>

typedef struct byte_span {
    const uint8_t *data;
    size_t size;
} byte_span;

/* Reads up to `most` bytes, and a NUL after them, and lists the file in the model. Returns NULL, or
 * the reason that it could not. `*data` is the caller's to free either way. */
const char *source_read(builder *b, const char *path, uint64_t most, uint8_t **data, size_t *size);

/* Whatever its case. `extension` includes the dot. */
bool has_extension(const char *path, const char *extension);

static inline bool starts_with(byte_span bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static inline byte_span without_bom(byte_span text)
{
    return starts_with(text, "\xEF\xBB\xBF") ? (byte_span){text.data + 3, text.size - 3} : text;
}

/* Of 1, 2 or 4 bytes. Spelled out, since compilers make one load of that and not of a loop. */
static inline uint32_t little_endian(const uint8_t *bytes, uint32_t size)
{
    if (size == 4) {
        return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
               (uint32_t)bytes[3] << 24;
    }
    return size == 2 ? bytes[0] | (uint32_t)bytes[1] << 8 : bytes[0];
}

#endif
