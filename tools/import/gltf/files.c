/* Where the bytes come from: the .gltf or .glb itself, data URIs and files beside it. */
#include "import/gltf/reader.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

/* Returns the JSON chunk, and keeps the binary one. */
static byte_span split_glb(gltf *g, byte_span file)
{
    byte_span json = {0};
    if (file.size < GLB_HEADER_SIZE || little_endian(file.data + 8, 4) > file.size) {
        gltf_fail(g, gltf_root(g), "the GLB is truncated");
        return json;
    }
    if (little_endian(file.data + 4, 4) != 2) {
        gltf_fail(g, gltf_root(g), "GLB version %u is not supported, only version 2",
                  little_endian(file.data + 4, 4));
        return json;
    }
    size_t end = little_endian(file.data + 8, 4);
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= end;) {
        const uint8_t *type = file.data + at + 4;
        byte_span chunk = {file.data + at + CHUNK_HEADER_SIZE, little_endian(file.data + at, 4)};
        if (chunk.size > end - at - CHUNK_HEADER_SIZE) {
            gltf_fail(g, gltf_root(g), "a GLB chunk runs past the end of the file");
            break;
        }
        if (!json.data && memcmp(type, "JSON", 4) == 0) {
            json = chunk;
        } else if (!g->binary_chunk.data && memcmp(type, "BIN", 4) == 0) {
            g->binary_chunk = chunk;
        }
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!json.data) {
        gltf_fail(g, gltf_root(g), "the GLB has no JSON chunk");
    }
    return json;
}

static void parse_json(gltf *g, byte_span text)
{
    text = without_bom(text);
    while (text.size > 0 && text.data[text.size - 1] == 0) {
        text.size--; /* Some exporters pad the chunk with zeros instead of spaces. */
    }
    /* To glTF, 3 and 3.0 are the same number. */
    json_error_t error;
    g->root = json_loadb((const char *)text.data, text.size,
                         JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!g->root) {
        gltf_fail(g, gltf_root(g), "invalid JSON on line %d: %s", error.line, error.text);
    }
}

bool gltf_open(gltf *g, byte_span file)
{
    byte_span json = starts_with(file, "glTF") ? split_glb(g, file) : file;
    if (gltf_ok(g)) {
        parse_json(g, json);
    }
    g->buffers = builder_allocate(&g->out, gltf_count(g, "buffers"), sizeof *g->buffers);
    g->decoded_views =
        builder_allocate(&g->out, gltf_count(g, "bufferViews"), sizeof *g->decoded_views);
    return gltf_ok(g);
}

void gltf_close(gltf *g)
{
    for (uint32_t i = 0; g->buffers && i < gltf_count(g, "buffers"); i++) {
        free(g->buffers[i].owned);
    }
    for (size_t i = 0; i < g->scratch.count; i++) {
        free(g->scratch.blocks[i]);
    }
    free(g->scratch.blocks);
    free(g->decoded_views);
    free(g->buffers);
    json_decref(g->root);
}

static size_t percent_decode(const char *text, char *out)
{
    size_t length = 0;
    for (; *text; text++) {
        char c = *text;
        if (c == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            c = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
            text += 2;
        }
        out[length++] = c;
    }
    return length;
}

/* In place, since the bytes are shorter than their text. */
static bool base64_decode(uint8_t *text, size_t *size)
{
    enum { NO_DIGIT = 64 };
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256];
    memset(values, NO_DIGIT, sizeof values);
    for (size_t d = 0; digits[d]; d++) {
        values[(uint8_t)digits[d]] = (uint8_t)d;
    }
    const size_t length = *size;
    size_t written = 0;
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    for (size_t i = 0; i < length && text[i] != '='; i++) {
        if (values[text[i]] == NO_DIGIT) {
            return false;
        }
        bits = bits << 6 | values[text[i]];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text[written++] = (uint8_t)(bits >> bit_count);
        }
    }
    *size = written;
    return true;
}

static void load_data_uri(gltf *g, gltf_item item, const char *uri, gltf_buffer *buffer)
{
    static const char marker[] = ";base64,";
    const char *payload = strstr(uri, marker);
    if (!payload) {
        gltf_fail(g, item, "its data URI is not base64");
        return;
    }
    payload += strlen(marker);
    buffer->owned = builder_allocate(&g->out, strlen(payload), 1);
    if (buffer->owned) {
        buffer->bytes.size = percent_decode(payload, (char *)buffer->owned);
        if (!base64_decode(buffer->owned, &buffer->bytes.size)) {
            gltf_fail(g, item, "its data URI is not valid base64");
        }
    }
}

static void load_file_uri(gltf *g, gltf_item item, const char *uri, uint64_t size,
                          gltf_buffer *buffer)
{
    const char *slash = strrchr(g->path, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - g->path) : 0;
    char *path = builder_allocate(&g->out, folder_length + strlen(uri) + 1, 1);
    if (!path) {
        return;
    }
    char *name = path + folder_length;
    memcpy(path, g->path, folder_length);
    const size_t name_length = percent_decode(uri, name);

    bool has_scheme = uri[strcspn(uri, ":/")] == ':';
    if (has_scheme || name[0] == '/' || strlen(name) != name_length) {
        gltf_fail(g, item, "uri must be a relative file name or a data URI, not \"%.200s\"", uri);
    } else {
        const char *problem = source_read(&g->out, path, size, &buffer->owned, &buffer->bytes.size);
        if (problem) {
            gltf_fail(g, item, "cannot read \"%.200s\": %s", name, problem);
        }
    }
    free(path);
}

static void load_buffer(gltf *g, gltf_item item, gltf_buffer *buffer)
{
    gltf_require(g, item, "byteLength");
    uint64_t size = gltf_unsigned(g, item, "byteLength", 0);
    const char *uri = gltf_string(g, item, "uri");
    if (strncasecmp(uri, "data:", strlen("data:")) == 0) {
        load_data_uri(g, item, uri, buffer);
    } else if (*uri) {
        load_file_uri(g, item, uri, size, buffer);
    } else if (item.index == 0 && g->binary_chunk.data) {
        buffer->bytes = g->binary_chunk;
    } else {
        gltf_fail(g, item, "has no uri, and is not a GLB's binary chunk");
    }
    if (buffer->owned) {
        buffer->bytes.data = buffer->owned;
    }
    if (buffer->bytes.size < size) {
        gltf_fail(g, item, "holds %zu bytes, but its byteLength is %" PRIu64, buffer->bytes.size,
                  size);
    }
    buffer->bytes.size = (size_t)size;
}

/* Loaded on first use: a buffer that holds only images or animation may be missing. */
static byte_span buffer_bytes(gltf *g, gltf_item buffer)
{
    if (gltf_ok(g) && !g->buffers[buffer.index].bytes.data) {
        load_buffer(g, buffer, &g->buffers[buffer.index]);
    }
    return gltf_ok(g) ? g->buffers[buffer.index].bytes : (byte_span){0};
}

byte_span gltf_buffer_range(gltf *g, gltf_item item)
{
    gltf_require(g, item, "buffer");
    gltf_require(g, item, "byteLength");
    uint64_t offset = gltf_unsigned(g, item, "byteOffset", 0);
    uint64_t size = gltf_unsigned(g, item, "byteLength", 0);
    byte_span buffer = buffer_bytes(g, gltf_follow(g, item, "buffer", "buffers"));
    if (offset + size > buffer.size) {
        gltf_fail(g, item, "ends at byte %" PRIu64 " of a buffer of %zu", offset + size,
                  buffer.size);
    }
    return gltf_ok(g) ? (byte_span){buffer.data + offset, (size_t)size} : (byte_span){0};
}

void *gltf_scratch(gltf *g, uint64_t size)
{
    builder_claim(&g->out, size);
    g->scratch.blocks = builder_reserve(&g->out, g->scratch.blocks, &g->scratch.capacity,
                                        g->scratch.count + 1, sizeof(void *));
    void *block = builder_allocate(&g->out, (size_t)size, 1);
    if (block) {
        g->scratch.blocks[g->scratch.count++] = block;
    }
    return block;
}
