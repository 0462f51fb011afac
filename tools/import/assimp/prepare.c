#include "import/assimp/reader.h"

#include <inttypes.h>

enum { STL_HEADER_SIZE = 84, STL_TRIANGLE_SIZE = 50 };

/* A vertex's fourth value is a weight for curves, but assimp divides by it. Six are a colour. */
static void blank_weight(char *values)
{
    char *fourth = NULL;
    int count = 0;
    char *at = values + strspn(values, " \t");
    for (size_t length; (length = strcspn(at, " \t\r\n#\\")) > 0; at += strspn(at, " \t")) {
        fourth = ++count == 4 ? at : fourth;
        at += length;
    }
    if (count == 4 && *at != '\\') {
        memset(fourth, ' ', (size_t)(at - fourth));
    }
}

static void prepare_obj(char *text)
{
    for (char *line = text; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        bool one_letter = line[0] && (line[1] == ' ' || line[1] == '\t');
        if (one_letter && line[0] == 'v') {
            blank_weight(line + 1);
        } else if (one_letter && line[0] == 'o') {
            line[0] = 'g'; /* The same node, but assimp takes quadratic time over objects. */
        }
    }
}

/* assimp knows a binary STL by its size alone, and takes any other for text. */
static byte_span prepare_stl(builder *b, byte_span file)
{
    if (file.size < STL_HEADER_SIZE || !memchr(file.data, 0, file.size)) {
        return without_bom(file);
    }
    uint64_t triangles = little_endian(file.data + STL_HEADER_SIZE - 4, 4);
    uint64_t size = STL_HEADER_SIZE + triangles * STL_TRIANGLE_SIZE;
    if (size > file.size) {
        BUILDER_FAIL(b, "it is truncated: %" PRIu64 " triangles do not fit in %zu bytes", triangles,
                     file.size);
    }
    return (byte_span){file.data, (size_t)size};
}

/* A text PLY whose lines end in a carriage return alone. */
static void give_lines_newlines(char *text)
{
    if (strstr(text, "\rformat ascii") && !strchr(text, '\n')) {
        for (char *end = strchr(text, '\r'); end; end = strchr(end, '\r')) {
            *end = '\n';
        }
    }
}

/* If a binary body begins with the byte 10, assimp drops it as the end of a CRLF. So the header is
 * given a real CRLF, and the body moves up over the file's closing NUL. Returns the new size. */
static size_t prepare_ply(builder *b, uint8_t *file, size_t size)
{
    give_lines_newlines((char *)file);
    size_t body = ply_check(b, (byte_span){file, size});
    if (b->failed || file[body] != '\n' || file[body - 2] == '\r') {
        return size;
    }
    memmove(&file[body], &file[body - 1], size - body + 1);
    file[body - 1] = '\r';
    return size + 1;
}

/* assimp takes an orthographic camera's xmag or ymag for an angle, and leaves no sign of it. With
 * those tags renamed, the camera keeps a default that can be recognised. */
static void prepare_collada(char *text)
{
    for (char *tag = strchr(text, '<'); tag; tag = strchr(tag, '<')) {
        tag += tag[1] == '/' ? 2 : 1;
        if ((*tag == 'x' || *tag == 'y') && strncmp(tag + 1, "mag", 3) == 0) {
            *tag = '_';
        }
    }
}

byte_span assimp_prepare(builder *b, const char *path, uint8_t *file, size_t size)
{
    if (has_extension(path, ".stl")) {
        return prepare_stl(b, (byte_span){file, size});
    }
    byte_span bytes = without_bom((byte_span){file, size});
    if (has_extension(path, ".obj")) {
        prepare_obj((char *)file + (size - bytes.size));
    } else if (has_extension(path, ".dae")) {
        prepare_collada((char *)file);
    } else if (has_extension(path, ".ply")) {
        bytes.size = prepare_ply(b, file + (size - bytes.size), bytes.size);
    }
    return bytes;
}
