#include "asset/format/sections.h"

#include "asset/format/checksum.h"

#include <inttypes.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Baked files are used in place, which takes a little-endian machine."
#endif

/* Each is the sum of its fields' sizes, so no record has padding. */
_Static_assert(sizeof(wn_asset_header) == 32 && sizeof(wn_asset_section) == 24 &&
                   sizeof(wn_attribute) == 20 && sizeof(wn_meshlet) == 48 &&
                   sizeof(wn_asset_part) == 32 && sizeof(wn_asset_lod) == 36 &&
                   sizeof(wn_asset_mesh) == 36 && sizeof(wn_asset_material) == 32 &&
                   sizeof(wn_asset_instance) == 56 && sizeof(wn_asset_node) == 8 &&
                   sizeof(wn_asset_camera) == 80 && sizeof(wn_asset_hierarchy) == 24 &&
                   sizeof(wn_meshlet_link) == 8 && sizeof(wn_meshlet_group) == 20,
               "a released record never changes");

/* A type of section, and the two fields of wn_asset_contents that stand for it. */
typedef struct section_kind {
    const char *name;
    size_t array_field, count_field;
    uint32_t record_size; /* 0 for the vertex stride. */
    uint32_t most;
} section_kind;

#define FIELDS(array, count)                                                                       \
    (#array), offsetof(wn_asset_contents, array), offsetof(wn_asset_contents, count)
#define ANY WN_MAX_ASSET_RECORDS

/* In the order of wn_section_type. */
static const section_kind kinds[] = {
    {FIELDS(attributes, attribute_count), sizeof(wn_attribute), WN_MAX_ATTRIBUTES},
    {FIELDS(vertices, vertex_count), 0, ANY},
    {FIELDS(indices_16, index_16_count), 2, ANY},
    {FIELDS(indices_32, index_32_count), 4, ANY},
    {FIELDS(meshlets, meshlet_count), sizeof(wn_meshlet), ANY},
    {FIELDS(meshlet_vertices, meshlet_vertex_count), 4, ANY},
    {FIELDS(meshlet_triangles, meshlet_triangle_count), 3, ANY},
    {FIELDS(parts, part_count), sizeof(wn_asset_part), WN_MAX_PARTS},
    {FIELDS(lods, lod_count), sizeof(wn_asset_lod), (WN_MAX_MESHES * WN_MAX_LODS)},
    {FIELDS(meshes, mesh_count), sizeof(wn_asset_mesh), WN_MAX_MESHES},
    {FIELDS(materials, material_count), sizeof(wn_asset_material), WN_MAX_BATCHES},
    {FIELDS(instances, instance_count), sizeof(wn_asset_instance), WN_MAX_INSTANCES},
    {FIELDS(nodes, node_count), sizeof(wn_asset_node), ANY},
    {FIELDS(cameras, camera_count), sizeof(wn_asset_camera), ANY},
    {FIELDS(names, names_size), 1, ANY},
    {FIELDS(hierarchies, hierarchy_count), sizeof(wn_asset_hierarchy), WN_MAX_MESHES},
    {FIELDS(links, link_count), sizeof(wn_meshlet_link), ANY},
    {FIELDS(groups, group_count), sizeof(wn_meshlet_group), ANY},
};
_Static_assert(WN_COUNT_OF(kinds) == WN_SECTION_TYPE_COUNT, "every type of section has its kind");

static const void *array_of(const wn_asset_contents *contents, const section_kind *kind)
{
    const void *array;
    memcpy(&array, (const char *)contents + kind->array_field, sizeof array);
    return array;
}

static uint32_t count_of(const wn_asset_contents *contents, const section_kind *kind)
{
    uint32_t count;
    memcpy(&count, (const char *)contents + kind->count_field, sizeof count);
    return count;
}

static void set_array(wn_asset_contents *contents, const section_kind *kind, const void *array,
                      uint32_t count)
{
    memcpy((char *)contents + kind->array_field, &array, sizeof array);
    memcpy((char *)contents + kind->count_field, &count, sizeof count);
}

static wn_result check_shape(const wn_host *host, const wn_asset_section *section)
{
    const section_kind *kind = &kinds[section->type];
    WN_VALID(host, section->count <= kind->most, "the file claims %" PRIu64 " %s; the limit is %u",
             section->count, kind->name, kind->most);
    const uint32_t size = section->record_size;
    WN_VALID(host,
             kind->record_size ? size == kind->record_size
                               : size <= WN_MAX_VERTEX_STRIDE && (size > 0 || section->count == 0),
             "%s cannot be %u bytes each", kind->name, size);
    return WN_OK;
}

/* ---- Reading ---- */

wn_result wn_check_header(const wn_host *host, const void *start, uint64_t size)
{
    wn_asset_header header;
    WN_VALID(host, size > 0, "the file is empty");
    WN_VALID(host, memcmp(start, WN_ASSET_MAGIC, (size_t)WN_MIN(size, sizeof header.magic)) == 0,
             "the file is not a baked one: it lacks the .wnw signature");
    WN_VALID(host, size >= sizeof header, "the file is truncated: it ends within its header");
    memcpy(&header, start, sizeof header);
    WN_CHECK(host, header.version <= WN_ASSET_VERSION, WN_ERROR_UNSUPPORTED,
             "the file is of version %u, newer than the %u that this Winnow reads", header.version,
             WN_ASSET_VERSION);
    WN_VALID(host, header.version > 0, "the file claims version 0, which never was");
    WN_VALID(host, size == header.size,
             "the file %s: it has %" PRIu64 " bytes, and its header says %" PRIu64,
             size < header.size ? "is truncated" : "has been added to", size, header.size);
    return WN_OK;
}

wn_result wn_find_sections(const wn_host *host, const void *file, wn_asset_contents *out)
{
    const wn_asset_header *header = file;
    const wn_asset_section *table = (const wn_asset_section *)(header + 1);
    uint64_t end = sizeof *header + (uint64_t)header->section_count * sizeof *table;
    WN_VALID(host, header->section_count <= WN_MAX_ASSET_SECTIONS && end <= header->size,
             "the file claims %u sections, more than it can have", header->section_count);

    *out = (wn_asset_contents){0};
    for (uint32_t i = 0; i < header->section_count; i++) {
        const wn_asset_section *section = &table[i];
        WN_VALID(host, i == 0 || section->type > section[-1].type,
                 "section %u must be of a higher type than the one before", i);
        WN_VALID(host, section->offset % WN_ASSET_ALIGNMENT == 0 && section->offset >= end,
                 "section %u must start at a multiple of 16, after what comes before it", i);
        /* With the count in 32 bits, the product cannot wrap. */
        const uint64_t size = section->count * section->record_size;
        WN_VALID(host, section->count <= UINT32_MAX && wn_fits(section->offset, size, header->size),
                 "section %u claims %" PRIu64 " records, more than the file has room for", i,
                 section->count);
        end = section->offset + size;

        if (section->type < WN_SECTION_TYPE_COUNT) {
            WN_TRY(check_shape(host, section));
            set_array(out, &kinds[section->type], (const uint8_t *)file + section->offset,
                      (uint32_t)section->count);
        }
        if (section->type == WN_SECTION_VERTICES) {
            out->vertex_stride = section->record_size;
        }
    }
    return WN_OK;
}

/* ---- Writing ---- */

wn_result wn_plan_file(const wn_host *host, const wn_asset_contents *contents, wn_file_plan *out)
{
    uint64_t end = sizeof *out;
    for (uint32_t type = 0; type < WN_SECTION_TYPE_COUNT; type++) {
        const section_kind *kind = &kinds[type];
        wn_asset_section *section = &out->table[type];
        *section = (wn_asset_section){
            .type = type,
            .record_size = kind->record_size ? kind->record_size : contents->vertex_stride,
            .count = count_of(contents, kind),
            .offset = (end + WN_ASSET_ALIGNMENT - 1) / WN_ASSET_ALIGNMENT * WN_ASSET_ALIGNMENT};
        WN_REQUIRE(host, array_of(contents, kind) || section->count == 0,
                   "contents->%s must not be null", kind->name);
        WN_TRY(check_shape(host, section));
        end = section->offset + section->count * section->record_size;
    }
    /* To a reader of version 1, a hierarchy's parts would be records without an owner. */
    out->header = (wn_asset_header){.version = contents->hierarchy_count > 0 ? 2 : 1,
                                    .section_count = WN_SECTION_TYPE_COUNT,
                                    .size = end};
    memcpy(out->header.magic, WN_ASSET_MAGIC, sizeof out->header.magic);
    return WN_OK;
}

void wn_write_file(const wn_file_plan *plan, const wn_asset_contents *contents, uint8_t *file)
{
    memcpy(file, plan, sizeof *plan);
    size_t end = sizeof *plan;
    for (uint32_t type = 0; type < WN_SECTION_TYPE_COUNT; type++) {
        const size_t offset = (size_t)plan->table[type].offset;
        const size_t size = (size_t)plan->table[type].count * plan->table[type].record_size;
        memset(file + end, 0, offset - end);
        if (size > 0) {
            memcpy(file + offset, array_of(contents, &kinds[type]), size);
        }
        end = offset + size;
    }
    const uint64_t checksum = wn_file_checksum(file, end);
    memcpy(file + offsetof(wn_asset_header, checksum), &checksum, sizeof checksum);
}
