/* The builder's calls for what a file gives names to. */
#include "import/builder.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* jansson makes strings of valid UTF-8 only. */
static bool is_utf8(const char *text)
{
    json_t *string = json_string(text);
    const bool valid = string != NULL;
    json_decref(string);
    return valid;
}

/* Older formats name no encoding. Latin-1 is the likeliest other, and keeps names distinct. */
static char *copy_name(builder *b, const char *name)
{
    const bool is_latin1 = !is_utf8(name);
    char *copy = builder_allocate(b, strlen(name) + 1, is_latin1 ? 2 : 1);
    for (char *out = copy; out && *name; name++) {
        const unsigned char c = (unsigned char)*name;
        if (is_latin1 && c >= 0x80) {
            *out++ = (char)(0xC0 | c >> 6);
            *out++ = (char)(0x80 | (c & 0x3F));
        } else {
            *out++ = (char)(c < ' ' ? ' ' : c); /* Names are listed one to a line. */
        }
    }
    return copy;
}

void builder_add_nodes(builder *b, uint32_t count)
{
    model *m = b->model;
    m->node_names = builder_allocate(b, count, sizeof *m->node_names);
    m->node_ignores_shadows = builder_allocate(b, count, sizeof *m->node_ignores_shadows);
    m->node_count = b->failed ? 0 : count;
}

void builder_name_node(builder *b, uint32_t node, const char *name)
{
    char numbered[sizeof "node 4294967295"];
    if (!*name) {
        (void)snprintf(numbered, sizeof numbered, "node %u", node);
        name = numbered;
    }
    b->model->node_names[node] = copy_name(b, name);
}

void builder_add_named_material(builder *b, model_material material, const char *name,
                                const double colour[4])
{
    for (uint32_t c = 0; c < COUNT_OF(material.colour); c++) {
        material.colour[c] = (float)fmin(fmax(colour[c], 0), 1);
    }
    uint32_t index = builder_add_material(b, material);
    if (!b->failed && *name) {
        b->model->materials[index].name = copy_name(b, name);
    }
}
