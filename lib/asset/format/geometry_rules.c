/* One walk from the meshes down to the indices. Each record has exactly one owner, so the walk sees
 * every record once, and no file can make it take longer than its size warrants. */
#include "asset/format/rules.h"

#include <float.h>

/* An array that is being dealt out, in order, to the records that own it. */
typedef struct deck {
    const char *name;
    uint32_t count;
    uint32_t dealt;
} deck;

enum {
    LODS,
    PARTS,
    INDICES_16,
    INDICES_32,
    MESHLETS,
    VERTEX_LISTS,
    TRIANGLE_LISTS,
    LINKS,
    GROUPS,
    DECK_COUNT
};

typedef struct walk {
    const wn_host *host;
    const wn_asset_contents *file;
    deck decks[DECK_COUNT];
} walk;

static wn_result deal(walk *w, int from, uint32_t first, uint32_t count, const char *owner,
                      uint32_t number)
{
    deck *d = &w->decks[from];
    WN_VALID(w->host, wn_fits(first, count, d->count), "%s %u reaches past the file's %u %s", owner,
             number, d->count, d->name);
    WN_VALID(w->host, first == d->dealt || count == 0,
             "the %s of %s %u must start at %u, where those before them end", d->name, owner,
             number, d->dealt);
    d->dealt += count;
    return WN_OK;
}

static uint32_t index_at(const wn_asset_contents *file, uint32_t index_size, uint32_t at)
{
    return index_size == 2 ? file->indices_16[at] : file->indices_32[at];
}

/* Whether mesh shaders would draw what the index range does. */
static bool lists_match_indices(const wn_asset_contents *file, const wn_meshlet *meshlet,
                                uint32_t index_size)
{
    const uint32_t *vertices = file->meshlet_vertices + meshlet->first_vertex;
    const uint8_t *corners = file->meshlet_triangles + (size_t)meshlet->first_triangle * 3;
    for (uint32_t i = 0; i < meshlet->triangle_count * 3U; i++) {
        if (corners[i] >= meshlet->vertex_count ||
            vertices[corners[i]] != index_at(file, index_size, meshlet->first_index + i)) {
            return false;
        }
    }
    return true;
}

/* `next_index` is where the part's earlier meshlets end. */
static wn_result check_meshlet(walk *w, const wn_asset_part *part, uint32_t number,
                               uint32_t next_index)
{
    const wn_meshlet *m = &w->file->meshlets[number];
    WN_VALID(w->host,
             m->vertex_count >= 1 && m->vertex_count <= WN_MAX_MESHLET_VERTICES &&
                 m->triangle_count >= 1 && m->triangle_count <= WN_MAX_MESHLET_TRIANGLES,
             "meshlet %u must have 1 to %u vertices and 1 to %u triangles", number,
             WN_MAX_MESHLET_VERTICES, WN_MAX_MESHLET_TRIANGLES);
    WN_VALID(w->host,
             wn_all_within(m->centre, 3, FLT_MAX) && m->radius >= 0 && isfinite(m->radius) &&
                 wn_all_within(m->cone_axis, 3, FLT_MAX) && isfinite(m->cone_cutoff),
             "meshlet %u must have a finite sphere and cone", number);
    WN_VALID(w->host,
             m->first_index == next_index &&
                 m->triangle_count * 3U <= part->first_index + part->index_count - next_index,
             "meshlet %u must take the next of its part's indices", number);
    WN_TRY(deal(w, VERTEX_LISTS, m->first_vertex, m->vertex_count, "meshlet", number));
    WN_TRY(deal(w, TRIANGLE_LISTS, m->first_triangle, m->triangle_count, "meshlet", number));
    for (uint32_t i = 0; i < m->vertex_count; i++) {
        WN_VALID(w->host, w->file->meshlet_vertices[m->first_vertex + i] < part->vertex_count,
                 "meshlet %u names a vertex past its part's %u", number, part->vertex_count);
    }
    WN_VALID(w->host, lists_match_indices(w->file, m, part->index_size),
             "meshlet %u must have the same triangles as its indices", number);
    return WN_OK;
}

static wn_result check_part(walk *w, uint32_t number)
{
    const wn_asset_contents *file = w->file;
    const wn_asset_part *part = &file->parts[number];
    WN_VALID(w->host, part->material < file->material_count,
             "part %u names material %u, of only %u", number, part->material, file->material_count);
    WN_VALID(w->host, part->index_size == 2 || part->index_size == 4,
             "part %u must have indices of 2 or 4 bytes", number);
    WN_VALID(w->host, part->index_count > 0 && part->index_count % 3 == 0,
             "part %u must have whole triangles, and at least one", number);
    WN_VALID(w->host, wn_fits(part->base_vertex, part->vertex_count, file->vertex_count),
             "part %u reaches past the file's %u vertices", number, file->vertex_count);
    WN_TRY(deal(w, part->index_size == 2 ? INDICES_16 : INDICES_32, part->first_index,
                part->index_count, "part", number));
    WN_TRY(deal(w, MESHLETS, part->first_meshlet, part->meshlet_count, "part", number));

    /* An index that matches a meshlet's vertex needs no second look. */
    uint32_t next = part->first_index;
    const uint32_t end = next + part->index_count;
    for (uint32_t i = part->first_meshlet; i < part->first_meshlet + part->meshlet_count; i++) {
        WN_TRY(check_meshlet(w, part, i, next));
        next += file->meshlets[i].triangle_count * 3U;
    }
    WN_VALID(w->host, next == end || part->meshlet_count == 0,
             "the meshlets of part %u must cover all of its indices", number);
    for (; next < end; next++) {
        WN_VALID(w->host, index_at(file, part->index_size, next) < part->vertex_count,
                 "part %u has an index past its %u vertices", number, part->vertex_count);
    }
    return WN_OK;
}

static wn_result check_lod(walk *w, uint32_t number, float least_error)
{
    const wn_asset_lod *lod = &w->file->lods[number];
    WN_VALID(w->host, wn_box_is_valid(&lod->bounds),
             "LOD %u must have bounds with min <= max, within WN_MAX_COORDINATE", number);
    WN_VALID(w->host, isfinite(lod->error) && lod->error >= least_error,
             "LOD %u must have a finite error, no less than 0 or the finer LOD's", number);
    WN_TRY(deal(w, PARTS, lod->first_part, lod->part_count, "LOD", number));
    for (uint32_t i = 0; i < lod->part_count; i++) {
        WN_TRY(check_part(w, lod->first_part + i));
    }
    return WN_OK;
}

static wn_result check_mesh(walk *w, uint32_t number)
{
    const wn_asset_mesh *mesh = &w->file->meshes[number];
    WN_VALID(w->host, wn_box_is_valid(&mesh->bounds) && mesh->radius >= 0 && isfinite(mesh->radius),
             "mesh %u must have bounds with min <= max, and a radius, within WN_MAX_COORDINATE",
             number);
    WN_VALID(w->host, mesh->lod_count >= 1 && mesh->lod_count <= WN_MAX_LODS,
             "mesh %u must have 1 to %u LODs, not %u", number, WN_MAX_LODS, mesh->lod_count);
    WN_TRY(deal(w, LODS, mesh->first_lod, mesh->lod_count, "mesh", number));
    float error = 0;
    for (uint32_t i = mesh->first_lod; i < mesh->first_lod + mesh->lod_count; i++) {
        WN_TRY(check_lod(w, i, error));
        error = w->file->lods[i].error;
    }
    return WN_OK;
}

static wn_result check_link(const walk *w, const wn_asset_hierarchy *hierarchy, uint32_t number)
{
    const wn_meshlet_link link = w->file->links[number];
    const bool leaf = link.made_from == WN_ASSET_NONE;
    const bool root = link.replaced_by == WN_ASSET_NONE;
    WN_VALID(w->host,
             (leaf || link.made_from < hierarchy->group_count) &&
                 (root || link.replaced_by < hierarchy->group_count),
             "link %u names a group past its hierarchy's %u", number, hierarchy->group_count);
    if (!leaf && !root) {
        const wn_meshlet_group *groups = &w->file->groups[hierarchy->first_group];
        WN_VALID(w->host, groups[link.made_from].error < groups[link.replaced_by].error,
                 "link %u must lead to a greater error", number);
    }
    return WN_OK;
}

/* Whether a LOD can be drawn in the place of these parts. */
static bool has_same_materials(const wn_asset_contents *file, const wn_asset_lod *lod,
                               uint32_t first_part, uint32_t part_count)
{
    bool same = lod->part_count == part_count;
    for (uint32_t i = 0; same && i < part_count; i++) {
        same = file->parts[lod->first_part + i].material == file->parts[first_part + i].material;
    }
    return same;
}

static wn_result check_hierarchy_parts(walk *w, uint32_t number, uint32_t part_count)
{
    const wn_asset_hierarchy *h = &w->file->hierarchies[number];
    WN_VALID(w->host, part_count > 0, "hierarchy %u must be of a mesh with parts", number);
    WN_TRY(deal(w, PARTS, h->first_part, part_count, "hierarchy", number));
    for (uint32_t p = h->first_part, link = h->first_link; p < h->first_part + part_count; p++) {
        const uint32_t count = w->file->parts[p].meshlet_count;
        WN_VALID(w->host, count > 0, "part %u is of a hierarchy, and must have meshlets", p);
        WN_TRY(check_part(w, p));
        WN_TRY(deal(w, LINKS, link, count, "hierarchy", number));
        for (const uint32_t end = link + count; link < end; link++) {
            WN_TRY(check_link(w, h, link));
        }
    }
    return WN_OK;
}

static wn_result check_hierarchy(walk *w, uint32_t number)
{
    const wn_asset_contents *file = w->file;
    const wn_asset_hierarchy *h = &file->hierarchies[number];
    WN_VALID(w->host, h->mesh < file->mesh_count && (number == 0 || h->mesh > h[-1].mesh),
             "hierarchy %u must name a mesh, and a later one than the hierarchy before", number);
    const wn_asset_mesh *mesh = &file->meshes[h->mesh];
    WN_VALID(w->host, h->lod_count >= 1 && h->lod_count <= mesh->lod_count,
             "hierarchy %u must stand in for 1 to %u LODs", number, mesh->lod_count);

    WN_TRY(deal(w, GROUPS, h->first_group, h->group_count, "hierarchy", number));
    for (uint32_t i = h->first_group; i < h->first_group + h->group_count; i++) {
        WN_VALID(w->host, wn_meshlet_group_is_valid(&file->groups[i]),
                 "group %u must have a finite sphere, and a finite error above 0", i);
    }
    const wn_asset_lod *lods = &file->lods[mesh->first_lod];
    WN_TRY(check_hierarchy_parts(w, number, lods->part_count));
    for (uint32_t i = 0; i < h->lod_count; i++) {
        WN_VALID(w->host, has_same_materials(file, &lods[i], h->first_part, lods->part_count),
                 "LOD %u must have as many parts as hierarchy %u, in the same materials",
                 mesh->first_lod + i, number);
    }
    return WN_OK;
}

static wn_result check_attributes(const wn_host *host, const wn_asset_contents *file)
{
    const uint32_t stride = file->vertex_stride;
    for (uint32_t i = 0; i < file->attribute_count; i++) {
        const wn_attribute *a = &file->attributes[i];
        WN_VALID(host,
                 a->semantic <= WN_SEMANTIC_CUSTOM && a->type <= WN_COMPONENT_SINT32 &&
                     a->components >= 1 && a->components <= 4,
                 "attribute %u must have a known semantic and type, and 1 to 4 components", i);
        const uint32_t size = wn_component_size((wn_component_type)a->type);
        WN_VALID(host,
                 a->offset % size == 0 && stride % size == 0 &&
                     wn_fits(a->offset, (uint64_t)a->components * size, stride),
                 "attribute %u must be aligned, and lie within the vertex's %u bytes", i, stride);
        for (uint32_t j = 0; j < i; j++) {
            const wn_attribute *other = &file->attributes[j];
            WN_VALID(host, a->semantic != other->semantic || a->set != other->set,
                     "attributes %u and %u must differ in semantic or set", j, i);
        }
    }
    return WN_OK;
}

wn_result wn_check_asset_geometry(const wn_host *host, const wn_asset_contents *contents)
{
    WN_TRY(check_attributes(host, contents));
    walk w = {host,
              contents,
              {[LODS] = {"LODs", contents->lod_count, 0},
               [PARTS] = {"parts", contents->part_count, 0},
               [INDICES_16] = {"16-bit indices", contents->index_16_count, 0},
               [INDICES_32] = {"32-bit indices", contents->index_32_count, 0},
               [MESHLETS] = {"meshlets", contents->meshlet_count, 0},
               [VERTEX_LISTS] = {"meshlet vertices", contents->meshlet_vertex_count, 0},
               [TRIANGLE_LISTS] = {"meshlet triangles", contents->meshlet_triangle_count, 0},
               [LINKS] = {"links", contents->link_count, 0},
               [GROUPS] = {"groups", contents->group_count, 0}}};
    for (uint32_t i = 0; i < contents->mesh_count; i++) {
        WN_TRY(check_mesh(&w, i));
    }
    for (uint32_t i = 0; i < contents->hierarchy_count; i++) {
        WN_TRY(check_hierarchy(&w, i));
    }
    for (const deck *d = w.decks; d < w.decks + DECK_COUNT; d++) {
        WN_VALID(host, d->dealt == d->count, "the last %u of the file's %s belong to no mesh",
                 d->count - d->dealt, d->name);
    }
    return WN_OK;
}
