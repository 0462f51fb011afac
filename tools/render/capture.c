#include "render/capture.h"

#include "cli/gpu.h"
#include "cli/output.h"
#include "cli/print.h"

#include <png.h>
#include <stdlib.h>

bool capture_record(VkCommandBuffer cmd, const renderer *r, const model_camera *camera,
                    const capture_paths *paths, capture *out)
{
    *out = (capture){.paths = *paths,
                     .renderer = r,
                     .camera = camera_matrices(camera, r->settings.size[0], r->settings.size[1])};
    if (paths->picture) {
        TRY(wn_cmd_read_colour(cmd, r->target, &out->colour));
    }
    if (paths->depth) {
        TRY(wn_cmd_read_depth(cmd, r->target, &out->depth));
    }
    if (paths->drawn && !r->surfaces.direct) {
        return drawn_record(cmd, renderer_context(r), r->view, &out->draws);
    }
    return true;
}

static bool write_png(FILE *file, const void *contents)
{
    const capture *c = contents;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = c->camera.width,
                       .height = c->camera.height,
                       .format = PNG_FORMAT_RGBA,
                       .flags = PNG_IMAGE_FLAG_FAST};
    return png_image_write_to_stdio(&image, file, 0, wn_readback_data(c->colour), 0, NULL);
}

/* In a PFM the bottom row comes first, and a negative scale means little-endian. */
static bool write_pfm(FILE *file, const void *contents)
{
    const capture *c = contents;
    const uint32_t width = c->camera.width;
    const bool little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    (void)fprintf(file, "Pf\n%u %u\n%s\n", width, c->camera.height, little_endian ? "-1.0" : "1.0");

    const float *depths = wn_readback_data(c->depth);
    float *row = malloc(width * sizeof *row);
    if (!row) {
        return false;
    }
    for (size_t y = c->camera.height; y-- > 0;) {
        for (size_t x = 0; x < width; x++) {
            const float depth = depths[y * width + x];
            row[x] = depth > 0 ? camera_distance(&c->camera, depth) : 0;
        }
        (void)fwrite(row, sizeof *row, width, file);
    }
    free(row);
    return true;
}

/* An instance goes by its node's name or, having no node, by its own number. */
static size_t name_index(const model *m, uint32_t instance)
{
    const uint32_t node = m->instances[instance].node;
    return node != MODEL_UNNAMED ? node : (size_t)m->node_count + instance;
}

static void write_name(FILE *file, const model *m, size_t index)
{
    if (index >= m->node_count) {
        (void)fprintf(file, "instance %zu\n", index - m->node_count);
        return;
    }
    for (const char *at = m->node_names[index]; *at; at++) {
        (void)fputc(printable(*at), file);
    }
    (void)fputc('\n', file);
}

static bool write_drawn(FILE *file, const void *contents)
{
    const capture *c = contents;
    const model *m = c->renderer->model;
    const size_t name_count = (size_t)m->node_count + m->instance_count;
    bool *drawn = calloc(name_count + m->instance_count, sizeof *drawn);
    if (!drawn) {
        return false;
    }
    bool *instances = drawn + name_count;
    if (!c->renderer->surfaces.direct) {
        drawn_mark(&c->draws, instances);
    }
    for (uint32_t i = 0; i < m->instance_count; i++) {
        const bool has_parts = m->meshes[m->instances[i].mesh].lods[0].part_count > 0;
        drawn[name_index(m, i)] |= c->renderer->surfaces.direct ? has_parts : instances[i];
    }
    for (size_t i = 0; i < name_count; i++) {
        if (drawn[i]) {
            write_name(file, m, i);
        }
    }
    free(drawn);
    return true;
}

bool capture_save(const capture *c)
{
    const capture_paths *paths = &c->paths;
    return (!paths->picture || write_file(paths->picture, write_png, c)) &&
           (!paths->depth || write_file(paths->depth, write_pfm, c)) &&
           (!paths->drawn || write_file(paths->drawn, write_drawn, c));
}

void capture_destroy(capture *c)
{
    wn_readback_destroy(c->colour);
    wn_readback_destroy(c->depth);
    drawn_destroy(&c->draws);
}
