/* Bakes meshes in memory into an asset: welded, ordered for the GPU's caches, with LODs and
 * meshlets. Link winnow::bake, which needs meshoptimizer and no Vulkan.
 *
 * A call borrows its input until it returns, and works on threads of its own that end with it. Any
 * number of calls may run at once. The result depends on the input and on meshoptimizer's version,
 * never on the number of threads.
 *
 * With meshoptimizer before 1.0, hierarchies are partitioned by METIS, which uses rand() and the
 * handlers of SIGABRT and SIGTERM. docs/baking.md says what that asks of the host. */
#ifndef WINNOW_BAKE_H
#define WINNOW_BAKE_H

#include <winnow/asset_file.h>

#define WN_MAX_BAKE_THREADS 256U
#define WN_MAX_BAKE_MESH_INDICES (1U << 30) /* In one mesh, over the LODs that it is given. */

/* A triangle list in one material, counter-clockwise in front. Parts may share vertices and
 * indices. Vertices that no index names are left out, and so is a part without indices. */
typedef struct wn_bake_part {
    const void *vertices; /* At any alignment. */
    uint32_t vertex_count;
    const void *indices;  /* NULL: 0, 1, 2 and so on. */
    uint32_t index_size;  /* In bytes: 2 or 4. Default: 4. */
    uint32_t index_count; /* A multiple of 3. */
    uint32_t material;
} wn_bake_part;

typedef struct wn_bake_lod {
    float error; /* Distance from the finest surface, in mesh units; no less than the LOD before. */
    const wn_bake_part *parts;
    uint32_t part_count; /* May be 0. */
} wn_bake_lod;

/* A mesh of one LOD gets coarser ones made for it. One of several keeps its author's.
 *
 * The error of a LOD made here is measured at sampled spots, both from the finest surface to it and
 * back, so a piece that vanishes counts as the gap that it leaves. Colours and UVs of set 0 count
 * too, as the size of the patch that changes. Normals and other attributes do not.
 *
 * Open borders are not locked, so adjoining meshes, such as terrain tiles, can part by as much as
 * their LODs stray from the finest surface. */
typedef struct wn_bake_mesh {
    const wn_bake_lod *lods; /* Finest first. */
    uint32_t lod_count;      /* 1 to WN_MAX_LODS. */
} wn_bake_mesh;

/* As wn_asset_material and wn_asset_node, but with names that are UTF-8 strings or NULL. */
typedef struct wn_bake_material {
    const char *name;
    float colour[4];
    uint32_t flags;
    wn_alpha_mode alpha_mode;
    float alpha_cutoff;
} wn_bake_material;

typedef struct wn_bake_node {
    const char *name;
    uint32_t flags;
} wn_bake_node;

typedef struct wn_bake_options {
    uint32_t threads; /* The caller's included. Default: one for each core. */

    /* The most in a meshlet. Before 1.0, meshoptimizer stops at 255 vertices and at a multiple of
     * four triangles. */
    uint32_t meshlet_vertices;  /* 3 to WN_MAX_MESHLET_VERTICES. Default: 64. */
    uint32_t meshlet_triangles; /* 4 to WN_MAX_MESHLET_TRIANGLES. Default: 124. */

    uint32_t max_lods; /* The finest included, so 1 makes none. Default: WN_MAX_LODS. */

    /* The share of its triangles that each LOD hands on to the next; at most 0.8. Default: a half,
     * or less where the LODs would run out before the triangles do. */
    float lod_ratio;

    /* A dense mesh whose LODs are made here also gets a hierarchy of meshlets, for continuous
     * detail. That adds half to the bake's time and doubles the asset; this leaves it out. */
    bool no_hierarchy;

    /* How far, in mesh units, a vertex may yet move, as when the host quantizes positions after the
     * bake. Boxes, spheres and cones then hold for wherever it lands. */
    float position_tolerance;
} wn_bake_options;

/* `done` rises to 1. It is called from any of the bake's threads, but from one at a time. */
typedef struct wn_progress {
    void (*report)(void *user, float done);
    void *user;
} wn_progress;

typedef struct wn_bake_desc {
    /* The layout of every vertex, which the asset keeps. It needs a position. Vertices are welded
     * when all their bytes agree, so clear any padding. LODs keep to the seams in every byte but
     * those of normals and tangents. */
    const wn_attribute *attributes;
    uint32_t attribute_count;
    uint32_t vertex_stride; /* In bytes. */

    const wn_bake_mesh *meshes;
    const wn_bake_material *materials; /* Default: one, white and opaque. */
    const wn_asset_instance *instances;
    const wn_bake_node *nodes;
    const wn_asset_camera *cameras;
    uint32_t mesh_count, material_count, instance_count, node_count, camera_count;

    /* Identical meshes become one, and instances follow. Unless it is NULL, this receives the index
     * in the asset of each of `meshes`. Everything else keeps its index. */
    uint32_t *mesh_indices;

    wn_bake_options options;
    wn_progress progress;
    wn_logger logger; /* Called on the caller's thread. Default: silence. */

    /* Called from all of the bake's threads at once. meshoptimizer's own scratch memory, a few
     * megabytes a thread, comes from meshopt_setAllocator instead. */
    wn_allocator allocator;
} wn_bake_desc;

/* The finest LOD keeps every triangle, in a new order. Input without any triangle is refused.
 * The asset is the caller's to wn_asset_destroy. */
WN_API wn_result wn_bake(const wn_bake_desc *desc, wn_asset **out);

/* ---- LODs alone, for a host that keeps its vertices as they are ---- */

/* What is left of a part in a coarser LOD. */
typedef struct wn_simplified_part {
    uint32_t mesh;
    uint32_t lod;            /* From 1. */
    float error;             /* The LOD's, in mesh units. */
    uint32_t part;           /* Which part of the finest LOD. */
    const uint32_t *indices; /* Into that part's vertices. They live until the callback returns. */
    uint32_t index_count;
} wn_simplified_part;

typedef void wn_simplified_receiver(void *user, const wn_simplified_part *part);

/* Makes the LODs that wn_bake would, and ignores materials and the scene. Once all are made, and
 * the input is no longer read, `receive` gets them on the caller's thread, in order of mesh, LOD
 * and part. */
WN_API wn_result wn_bake_lods(const wn_bake_desc *desc, wn_simplified_receiver *receive,
                              void *user);

#endif
