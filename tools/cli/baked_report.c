#include "cli/baked_report.h"

#include "cli/command.h"
#include "cli/print.h"

#include <math.h>

/* Over the meshes that have this level, each counted once however often it is placed. */
typedef struct level {
    uint64_t meshes, triangles, meshlets;
    double error; /* The largest. */
} level;

typedef struct share {
    const char *name;
    uint64_t bytes;
} share;

typedef struct summary {
    level levels[WN_MAX_LODS];
    uint32_t level_count;
    double mean_vertices, mean_triangles; /* Of the finest level's meshlets. */
    level hierarchies;                    /* With all their levels together. */
    uint64_t covered[WN_MAX_LODS];        /* Meshes whose hierarchy stands in for that level. */
    share sizes[5];
} summary;

static void add_lod(const wn_asset_contents *file, const wn_asset_lod *lod, level *sum)
{
    sum->meshes++;
    sum->error = fmax(sum->error, lod->error);
    for (uint32_t p = 0; p < lod->part_count; p++) {
        const wn_asset_part *part = &file->parts[lod->first_part + p];
        sum->triangles += part->index_count / 3;
        sum->meshlets += part->meshlet_count;
    }
}

static void add_fill(const wn_asset_contents *file, const wn_asset_lod *lod, summary *s)
{
    for (uint32_t p = 0; p < lod->part_count; p++) {
        const wn_asset_part *part = &file->parts[lod->first_part + p];
        for (uint32_t i = 0; i < part->meshlet_count; i++) {
            s->mean_vertices += file->meshlets[part->first_meshlet + i].vertex_count;
            s->mean_triangles += file->meshlets[part->first_meshlet + i].triangle_count;
        }
    }
}

static void add_hierarchy(const wn_asset_contents *file, const wn_asset_hierarchy *h, summary *s)
{
    const uint32_t part_count = file->lods[file->meshes[h->mesh].first_lod].part_count;
    add_lod(file, &(wn_asset_lod){.first_part = h->first_part, .part_count = part_count},
            &s->hierarchies);
    for (uint32_t l = 0; l < h->lod_count; l++) {
        s->covered[l]++;
    }
}

static summary summarise(const wn_asset *asset)
{
    const wn_asset_contents *file = wn_asset_get_contents(asset);
    const uint64_t vertices = (uint64_t)file->vertex_count * file->vertex_stride;
    const uint64_t indices = 2ULL * file->index_16_count + 4ULL * file->index_32_count;
    const uint64_t meshlets =
        (uint64_t)file->meshlet_count * sizeof(wn_meshlet) + 4ULL * file->meshlet_vertex_count +
        3ULL * file->meshlet_triangle_count + (uint64_t)file->link_count * sizeof(wn_meshlet_link) +
        (uint64_t)file->group_count * sizeof(wn_meshlet_group);
    const uint64_t all = wn_asset_size(asset);
    summary s = {.sizes = {{"file", all},
                           {"vertices", vertices},
                           {"indices", indices},
                           {"meshlets", meshlets},
                           {"scene", all - vertices - indices - meshlets}}};

    for (uint32_t m = 0; m < file->mesh_count; m++) {
        const wn_asset_lod *lods = &file->lods[file->meshes[m].first_lod];
        for (uint32_t l = 0; l < file->meshes[m].lod_count; l++) {
            add_lod(file, &lods[l], &s.levels[l]);
            s.level_count += l == s.level_count;
        }
        add_fill(file, lods, &s);
    }
    for (uint32_t i = 0; i < file->hierarchy_count; i++) {
        add_hierarchy(file, &file->hierarchies[i], &s);
    }
    const double finest_meshlets = fmax((double)s.levels[0].meshlets, 1);
    s.mean_vertices /= finest_meshlets;
    s.mean_triangles /= finest_meshlets;
    return s;
}

json_t *baked_report_json(const wn_asset *asset)
{
    const summary s = summarise(asset);
    json_t *lods = json_array();
    for (const level *l = s.levels; l < s.levels + s.level_count; l++) {
        json_array_append_new(lods, json_pack("{sI sI sI sf sI}", "meshes", (json_int_t)l->meshes,
                                              "triangles", (json_int_t)l->triangles, "meshlets",
                                              (json_int_t)l->meshlets, "error", l->error,
                                              "continuous", (json_int_t)s.covered[l - s.levels]));
    }
    json_t *bytes = json_object();
    for (size_t i = 0; i < COUNT_OF(s.sizes); i++) {
        json_object_set_new(bytes, s.sizes[i].name, json_integer((json_int_t)s.sizes[i].bytes));
    }
    /* clang-format off */
    return json_pack("{sI sf sf sI so s{sI sI sI sI} so}",
        "meshlets", (json_int_t)s.levels[0].meshlets,
        "meshlet_vertices", s.mean_vertices,
        "meshlet_triangles", s.mean_triangles,
        "vertices", (json_int_t)wn_asset_get_contents(asset)->vertex_count,
        "lods", lods,
        "hierarchies",
            "meshes", (json_int_t)s.hierarchies.meshes,
            "triangles", (json_int_t)s.hierarchies.triangles,
            "meshlets", (json_int_t)s.hierarchies.meshlets,
            "groups", (json_int_t)wn_asset_get_contents(asset)->group_count,
        "bytes", bytes);
    /* clang-format on */
}

void print_baked_report(const wn_asset *asset)
{
    const wn_asset_contents *file = wn_asset_get_contents(asset);
    const summary s = summarise(asset);
    printf("%-11s%s, of %u bytes each\n", "vertices", grouped(file->vertex_count).text,
           file->vertex_stride);
    printf("%-11s%s, averaging %.1f vertices and %.1f triangles\n", "meshlets",
           grouped(s.levels[0].meshlets).text, s.mean_vertices, s.mean_triangles);
    if (s.hierarchies.meshes > 0) {
        printf("%-11s%s triangles in %s meshlets and %s groups\n", "hierarchy",
               grouped(s.hierarchies.triangles).text, grouped(s.hierarchies.meshlets).text,
               grouped(file->group_count).text);
    }

    printf("\n  %-9s %9s %13s %11s %14s %11s\n", "LOD", "meshes", "triangles", "meshlets",
           "largest error", "continuous");
    for (uint32_t i = 0; i < s.level_count; i++) {
        const level *l = &s.levels[i];
        printf("  %-9u %9s %13s %11s %14.3g %11s\n", i, grouped(l->meshes).text,
               grouped(l->triangles).text, grouped(l->meshlets).text, l->error,
               grouped(s.covered[i]).text);
    }
    printf("\n");
    for (size_t i = 0; i < COUNT_OF(s.sizes); i++) {
        printf("  %-9s %17s bytes\n", s.sizes[i].name, grouped(s.sizes[i].bytes).text);
    }
}
