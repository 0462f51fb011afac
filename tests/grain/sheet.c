#include "grain/sheet.h"

enum { ROW = SHEET_CELLS + 1, MESHLETS = SHEET_LAYERS * SHEET_MESHLETS };

/* Anticlockwise from a square's lower left corner. The lower right triangle is first. */
static const uint32_t CORNERS[] = {0, 1, ROW + 1, ROW};
static const uint8_t TRIANGLES[] = {0, 1, 2, 0, 2, 3, /* To a whole word: */ 0, 0};

static VkDeviceAddress upload(fixture *f, const void *data, size_t size)
{
    return wn_buffer_span(fixture_buffer(f, WN_BUFFER_RAW, data, size)).address;
}

sheet sheet_create(fixture *f)
{
    const uint32_t vertex_count = SHEET_LAYERS * SHEET_VERTICES;
    float(*vertices)[3] = fixture_allocate(f, vertex_count, sizeof *vertices);
    for (uint32_t i = 0; i < vertex_count; i++) {
        vertices[i][0] = (float)(i % ROW);
        vertices[i][1] = (float)(i / ROW % ROW);
        vertices[i][2] = i < SHEET_VERTICES ? SHEET_GAP : 0;
    }
    uint32_t(*corners)[4] = fixture_allocate(f, MESHLETS, sizeof *corners);
    uint32_t(*indices)[6] = fixture_allocate(f, MESHLETS, sizeof *indices);
    wn_meshlet *meshlets = fixture_allocate(f, MESHLETS, sizeof *meshlets);
    for (uint32_t i = 0; i < MESHLETS; i++) {
        const uint32_t first = i + i / SHEET_CELLS + i / SHEET_MESHLETS * ROW;
        for (uint32_t n = 0; n < 6; n++) {
            indices[i][n] = corners[i][TRIANGLES[n]] = first + CORNERS[TRIANGLES[n]];
        }
        const float *low = vertices[first];
        meshlets[i] = (wn_meshlet){.centre = {low[0] + 0.5F, low[1] + 0.5F, low[2]},
                                   .radius = 0.7072F,
                                   .cone_axis = {0, 0, 1},
                                   .first_vertex = 4 * i,
                                   .vertex_count = 4,
                                   .triangle_count = 2};
    }
    const geometry shapes = {vertices, vertex_count, sizeof *vertices, *indices, 6 * MESHLETS};
    stage *on = stage_create(f, shapes);
    return (sheet){.stage = on,
                   .shapes = shapes,
                   .bounds = {{0, 0, 0}, {SHEET_CELLS, SHEET_CELLS, SHEET_GAP}},
                   .part = {BATCH_SOLID, on->indices, .count = SHEET_INDICES},
                   .detail = {.meshlets = meshlets,
                              .meshlet_count = SHEET_MESHLETS,
                              .meshlet_vertices = upload(f, corners, MESHLETS * sizeof *corners),
                              .meshlet_triangles = upload(f, TRIANGLES, sizeof TRIANGLES),
                              .positions = wn_buffer_span(on->vertices).address,
                              .position_stride = sizeof *vertices}};
}

sheet sheet_in_batch(sheet s, uint32_t batch)
{
    s.part.batch = batch;
    s.part.no_depth_write = batch == BATCH_GLASS;
    s.detail.double_sided = batch != BATCH_SOLID;
    return s;
}

sheet sheet_with_both_layers(sheet s)
{
    s.part.count = 6 * MESHLETS;
    s.detail.meshlet_count = MESHLETS;
    return s;
}

wn_result sheet_try_mesh(sheet s, wn_mesh_id *out)
{
    s.part.detail = &s.detail;
    const wn_mesh_desc desc = {
        .bounds = s.bounds, .lods = &(wn_lod){.parts = &s.part, .part_count = 1}, .lod_count = 1};
    return wn_scene_add_mesh(s.stage->world->scene, &desc, out);
}

wn_mesh_id sheet_mesh(sheet s)
{
    wn_mesh_id id = 0;
    assert_ok(sheet_try_mesh(s, &id));
    world_note_mesh(s.stage->world, id, &(wn_mesh_desc){0});
    return id;
}

wn_instance_id sheet_place(sheet s, wn_transform transform)
{
    return world_place(s.stage->world, sheet_mesh(s), transform);
}

/* A power of two deep, so that every way of drawing a layer gives it the same depth. */
camera_desc sheet_lens(void)
{
    return (camera_desc){.eye = {0, 0, 64},
                         .right = SHEET_CELLS,
                         .top = SHEET_CELLS,
                         .near_plane = 1,
                         .far_plane = 129,
                         .width = 3 * SHEET_CELLS,
                         .height = 3 * SHEET_CELLS,
                         .orthographic = true};
}

shot sheet_shot(sheet s, wn_view_desc desc, camera_desc lens)
{
    wn_camera camera = make_camera(lens);
    camera.samples = 1;
    return shot_create(s.stage, desc, camera);
}
