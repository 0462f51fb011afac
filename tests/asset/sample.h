/* A tiny asset with something in every section of version 1, in arrays that a test may spoil.
 *
 * Mesh 0 is a square: two meshlets with 16-bit indices, and as its coarse LOD one triangle without
 * meshlets. Mesh 1 is a blended triangle with 32-bit indices. The default camera sees one instance
 * of each, and has a second square behind it. released/every-section-1.wnw holds exactly this. */
#ifndef WINNOW_TESTS_ASSET_SAMPLE_H
#define WINNOW_TESTS_ASSET_SAMPLE_H

#include "support/check.h"

#include <winnow/asset_file.h>

typedef struct sample_vertex {
    uint8_t colour[4];
    float position[3];
    uint16_t second_uv[2];
} sample_vertex;

typedef struct sample {
    wn_attribute attributes[3];
    sample_vertex vertices[7];
    uint16_t indices_16[9];
    uint32_t indices_32[3];
    wn_meshlet meshlets[3];
    uint32_t meshlet_vertices[9];
    uint8_t meshlet_triangles[9];
    wn_asset_part parts[3];
    wn_asset_lod lods[3];
    wn_asset_mesh meshes[2];
    wn_asset_material materials[2];
    wn_asset_instance instances[3];
    wn_asset_node nodes[2];
    wn_asset_camera cameras[3];
    char names[17];
} sample;

extern const sample SAMPLE;

/* Points into `s`. */
wn_asset_contents sample_contents(const sample *s);

wn_asset *sample_asset(const sample *s);

void assert_contents_refused(const wn_asset_contents *contents, wn_result result,
                             const char *words);

#endif
