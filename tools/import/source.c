#include "import/source.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

static void list_file(builder *b, const char *path)
{
    model *m = b->model;
    if (m->file_count > 0 && strcmp(m->files[m->file_count - 1], path) == 0) {
        return; /* assimp opens a file once to see that it exists, and again to read it. */
    }
    m->files =
        builder_reserve(b, m->files, &b->capacity.files, m->file_count + 1, sizeof *m->files);
    char *copy = builder_allocate(b, strlen(path) + 1, 1);
    if (copy) {
        m->files[m->file_count++] = memcpy(copy, path, strlen(path) + 1);
    }
}

const char *source_read(builder *b, const char *path, uint64_t most, uint8_t **data, size_t *size)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return "not a regular file"; /* A pipe or a device may never end. */
    }
    if (status.st_size == 0) {
        return "the file is empty";
    }
    FILE *file = fopen(path, "rb");
    if (!file) {
        return strerror(errno);
    }
    *size = (size_t)((uint64_t)status.st_size < most ? (uint64_t)status.st_size : most);
    *data = calloc(*size + 1, 1);
    bool complete = *data && fread(*data, 1, *size, file) == *size;
    (void)fclose(file);
    if (!complete) {
        return *data ? "it could not be read to its end" : "out of memory";
    }
    if (starts_with((byte_span){*data, *size}, "version https://git-lfs")) {
        return "it is a Git LFS pointer; fetch the real file with 'git lfs pull'";
    }
    b->bytes_read += *size;
    list_file(b, path);
    return NULL;
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
