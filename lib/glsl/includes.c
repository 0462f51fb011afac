#include "glsl/includes.h"

#include <stdio.h>
#include <string.h>

/* Deeper than this, a file includes itself. */
enum { MAX_DEPTH = 64, READ_SIZE = 4096 };

static const struct {
    const char *path;
    const char *text;
} built_in[] = {
#include "built_in_headers.inc"
};

typedef struct included {
    shaderc_include_result result;
    char *file_text; /* If it was read from the folder. */
    char path[];     /* Behind the folder's name, if there is one. */
} included;

/* NULL for a file that cannot be read. */
static char *read_file(wn_includes *includes, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    char *text = NULL;
    size_t length = 0;
    size_t capacity = 0;
    bool whole = false;
    while (!whole && !ferror(file)) {
        if (WN_RESERVE(includes->host, text, capacity, length + READ_SIZE + 1) != WN_OK) {
            includes->out_of_memory = true;
            break;
        }
        length += fread(text + length, 1, READ_SIZE, file);
        text[length] = '\0';
        whole = feof(file);
    }
    (void)fclose(file);
    if (!whole) {
        wn_free(includes->host, text);
        return NULL;
    }
    return text;
}

static const char *built_in_text(const char *path)
{
    for (size_t i = 0; i < WN_COUNT_OF(built_in); i++) {
        if (strcmp(path, built_in[i].path) == 0) {
            return built_in[i].text;
        }
    }
    return NULL;
}

/* Looks for `name` after the first `beside_length` characters of `beside`. */
static included *find(wn_includes *includes, const char *beside, size_t beside_length,
                      const char *name)
{
    const wn_glsl_desc *desc = includes->desc;
    const char *folder = desc->include_folder && *desc->include_folder ? desc->include_folder : ".";
    const size_t path_offset = strlen(folder) + 1;
    const size_t size = path_offset + beside_length + strlen(name) + 1;
    included *file = wn_allocate(includes->host, 1, sizeof *file + size);
    if (!file) {
        includes->out_of_memory = true;
        return NULL;
    }
    (void)snprintf(file->path, size, "%s/%.*s%s", folder, (int)beside_length, beside, name);
    const char *path = file->path + path_offset;

    const char *text = built_in_text(path);
    if (!text && desc->includer.load) {
        text = desc->includer.load(desc->includer.user, path);
    }
    if (!text && desc->include_folder) {
        text = file->file_text = read_file(includes, file->path);
    }
    if (!text) {
        wn_free(includes->host, file);
        return NULL;
    }
    file->result = (shaderc_include_result){path, strlen(path), text, strlen(text), file};
    return file;
}

static shaderc_include_result *refuse(wn_includes *includes, const char *why)
{
    includes->refusal = (shaderc_include_result){"", 0, why, strlen(why), NULL};
    return &includes->refusal;
}

static shaderc_include_result *resolve(void *user, const char *name, int type, const char *asker,
                                       size_t depth)
{
    wn_includes *includes = user;
    if (depth > MAX_DEPTH) {
        return refuse(includes, "includes nest too deeply");
    }
    const char *slash = strrchr(asker, '/');
    included *file = NULL;
    if (slash && type == shaderc_include_type_relative && !built_in_text(name)) {
        file = find(includes, asker, (size_t)(slash + 1 - asker), name);
    }
    if (!file && !includes->out_of_memory) {
        file = find(includes, "", 0, name);
    }
    return file ? &file->result : refuse(includes, "no such file");
}

static void release(void *user, shaderc_include_result *result)
{
    const wn_includes *includes = user;
    included *file = result->user_data;
    if (file) {
        wn_free(includes->host, file->file_text);
        wn_free(includes->host, file);
    }
}

void wn_includes_attach(wn_includes *includes, shaderc_compile_options_t options)
{
    shaderc_compile_options_set_include_callbacks(options, resolve, release, includes);
}
