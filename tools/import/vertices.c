/* The builder's calls for what is in a vertex. */
#include "import/builder.h"

#include <cglm/vec3.h>

float *builder_attribute(builder *b, model_attribute attribute, uint32_t vertex)
{
    model *m = b->model;
    size_t width = model_attribute_width(attribute);
    size_t count = m->vertex_count * width;
    if (!m->attributes[attribute] && builder_claim(b, count * sizeof(float))) {
        float *stream = builder_allocate(b, count, sizeof *stream);
        for (size_t i = 0; stream && attribute == MODEL_COLOUR && i < count; i++) {
            stream[i] = 1;
        }
        m->attributes[attribute] = stream;
    }
    return b->failed ? NULL : &m->attributes[attribute][vertex * width];
}

static void repair_attributes(model *m, uint32_t vertex)
{
    for (model_attribute attribute = 0; attribute < MODEL_ATTRIBUTE_COUNT; attribute++) {
        size_t width = model_attribute_width(attribute);
        for (size_t i = 0; m->attributes[attribute] && i < width; i++) {
            float *value = &m->attributes[attribute][vertex * width + i];
            *value = isfinite(*value) ? *value : 0;
        }
    }
}

uint32_t builder_repair_vertices(builder *b, uint32_t first, uint32_t count)
{
    for (uint32_t v = 0; v < count; v++) {
        model_vertex *vertex = &b->model->vertices[first + v];
        for (int axis = 0; axis < 3; axis++) {
            if (!(fabsf(vertex->position[axis]) <= WN_MAX_COORDINATE)) {
                return v;
            }
        }
        if (isnormal(glm_vec3_norm2(vertex->normal))) {
            glm_vec3_normalize(vertex->normal);
        } else {
            glm_vec3_zero(vertex->normal);
        }
        repair_attributes(b->model, first + v);
    }
    return count;
}

float linear_from_srgb(float value)
{
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}
