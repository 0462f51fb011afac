/* A small glTF for tests to alter and load, in a scratch folder that is the working directory. */
#ifndef WINNOW_TESTS_IMPORT_DOCUMENT_H
#define WINNOW_TESTS_IMPORT_DOCUMENT_H

#include "checks.h"

#include <jansson.h>

/* Starts as one node that places a unit square. Accessor and buffer view 0 are its four positions,
 * and 1 its six indices. */
typedef struct document {
    json_t *json;
    uint8_t bytes[512]; /* Buffer 0. */
    size_t byte_count;
} document;

void document_reset(document *d);

/* `path` is like "nodes/0/mesh", and an array grows by the index past its end. `value` is JSON with
 * ' for ", or NULL to remove the key. */
void set(document *d, const char *path, const char *value);

/* Appends the bytes as the next buffer view. */
void add_view(document *d, const void *bytes, size_t size);

void write_file(const char *name, const void *bytes, size_t size);

/* These write the document and return the file's name. A .gltf's buffer goes in data.bin. */
const char *save_gltf(const document *d);
const char *save_glb(const document *d);

int document_set_up(void **state);
int document_tear_down(void **state);

#define DOCUMENT_TEST(test)                                                                        \
    cmocka_unit_test_setup_teardown(test, document_set_up, document_tear_down)

#endif
