#include "render/surfaces.h"

#include "cli/gpu.h"
#include "cli/print.h"
#include "render/meshlet_marks.h"
#include "render/shaders/values.h"

#include <math.h>
#include <stdlib.h>

static const uint32_t surface_vert[] =
#include "surface.vert.inc"
    ;
static const uint32_t sunlit_frag[] =
#include "sunlit.frag.inc"
    ;
static const uint32_t shadowed_frag[] =
#include "shadowed.frag.inc"
    ;
static const uint32_t meshlets_vert[] =
#include "meshlets.vert.inc"
    ;
static const uint32_t meshlets_frag[] =
#include "meshlets.frag.inc"
    ;

static bool create_materials(wn_context *context, surfaces *s)
{
    const wn_spirv vertex = WN_SPIRV(surface_vert);
    const wn_material_desc styles[SURFACE_STYLE_COUNT] = {
        [SURFACE_SUNLIT] = {vertex, .fragment = WN_SPIRV(sunlit_frag)},
        [SURFACE_SHADOWED] = {vertex, .fragment = WN_SPIRV(shadowed_frag)},
        [SURFACE_MESHLETS] = {WN_SPIRV(meshlets_vert), .fragment = WN_SPIRV(meshlets_frag)},
        [SURFACE_REMOVED] = {vertex, WN_SPIRV(sunlit_frag), .depth_test = WN_DEPTH_NEARER},
        [SURFACE_DEPTH_ONLY] = {.vertex = vertex},
        [SURFACE_CASTER] = {vertex, .depth_clamp = true}};
    const uint32_t constants[] = {s->direct, true}; /* The second, for blending alone. */
    for (surface_style style = 0; style < SURFACE_STYLE_COUNT; style++) {
        wn_material_desc desc = styles[style];
        desc.constants = constants;
        desc.constant_count = 1;
        desc.properties = s->values;
        TRY(wn_material_create(context, &desc, &s->materials[style][ONE_SIDED]));
        desc.cull = WN_CULL_NONE;
        TRY(wn_material_create(context, &desc, &s->materials[style][DOUBLE_SIDED]));
        if (s->glass.orders && style <= SURFACE_MESHLETS) {
            desc.constant_count = COUNT_OF(constants);
            desc.blend = WN_BLEND_ALPHA;
            TRY(wn_material_create(context, &desc, &s->blended[style]));
        }
    }
    return true;
}

bool surfaces_create(wn_context *context, const model *m, const gpu_model *resident, bool direct,
                     surfaces *out)
{
    *out = (surfaces){.model = m, .resident = *resident, .direct = direct};
    out->sides = calloc(m->material_count, sizeof *out->sides);
    if (!out->sides) {
        return complain("out of memory for %u materials", m->material_count);
    }
    for (uint32_t i = 0; i < m->material_count; i++) {
        out->sides[i] = m->materials[i].double_sided ? DOUBLE_SIDED : ONE_SIDED;
    }
    TRY(wn_properties_create(context, sizeof(SurfaceValues), &out->values));
    return glass_create(m, direct, &out->glass) && create_materials(context, out);
}

void surfaces_destroy(surfaces *s)
{
    for (surface_style style = 0; style < SURFACE_STYLE_COUNT; style++) {
        wn_material_destroy(s->materials[style][ONE_SIDED]);
        wn_material_destroy(s->materials[style][DOUBLE_SIDED]);
        wn_material_destroy(s->blended[style]);
    }
    glass_destroy(&s->glass);
    wn_properties_destroy(s->values);
    wn_buffer_destroy(s->meshlet_marks);
    free(s->sides);
}

bool surfaces_paint(VkCommandBuffer cmd, wn_context *context, surfaces *s, paint chosen)
{
    s->paint = chosen;
    if (s->glass.orders && !s->glass.materials) {
        if (!glass_upload(cmd, context, s->model, &s->glass)) {
            return false;
        }
        TRY(wn_properties_set_buffer(s->values, offsetof(SurfaceValues, glass),
                                     s->glass.materials));
    }
    if (chosen != PAINT_MESHLET || s->meshlet_marks) {
        return true;
    }
    const wn_asset_contents *baked = wn_asset_get_contents(s->model->baked);
    TRY(wn_properties_set(s->values, offsetof(SurfaceValues, vertex_count), &baked->vertex_count,
                          sizeof baked->vertex_count));
    return upload_meshlet_marks(cmd, context, baked, &s->meshlet_marks) &&
           wn_properties_set_buffer(s->values, offsetof(SurfaceValues, meshlet_marks),
                                    s->meshlet_marks) == WN_OK;
}

/* From outside the haze thins out, as a model seen whole needs no help to look deep. */
bool surfaces_aim(const surfaces *s, const model_camera *camera, const double origin[3],
                  const ball *extent)
{
    const double range = distance_between(camera->position, extent->centre);
    const double visible_depth = fmin(extent->radius + 4 * range, camera->z_far);
    SurfaceValues values = {.scene = wn_scene_address(s->resident.scene),
                            .haze_start = (float)fmax(range - extent->radius, 0),
                            .haze_depth = (float)visible_depth};
    for (int i = 0; i < 3; i++) {
        values.eye[i] = (float)(camera->position[i] - origin[i]);
    }
    return wn_properties_set(s->values, 0, &values, offsetof(SurfaceValues, to_map)) == WN_OK;
}

static wn_facing facing_of(const wn_transform *transform)
{
    double determinant = 0;
    const float(*m)[4] = transform->rows;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        determinant += m[0][i] * ((double)m[1][j] * m[2][k] - (double)m[1][k] * m[2][j]);
    }
    return determinant < 0 ? WN_FACING_MIRRORED : WN_FACING_NORMAL;
}

/* The reference: a plain draw for each part in the batch, owing nothing to the culler. */
static bool draw_everything(wn_pass *pass, const surfaces *s, uint32_t batch, bool merged)
{
    const model *m = s->model;
    for (uint32_t i = 0; i < m->instance_count; i++) {
        const model_lod *finest = &m->meshes[m->instances[i].mesh].lods[0];
        for (uint32_t p = 0; p < finest->part_count; p++) {
            const model_part *part = &m->parts[finest->first_part + p];
            if ((merged ? s->sides[part->material] : part->material) == batch) {
                TRY(wn_set_facing(pass, facing_of(&m->instances[i].transform)));
                if (!gpu_model_draw_part(pass, &s->resident, m, finest->first_part + p, i)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool draw_every_pane(wn_pass *pass, const surfaces *s, const wn_material *blended)
{
    const model *m = s->model;
    for (const pane *at = s->glass.panes; at < s->glass.panes + s->glass.pane_count; at++) {
        const model_instance *instance = &m->instances[at->instance];
        const model_lod *finest = &m->meshes[instance->mesh].lods[0];
        TRY(wn_set_facing(pass, facing_of(&instance->transform)));
        for (uint32_t p = finest->first_part; p < finest->first_part + finest->part_count; p++) {
            const uint32_t material = m->parts[p].material;
            if (!is_blended(m, material)) {
                continue;
            }
            TRY(wn_properties_set(s->values, offsetof(SurfaceValues, material), &material,
                                  sizeof material));
            TRY(wn_set_material(pass, blended, NULL));
            if (!gpu_model_draw_part(pass, &s->resident, m, p, at->instance)) {
                return false;
            }
        }
    }
    return true;
}

static bool set_colour(const surfaces *s, surface_style style, uint32_t material, wn_phase phase)
{
    const model_material *source = &s->model->materials[material];
    const float *colour = source->tint ? source->tint : source->colour;
    uint32_t albedo = ALBEDO_GIVEN;
    if (style == SURFACE_REMOVED) {
        colour = removed_colour();
    } else if (s->paint == PAINT_PHASE) {
        colour = phase_colour(phase);
    } else if (s->paint == PAINT_INSTANCE) {
        albedo = ALBEDO_BY_INSTANCE;
    } else if (s->paint == PAINT_LOD) {
        albedo = ALBEDO_BY_LOD;
    } else if (is_blended(s->model, material)) {
        albedo = ALBEDO_BY_GLASS;
    }
    TRY(wn_properties_set(s->values, offsetof(SurfaceValues, albedo), &albedo, sizeof albedo));
    TRY(wn_properties_set(s->values, offsetof(SurfaceValues, colour), colour, sizeof(float[3])));
    return true;
}

bool surfaces_draw(wn_pass *pass, const surfaces *s, surface_style style, const wn_view *view,
                   wn_phase phase)
{
    /* A caster has no colour, so its materials come down to two batches. */
    const bool merged = style == SURFACE_CASTER;
    const uint32_t batch_count = merged ? SIDEDNESS_COUNT : s->model->material_count;
    bool drawn = gpu_model_bind(pass, &s->resident);
    for (uint32_t batch = 0; drawn && batch < batch_count; batch++) {
        if (!merged && is_blended(s->model, batch)) {
            continue;
        }
        if (!merged && !set_colour(s, style, batch, phase)) {
            return false;
        }
        TRY(wn_set_material(pass, s->materials[style][merged ? batch : s->sides[batch]], NULL));
        drawn = s->direct ? draw_everything(pass, s, batch, merged)
                          : wn_cmd_draw_view(pass, view, batch, phase) == WN_OK;
    }
    return drawn;
}

bool surfaces_draw_glass(wn_pass *pass, const surfaces *s, surface_style style, const wn_view *view)
{
    if (!s->glass.orders) {
        return true;
    }
    if (!gpu_model_bind(pass, &s->resident) ||
        !set_colour(s, style, s->glass.batch, WN_PHASE_LATE)) {
        return false;
    }
    if (s->direct) {
        return draw_every_pane(pass, s, s->blended[style]);
    }
    TRY(wn_set_material(pass, s->blended[style], NULL));
    return wn_cmd_draw_view(pass, view, s->glass.batch, WN_PHASE_LATE) == WN_OK;
}
