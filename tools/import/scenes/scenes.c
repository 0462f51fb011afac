#include "import/scenes/scenes.h"

#include <stdlib.h>
#include <string.h>

/* The default counts draw in a few seconds on a software rasteriser. */
static const struct built_in {
    const char *name;
    void (*generate)(builder *b, uint32_t instance_count);
    uint32_t default_count;
} BUILT_INS[] = {
    {"city", generate_city, 50000},
    {"forest", generate_forest, 30000},
    {"cloud", generate_cloud, 65536},
    {"statues", generate_statues, 1000},
};

/* Zero unless `text` is a count that a scene can have. */
static uint32_t parse_count(const char *text)
{
    unsigned long long count = text[strspn(text, "0123456789")] ? 0 : strtoull(text, NULL, 10);
    return count <= WN_MAX_INSTANCES ? (uint32_t)count : 0;
}

bool scene_generate(const char *input, model *out, failure *why)
{
    size_t name_length = strcspn(input, ":");
    for (const struct built_in *s = BUILT_INS; s < BUILT_INS + COUNT_OF(BUILT_INS); s++) {
        if (strlen(s->name) != name_length || strncmp(input, s->name, name_length) != 0) {
            continue;
        }
        uint32_t count =
            input[name_length] ? parse_count(&input[name_length + 1]) : s->default_count;
        if (count == 0) {
            return fail(why, "the instance count must be a whole number from 1 to %u",
                        WN_MAX_INSTANCES);
        }
        builder b = {.model = out, .why = why};
        s->generate(&b, count);
        return !b.failed;
    }
    return fail(
        why,
        "not a model file of a known type, nor a built-in scene (city, forest, cloud, statues)");
}
