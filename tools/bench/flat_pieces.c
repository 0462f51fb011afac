#include "bench/flat_pieces.h"

#include "cli/print.h"

#include <math.h>
#include <stdlib.h>

static const uint32_t code[] =
#include "flat_pieces.comp.inc"
    ;

/* The FlatPieces, and then the meshlets' spheres, cones and first indices. */
static size_t tables_size(uint32_t meshlets)
{
    return sizeof(FlatPieces) + meshlets * (2 * sizeof(wn_vec4) + sizeof(uint32_t)) +
           sizeof(uint32_t);
}

static void fill_tables(FlatPieces *tables, VkDeviceAddress address, const wn_part *part)
{
    const uint32_t count = part->detail->meshlet_count;
    wn_vec4 *spheres = (wn_vec4 *)(tables + 1);
    wn_vec4 *cones = spheres + count;
    uint32_t *firsts = (uint32_t *)(cones + count);
    firsts[0] = part->first;
    for (uint32_t i = 0; i < count; i++) {
        const wn_meshlet *m = &part->detail->meshlets[i];
        spheres[i] = (wn_vec4){m->centre[0], m->centre[1], m->centre[2], m->radius};
        cones[i] = (wn_vec4){m->cone_axis[0], m->cone_axis[1], m->cone_axis[2], m->cone_cutoff};
        firsts[i + 1] = firsts[i] + 3U * m->triangle_count;
    }
    tables->spheres = address + sizeof *tables;
    tables->cones = tables->spheres + count * sizeof *spheres;
    tables->indices = count > 0 ? tables->cones + count * sizeof *cones : tables->indices;
}

static bool upload_tables(const gpu *g, const wn_part *part, FlatPieces header, flat_pieces *f)
{
    const size_t size = tables_size(part->detail->meshlet_count);
    TRY(wn_buffer_create(g->handles->context, &(wn_buffer_desc){.size = size}, &f->tables));
    FlatPieces *tables = malloc(size);
    if (!tables) {
        return complain("out of memory");
    }
    *tables = header;
    fill_tables(tables, wn_buffer_span(f->tables).address, part);
    VkCommandBuffer cmd;
    const bool ok = wn_device_begin_frame(g->device, &cmd) == WN_OK &&
                    wn_cmd_upload(cmd, f->tables, 0, tables, size) == WN_OK &&
                    wn_device_submit(g->device, VK_NULL_HANDLE, VK_NULL_HANDLE) == WN_OK;
    free(tables);
    return ok;
}

bool flat_pieces_create(const gpu *g, const model *m, const wn_part *part, VkDeviceAddress indices,
                        flat_pieces *out)
{
    const wn_part_detail *detail = part->detail;
    const bool triangles = detail->meshlet_count == 0;
    const uint32_t pieces = triangles ? part->count / 3 : detail->meshlet_count;
    const uint32_t workgroups_each = pieces / FLAT_WORKGROUP;
    *out = (flat_pieces){.workgroups = m->instance_count * workgroups_each};
    const FlatPieces header = {.indices = indices + part->first * sizeof(uint32_t),
                               .vertices = detail->positions +
                                           (uint64_t)part->base_vertex * detail->position_stride,
                               .vertex_words = detail->position_stride / 4,
                               .workgroup_bits = (uint32_t)ilogb(workgroups_each)};
    const size_t each = triangles ? sizeof(uint32_t[4]) : sizeof(FlatCommand);
    const wn_buffer_desc outputs = {.size = each * pieces * m->instance_count};
    const kernel_desc cull = {WN_SPIRV(code), sizeof(FlatPush), .variant = triangles};
    if (!flat_create(g, m, VK_NULL_HANDLE, &out->instances) ||
        !kernel_create(g->handles->device, &cull, &out->cull) ||
        !upload_tables(g, part, header, out)) {
        return false;
    }
    TRY(wn_buffer_create(g->handles->context, &outputs, &out->outputs));
    flat_set_camera(&out->instances, &m->cameras[0]);
    out->instances.push.meshes = wn_buffer_span(out->tables).address;
    out->instances.push.commands = wn_buffer_span(out->outputs).address;
    return true;
}

void flat_pieces_destroy(flat_pieces *f)
{
    kernel_destroy(&f->cull);
    wn_buffer_destroy(f->tables);
    wn_buffer_destroy(f->outputs);
    flat_destroy(&f->instances);
}

bool flat_pieces_record(VkCommandBuffer cmd, void *user)
{
    const flat_pieces *f = user;
    flat_record_kernel(cmd, &f->instances, &f->cull, 0, f->workgroups);
    return true;
}
