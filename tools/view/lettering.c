#include "view/lettering.h"

#include "cli/gpu.h"
#include "cli/print.h"
#include "view/shaders/values.h"

#include <stb_easy_font.h>
#include <string.h>

static const uint32_t lettering_vert[] =
#include "lettering.vert.inc"
    ;
static const uint32_t tint_frag[] =
#include "tint.frag.inc"
    ;

/* A letter takes about five. What does not fit is left out. */
enum { MOST_QUADS = 16384 };

/* As stb_easy_font writes them. Each quad is upright, so two corners tell all of it. */
typedef struct corner {
    float x, y, z;
    ink colour;
} corner;

typedef struct quad {
    corner corners[4];
} quad;

typedef struct ascii {
    char text[128];
} ascii;

bool lettering_create(wn_context *context, lettering *out)
{
    *out = (lettering){.quads = malloc(MOST_QUADS * sizeof(quad))};
    if (!out->quads) {
        return complain("out of memory");
    }
    const wn_buffer_desc buffer = {.size = MOST_QUADS * sizeof(quad), .usage = WN_BUFFER_VERTEX};
    TRY(wn_buffer_create(context, &buffer, &out->buffer));
    TRY(wn_properties_create(context, sizeof(LetteringValues), &out->values));
    const wn_material_desc desc = {.vertex = WN_SPIRV(lettering_vert),
                                   .fragment = WN_SPIRV(tint_frag),
                                   .cull = WN_CULL_NONE,
                                   .blend = WN_BLEND_ALPHA,
                                   .properties = out->values};
    return wn_material_create(context, &desc, &out->material) == WN_OK;
}

void lettering_destroy(lettering *l)
{
    wn_material_destroy(l->material);
    wn_properties_destroy(l->values);
    wn_buffer_destroy(l->buffer);
    free(l->quads);
}

void lettering_clear(lettering *l)
{
    l->quad_count = 0;
}

/* The font would look any other byte up outside its table. */
static ascii ascii_of(const char *text)
{
    ascii safe = {0};
    for (size_t i = 0; text[i] && i + 1 < sizeof safe.text; i++) {
        safe.text[i] = (char)(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    }
    return safe;
}

void lettering_write(lettering *l, int x, int y, ink colour, const char *text)
{
    ascii safe = ascii_of(text);
    const size_t room = (MOST_QUADS - l->quad_count) * sizeof(quad);
    l->quad_count += (uint32_t)stb_easy_font_print((float)x, (float)y, safe.text, colour.channels,
                                                   l->quads + l->quad_count, (int)room);
}

int lettering_width(const char *text)
{
    ascii safe = ascii_of(text);
    return stb_easy_font_width(safe.text);
}

void lettering_back(lettering *l, int x, int y, int width, int height, ink colour)
{
    if (l->quad_count == MOST_QUADS) {
        return;
    }
    memmove(l->quads + 1, l->quads, l->quad_count++ * sizeof(quad));
    l->quads[0] = (quad){{[0] = {.x = (float)x, .y = (float)y, .colour = colour},
                          [2] = {.x = (float)(x + width), .y = (float)(y + height)}}};
}

bool lettering_upload(VkCommandBuffer cmd, const lettering *l, VkExtent2D size, int scale)
{
    const LetteringValues values = {.to_clip_x = 2 * (float)scale / (float)size.width,
                                    .to_clip_y = 2 * (float)scale / (float)size.height};
    TRY(wn_properties_set(l->values, 0, &values, sizeof values));
    return wn_cmd_upload(cmd, l->buffer, 0, l->quads, l->quad_count * sizeof(quad)) == WN_OK;
}

bool lettering_draw(wn_pass *pass, const lettering *l)
{
    static const wn_vertex_layout layout = {
        .slots = {{.stride = sizeof(quad), .per_instance = true}},
        .locations = {{VK_FORMAT_R32G32_SFLOAT, .offset = offsetof(quad, corners[0].x)},
                      {VK_FORMAT_R32G32_SFLOAT, .offset = offsetof(quad, corners[2].x)},
                      {VK_FORMAT_R8G8B8A8_UNORM, .offset = offsetof(quad, corners[0].colour)}}};
    TRY(wn_set_material(pass, l->material, NULL));
    TRY(wn_set_topology(pass, WN_TRIANGLE_STRIP));
    TRY(wn_set_vertex_layout(pass, &layout));
    TRY(wn_set_vertex_buffer(pass, 0, l->buffer, 0, WN_WHOLE_SIZE));
    return wn_draw(pass, 4, l->quad_count, 0, 0) == WN_OK;
}
