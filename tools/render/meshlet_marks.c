#include "render/meshlet_marks.h"

#include "cli/gpu.h"
#include "cli/print.h"
#include "render/shaders/paint.h"

#include <stdlib.h>

/* `marks` starts at the part's base vertex. */
static void mark_meshlet(const wn_asset_contents *baked, uint32_t number, uint32_t *marks)
{
    const wn_meshlet *meshlet = &baked->meshlets[number];
    const uint32_t *vertices = baked->meshlet_vertices + meshlet->first_vertex;
    const uint8_t *corners = baked->meshlet_triangles + 3 * (size_t)meshlet->first_triangle;
    uint32_t taken = 0;
    for (uint32_t i = 0; i < meshlet->vertex_count; i++) {
        taken |= marks[vertices[i]];
    }
    uint32_t colour = number % PALETTE_SIZE;
    for (uint32_t tries = 0; tries < PALETTE_SIZE && (taken >> colour & 1); tries++) {
        colour = (colour + 1) % PALETTE_SIZE;
    }
    for (uint32_t i = 0; i < meshlet->vertex_count; i++) {
        marks[vertices[i]] |= 1U << colour;
    }
    for (size_t i = 0; i < meshlet->triangle_count; i++) {
        marks[vertices[corners[3 * i]]] |= 1U << (PALETTE_SIZE + colour);
    }
}

static void mark_lod(const wn_asset_contents *baked, const wn_asset_lod *lod, uint32_t *marks)
{
    for (uint32_t p = 0; p < lod->part_count; p++) {
        const wn_asset_part *part = &baked->parts[lod->first_part + p];
        for (uint32_t i = 0; i < part->meshlet_count; i++) {
            mark_meshlet(baked, part->first_meshlet + i, marks + part->base_vertex);
        }
    }
}

bool upload_meshlet_marks(VkCommandBuffer cmd, wn_context *context, const wn_asset_contents *baked,
                          wn_buffer **out)
{
    const wn_asset_mesh *const end = baked->meshes + baked->mesh_count;
    size_t levels = 1;
    for (const wn_asset_mesh *mesh = baked->meshes; mesh < end; mesh++) {
        levels = mesh->lod_count > levels ? mesh->lod_count : levels;
    }
    const size_t size = levels * baked->vertex_count * sizeof(uint32_t);
    uint32_t *marks = calloc(1, size);
    if (!marks) {
        return complain("out of memory for the meshlets of %u vertices", baked->vertex_count);
    }
    for (const wn_asset_mesh *mesh = baked->meshes; mesh < end; mesh++) {
        for (size_t level = 0; level < mesh->lod_count; level++) {
            mark_lod(baked, &baked->lods[mesh->first_lod + level],
                     marks + level * baked->vertex_count);
        }
    }
    const bool uploaded = upload_new_buffer(cmd, context, WN_BUFFER_RAW, marks, size, out);
    free(marks);
    return uploaded;
}
