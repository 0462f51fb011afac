/* The builder's calls for what a file gives names to. */
#include "import/builder.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static char *copy_name(builder *b, const char *name)
{
    char *copy = builder_allocate(b, strlen(name) + 1, 1);
    for (size_t i = 0; copy && name[i]; i++) {
        /* Names are listed one to a line. */
        copy[i] = (char)((unsigned char)name[i] < ' ' ? ' ' : name[i]);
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
