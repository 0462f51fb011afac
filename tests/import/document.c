#include "document.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static json_t *parse(const char *text)
{
    char *quoted = strdup(text);
    for (char *quote = strchr(quoted, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    json_t *value = json_loads(quoted, JSON_DECODE_ANY, NULL);
    free(quoted);
    assert_non_null(value);
    return value;
}

void document_reset(document *d)
{
    json_decref(d->json);
    *d = (document){
        .json =
            parse("{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}],"
                  " 'nodes': [{'mesh': 0}],"
                  " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],"
                  " 'accessors': ["
                  "   {'bufferView': 0, 'count': 4, 'componentType': 5126, 'type': 'VEC3'},"
                  "   {'bufferView': 1, 'count': 6, 'componentType': 5123, 'type': 'SCALAR'}],"
                  " 'bufferViews': [], 'buffers': [{'uri': 'data.bin'}]}")};
    const float positions[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    add_view(d, positions, sizeof positions);
    add_view(d, indices, sizeof indices);
}

void set(document *d, const char *path, const char *value)
{
    char *keys = strdup(path);
    char *key = keys;
    json_t *parent = d->json;
    for (char *slash = strchr(key, '/'); slash; key = slash + 1, slash = strchr(key, '/')) {
        *slash = 0;
        parent = json_is_array(parent) ? json_array_get(parent, strtoul(key, NULL, 10))
                                       : json_object_get(parent, key);
    }
    size_t index = strtoul(key, NULL, 10);
    if (!json_is_array(parent)) {
        assert_false(value ? json_object_set_new(parent, key, parse(value))
                           : json_object_del(parent, key));
    } else if (index == json_array_size(parent)) {
        assert_false(json_array_append_new(parent, parse(value)));
    } else {
        assert_false(json_array_set_new(parent, index, parse(value)));
    }
    free(keys);
}

void add_view(document *d, const void *bytes, size_t size)
{
    assert_true(d->byte_count + size <= sizeof d->bytes);
    memcpy(d->bytes + d->byte_count, bytes, size);
    json_array_append_new(json_object_get(d->json, "bufferViews"),
                          json_pack("{si si si}", "buffer", 0, "byteOffset", (int)d->byte_count,
                                    "byteLength", (int)size));
    d->byte_count += (size + 3) / 4 * 4;
    json_object_set_new(json_array_get(json_object_get(d->json, "buffers"), 0), "byteLength",
                        json_integer((json_int_t)d->byte_count));
}

void write_file(const char *name, const void *bytes, size_t size)
{
    FILE *file = fopen(name, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_false(fclose(file));
}

const char *save_gltf(const document *d)
{
    write_file("data.bin", d->bytes, d->byte_count);
    assert_false(json_dump_file(d->json, "model.gltf", 0));
    return "model.gltf";
}

const char *save_glb(const document *d)
{
    json_t *json = json_deep_copy(d->json);
    json_object_del(json_array_get(json_object_get(json, "buffers"), 0), "uri");
    struct {
        char magic[4];
        uint32_t version, size;
        uint32_t json_size;
        char json_type[4], json[1024];
        uint32_t binary_size;
        char binary_type[4], binary[sizeof d->bytes];
    } glb = {"glTF", 2, sizeof glb, sizeof glb.json, "JSON", "", sizeof glb.binary, "BIN", ""};
    assert_in_range(json_dumpb(json, glb.json, sizeof glb.json, 0), 1, sizeof glb.json);
    memcpy(glb.binary, d->bytes, sizeof glb.binary);
    json_decref(json);
    write_file("model.glb", &glb, sizeof glb);
    return "model.glb";
}

typedef struct scratch {
    document document; /* First, so that tests can take the state for it. */
    char folder[32];
} scratch;

int document_set_up(void **state)
{
    scratch *s = test_malloc(sizeof *s);
    *s = (scratch){.folder = "scratch-XXXXXX"};
    *state = s;
    document_reset(&s->document);
    return mkdtemp(s->folder) ? chdir(s->folder) : -1;
}

int document_tear_down(void **state)
{
    scratch *s = *state;
    DIR *folder = chdir("..") == 0 ? opendir(s->folder) : NULL;
    if (!folder) {
        return -1;
    }
    for (struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        (void)unlinkat(dirfd(folder), entry->d_name, 0);
    }
    int status = closedir(folder) || rmdir(s->folder);
    json_decref(s->document.json);
    test_free(s);
    return status;
}
