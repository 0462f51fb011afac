/* assimp allocates whatever a PLY claims, and makes up what the file lacks. So the body is walked
 * first, at a cost bounded by its size. */
#include "import/assimp/reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_PROPERTIES = 256 };

#define SPACE " \t\r\n"

typedef struct property {
    uint32_t length_size; /* Zero unless it is a list. */
    uint32_t value_size;
} property;

typedef struct element {
    char name[32];
    uint64_t count;
    property properties[MAX_PROPERTIES];
    uint32_t property_count;
} element;

typedef struct body {
    const char *at, *end;
    bool ascii, big_endian;
} body;

/* Zero for what is not a type. */
static uint32_t size_of(const char *type)
{
    static const struct {
        const char *name;
        uint32_t size;
    } types[] = {{"char", 1},  {"int8", 1},  {"short", 2},   {"int16", 2},  {"int", 4},
                 {"int32", 4}, {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    for (uint32_t i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(type + (type[0] == 'u'), types[i].name) == 0) {
            return types[i].size;
        }
    }
    return 0;
}

/* Returns where the value starts, or NULL at the end of the file. */
static const char *take(body *in, uint32_t size)
{
    const char *value = in->at + (in->ascii ? strspn(in->at, SPACE) : 0);
    size_t length = in->ascii ? strcspn(value, SPACE) : size;
    if (length == 0 || length > (size_t)(in->end - value)) {
        return NULL;
    }
    in->at = value + length;
    return value;
}

static uint64_t list_length(const body *in, const char *value, uint32_t size)
{
    if (in->ascii) {
        return strtoull(value, NULL, 10);
    }
    uint64_t length = 0;
    for (uint32_t i = 0; i < size; i++) {
        length = length << 8 | (uint8_t)value[in->big_endian ? i : size - 1 - i];
    }
    return length;
}

static bool skip_property(body *in, property p)
{
    const char *first = take(in, p.length_size ? p.length_size : p.value_size);
    uint64_t left = first && p.length_size ? list_length(in, first, p.length_size) : 0;
    while (left > 0 && take(in, p.value_size)) {
        left--;
    }
    return first && left == 0;
}

static void skip_element(builder *b, body *in, const element *e)
{
    bool whole = e->count <= (uint64_t)(in->end - in->at);
    for (uint64_t i = 0; whole && i < e->count * e->property_count; i++) {
        whole = skip_property(in, e->properties[i % e->property_count]);
    }
    if (!whole) {
        BUILDER_FAIL(b, "it is truncated: its header claims %" PRIu64 " of \"%s\"", e->count,
                     e->name);
    }
}

static void add_property(builder *b, element *e, bool is_list, const char *length_type,
                         const char *value_type)
{
    property p = {is_list ? size_of(length_type) : 0, size_of(value_type)};
    if (!p.value_size || (is_list && !p.length_size)) {
        BUILDER_FAIL(b, "a property of \"%s\" has an unknown type", e->name);
    } else if (e->property_count == MAX_PROPERTIES) {
        BUILDER_FAIL(b, "\"%s\" has more properties than the limit of %d", e->name, MAX_PROPERTIES);
    } else {
        e->properties[e->property_count++] = p;
    }
}

size_t ply_check(builder *b, byte_span file)
{
    const char *text = (const char *)file.data;
    const char *header_end = strstr(text, "\nend_header");
    const char *last_newline = header_end ? strchr(header_end + 1, '\n') : NULL;
    if (!last_newline) {
        BUILDER_FAIL(b, "not a PLY: it has no end_header line");
        return 0;
    }
    body in = {.at = last_newline + 1, .end = text + file.size};
    element current = {0};
    for (; text < header_end && !b->failed; text = strchr(text, '\n') + 1) {
        char line[128] = {0};
        size_t length = strcspn(text, "\n");
        memcpy(line, text, length < sizeof line ? length : sizeof line - 1);
        char words[4][32] = {0};
        (void)sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);

        if (strcmp(words[0], "format") == 0) {
            in.ascii = strcmp(words[1], "ascii") == 0;
            in.big_endian = strcmp(words[1], "binary_big_endian") == 0;
        } else if (strcmp(words[0], "element") == 0) {
            skip_element(b, &in, &current);
            current = (element){.count = strtoull(words[2], NULL, 10)};
            memcpy(current.name, words[1], sizeof current.name);
        } else if (strcmp(words[0], "property") == 0) {
            bool is_list = strcmp(words[1], "list") == 0;
            add_property(b, &current, is_list, words[2], words[is_list ? 3 : 1]);
        }
    }
    skip_element(b, &in, &current);
    return (size_t)(last_newline + 1 - (const char *)file.data);
}
