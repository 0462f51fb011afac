#include "import/gltf/reader.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bool gltf_fail(gltf *g, gltf_item item, const char *format, ...)
{
    failure cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);

    if (!item.collection) {
        return BUILDER_FAIL(&g->out, "%s", cause.message);
    }
    return BUILDER_FAIL(&g->out, "%s[%u]: %s", item.collection, item.index, cause.message);
}

gltf_item gltf_root(const gltf *g)
{
    return (gltf_item){.json = g->root};
}

uint32_t gltf_count(gltf *g, const char *collection)
{
    return (uint32_t)json_array_size(gltf_array(g, gltf_root(g), collection));
}

gltf_item gltf_element(gltf *g, const char *collection, uint32_t index)
{
    const json_t *json = json_array_get(json_object_get(g->root, collection), index);
    gltf_item item = {json, collection, index};
    if (!json_is_object(json)) {
        gltf_fail(g, item, "must be an object");
        item.json = NULL;
    }
    return item;
}

bool gltf_has(gltf_item item, const char *key)
{
    return json_object_get(item.json, key) != NULL;
}

void gltf_require(gltf *g, gltf_item item, const char *key)
{
    if (!gltf_has(item, key)) {
        gltf_fail(g, item, "%s is missing", key);
    }
}

static const json_t *typed_field(gltf *g, gltf_item item, const char *key, json_type type,
                                 const char *type_name)
{
    const json_t *value = json_object_get(item.json, key);
    if (value && json_typeof(value) != type) {
        gltf_fail(g, item, "%s must be %s", key, type_name);
        return NULL;
    }
    return value;
}

gltf_item gltf_object(gltf *g, gltf_item item, const char *key)
{
    item.json = typed_field(g, item, key, JSON_OBJECT, "an object");
    return item;
}

gltf_item gltf_extension(gltf *g, gltf_item item, const char *name)
{
    return gltf_object(g, gltf_object(g, item, "extensions"), name);
}

const json_t *gltf_array(gltf *g, gltf_item item, const char *key)
{
    return typed_field(g, item, key, JSON_ARRAY, "an array");
}

const char *gltf_string(gltf *g, gltf_item item, const char *key)
{
    const json_t *value = typed_field(g, item, key, JSON_STRING, "a string");
    return value ? json_string_value(value) : "";
}

bool gltf_flag(gltf *g, gltf_item item, const char *key)
{
    const json_t *value = json_object_get(item.json, key);
    if (value && !json_is_boolean(value)) {
        gltf_fail(g, item, "%s must be true or false", key);
    }
    return json_is_true(value);
}

double gltf_number(gltf *g, gltf_item item, const char *key, double fallback)
{
    const json_t *value = typed_field(g, item, key, JSON_REAL, "a number");
    return value ? json_real_value(value) : fallback;
}

/* The bound leaves sums of these, and their products with a stride, far from overflow. */
static bool is_unsigned(double value)
{
    return value >= 0 && value < 0x1p48 && value == floor(value);
}

uint64_t gltf_unsigned(gltf *g, gltf_item item, const char *key, uint64_t fallback)
{
    double value = gltf_number(g, item, key, (double)fallback);
    if (!is_unsigned(value)) {
        gltf_fail(g, item, "%s is %g, not a whole number from 0 to 2^48", key, value);
        return fallback;
    }
    return (uint64_t)value;
}

void gltf_numbers(gltf *g, gltf_item item, const char *key, double *out, size_t count)
{
    const json_t *array = gltf_array(g, item, key);
    for (size_t i = 0; array && i < count; i++) {
        const json_t *value = json_array_get(array, i);
        if (json_array_size(array) != count || !json_is_real(value)) {
            gltf_fail(g, item, "%s must be %zu numbers", key, count);
            return;
        }
        out[i] = json_real_value(value);
    }
}

gltf_item gltf_resolve(gltf *g, gltf_item item, const json_t *value, const char *collection)
{
    double index = json_real_value(value);
    uint32_t count = gltf_count(g, collection);
    if (!json_is_real(value) || !is_unsigned(index)) {
        gltf_fail(g, item, "an index into %s is not a whole number from 0", collection);
    } else if (index >= count) {
        gltf_fail(g, item, "refers to %s[%.0f], but there are %u", collection, index, count);
    } else {
        return gltf_element(g, collection, (uint32_t)index);
    }
    return (gltf_item){0};
}

gltf_item gltf_follow(gltf *g, gltf_item item, const char *key, const char *collection)
{
    const json_t *value = json_object_get(item.json, key);
    return value ? gltf_resolve(g, item, value, collection) : (gltf_item){0};
}
