/* The meshlets of parts that are large enough to gain from them, in bundles. The CPU keeps no more
 * of them than what the next update writes. */
#include "scene/meshlets.h"

#include <math.h>
#include <string.h>

/* Of the meshlets made up for a part that has positions alone. */
enum { PLAIN_TRIANGLES = 128 };

static const wn_vec4 NO_CONE = {0, 0, 0, 1};
static const double CONE_ROUNDING = 1e-5;

static uint32_t meshlet_count_of(const wn_part *part)
{
    const uint32_t given = part->detail->meshlet_count;
    return given > 0 ? given : wn_divide_up(part->count / 3, PLAIN_TRIANGLES);
}

static bool is_finite(const wn_meshlet *m)
{
    return isfinite(m->centre[0]) && isfinite(m->centre[1]) && isfinite(m->centre[2]) &&
           isfinite(m->radius) && m->radius >= 0 && isfinite(m->cone_axis[0]) &&
           isfinite(m->cone_axis[1]) && isfinite(m->cone_axis[2]) && isfinite(m->cone_cutoff);
}

wn_result wn_check_detail(const wn_host *host, const wn_part *part, const char *name)
{
#define REQUIRE(condition, rule) WN_REQUIRE(host, condition, "%s." rule, name)
    const wn_part_detail *detail = part->detail;
    if (!detail) {
        return WN_OK;
    }
    REQUIRE(part->indices.buffer && part->count % 3 == 0, "detail needs an indexed triangle list");
    REQUIRE(detail->meshlets || detail->meshlet_count == 0, "detail->meshlets must not be null");
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < detail->meshlet_count; i++) {
        const wn_meshlet *m = &detail->meshlets[i];
        REQUIRE(is_finite(m), "detail->meshlets must have finite spheres and cones");
        REQUIRE(m->triangle_count >= 1 && m->triangle_count <= WN_MAX_MESHLET_TRIANGLES,
                "detail->meshlets must each have 1 to WN_MAX_MESHLET_TRIANGLES triangles");
        REQUIRE(!detail->meshlet_vertices || m->vertex_count <= WN_MAX_MESHLET_VERTICES,
                "detail->meshlets must each have at most WN_MAX_MESHLET_VERTICES vertices");
        triangles += m->triangle_count;
    }
    REQUIRE(detail->meshlet_count == 0 || triangles == part->count / 3,
            "detail->meshlets must have as many triangles as the part");
    REQUIRE(!detail->meshlet_vertices == !detail->meshlet_triangles &&
                (detail->meshlet_vertices | detail->meshlet_triangles) % 4 == 0 &&
                (detail->meshlet_count > 0 || !detail->meshlet_vertices),
            "detail->meshlet_vertices and meshlet_triangles must come together and with meshlets, "
            "at multiples of 4");
    REQUIRE((uint32_t)detail->position_type <= WN_COMPONENT_SINT32,
            "detail->position_type must be a wn_component_type");
    const uint32_t size = wn_component_size(detail->position_type);
    REQUIRE(!detail->positions || (detail->position_stride >= 3 * size &&
                                   (detail->positions | detail->position_stride) % size == 0),
            "detail->position_stride must hold a position, and like detail->positions be a "
            "multiple of a component's size");
    return WN_OK;
#undef REQUIRE
}

uint32_t wn_bundles_for(const wn_scene *scene, const wn_part *part)
{
    const wn_part_detail *detail = part->detail;
    const bool gains = detail && (detail->meshlet_count > 0 || detail->positions) &&
                       part->count / 3 >= scene->least_expanded_triangles;
    return gains ? wn_divide_up(meshlet_count_of(part), WN_BUNDLE) : 0;
}

wn_result wn_reserve_bundles(wn_scene *scene, uint64_t more, wn_extent *out)
{
    const wn_host *host = &scene->context->host;
    wn_new_bundles *fresh = &scene->new_bundles;
    *out = wn_extents_find(&scene->used_bundles, (uint32_t)WN_MIN(more, UINT32_MAX));
    WN_CHECK(host, out->first + more <= WN_MAX_MESHLETS / WN_BUNDLE, WN_ERROR_LIMIT,
             "desc must not take the scene past WN_MAX_MESHLETS");
    for (int i = 0; i < WN_MESHLET_ARRAYS && more > 0; i++) {
        const size_t size = (size_t)(fresh->count + more) * wn_bundle_bytes(i);
        WN_TRY(WN_RESERVE(host, fresh->arrays[i], fresh->capacities[i], size));
    }
    WN_TRY(WN_RESERVE(host, fresh->places, fresh->place_capacity, fresh->place_count + (more > 0)));
    return wn_extents_reserve(host, &scene->used_bundles, 1);
}

void wn_take_bundles(wn_scene *scene, wn_extent reserved)
{
    wn_new_bundles *fresh = &scene->new_bundles;
    const bool follows = fresh->place_count > 0 && wn_next_bundle(scene) == reserved.first;
    if (reserved.count > 0 && !follows) {
        fresh->places[fresh->place_count++] = (wn_extent){.first = reserved.first};
    }
    wn_extents_take(&scene->used_bundles, reserved);
}

static double distance_between(wn_vec4 a, wn_vec4 b)
{
    const double x = (double)a.x - b.x;
    const double y = (double)a.y - b.y;
    const double z = (double)a.z - b.z;
    return sqrt(x * x + y * y + z * z);
}

static wn_vec4 cone_of(const wn_meshlet *m)
{
    const wn_vec4 cone = {m->cone_axis[0], m->cone_axis[1], m->cone_axis[2], m->cone_cutoff};
    const bool usable = fabs(distance_between(cone, NO_CONE) - 1) < CONE_ROUNDING / 2;
    return usable && cone.w >= 0 && cone.w < 1 ? cone : NO_CONE;
}

wn_vec4 wn_sphere_around(const wn_vec4 *spheres, uint32_t count)
{
    wn_vec4 low = {INFINITY, INFINITY, INFINITY, 0};
    wn_vec4 high = {-INFINITY, -INFINITY, -INFINITY, 0};
    for (const wn_vec4 *s = spheres; s < spheres + count; s++) {
        low = (wn_vec4){fminf(low.x, s->x - s->w), fminf(low.y, s->y - s->w),
                        fminf(low.z, s->z - s->w), 0};
        high = (wn_vec4){fmaxf(high.x, s->x + s->w), fmaxf(high.y, s->y + s->w),
                         fmaxf(high.z, s->z + s->w), 0};
    }
    wn_vec4 around = {(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2, 0};
    for (const wn_vec4 *s = spheres; s < spheres + count; s++) {
        around.w = fmaxf(around.w, wn_rounded_up(distance_between(around, *s) + s->w));
    }
    return around;
}

static wn_vec4 cone_around(const wn_vec4 *cones, uint32_t count)
{
    wn_vec4 sum = {0};
    for (const wn_vec4 *c = cones; c < cones + count; c++) {
        sum = (wn_vec4){sum.x + c->x, sum.y + c->y, sum.z + c->z, fmaxf(sum.w, c->w)};
    }
    const float length = (float)distance_between(sum, NO_CONE);
    if (sum.w >= 1 || length < 0.1F) {
        return NO_CONE;
    }
    wn_vec4 around = {sum.x / length, sum.y / length, sum.z / length, 0};
    double spread = 0;
    for (const wn_vec4 *c = cones; c < cones + count; c++) {
        const double chord = fmin(distance_between(around, *c) + CONE_ROUNDING, 2);
        spread = fmax(spread, 2 * asin(chord / 2) + asin((double)c->w));
    }
    around.w = (float)(sin(spread) + CONE_ROUNDING);
    return cos(spread) > 0 && around.w < 1 ? around : NO_CONE;
}

static uint32_t format_of(wn_component_type type)
{
    enum { FLOAT = WN_POSITION_FLOAT, SIGNED = WN_POSITION_SIGNED, NORM = WN_POSITION_NORMALISED };
    static const uint32_t kinds[] = {
        [WN_COMPONENT_FLOAT32] = FLOAT,         [WN_COMPONENT_FLOAT16] = FLOAT,
        [WN_COMPONENT_UNORM8] = NORM,           [WN_COMPONENT_UNORM16] = NORM,
        [WN_COMPONENT_SNORM8] = NORM | SIGNED,  [WN_COMPONENT_SINT8] = SIGNED,
        [WN_COMPONENT_SNORM16] = NORM | SIGNED, [WN_COMPONENT_SINT16] = SIGNED,
        [WN_COMPONENT_SINT32] = SIGNED};
    return kinds[type] | 8 * wn_component_size(type);
}

static WnPartSource source_of(const wn_scene *scene, const wn_part *part)
{
    const wn_part_detail *detail = part->detail;
    const VkDeviceAddress first_position =
        detail->positions + (uint64_t)((int64_t)part->base_vertex * detail->position_stride);
    const bool narrow = part->indices.type == VK_INDEX_TYPE_UINT16;
    const VkDeviceSize index_words = narrow ? part->first / 2 : part->first;
    const bool aligned = detail->position_type == WN_COMPONENT_FLOAT32 &&
                         (first_position | detail->position_stride) % 8 == 0;
    return (WnPartSource){
        .indices = detail->positions
                       ? wn_buffer_address(scene->context, part->indices.buffer) + 4 * index_words
                       : 0,
        .positions = first_position & ~(VkDeviceAddress)3,
        .meshlet_vertices = detail->meshlet_vertices,
        .meshlet_triangles = detail->meshlet_triangles,
        .first_index = narrow ? part->first % 2 : 0,
        .base_vertex = part->base_vertex,
        .first_byte = (uint32_t)(first_position & 3),
        .stride = detail->position_stride,
        .format = format_of(detail->position_type) | (aligned ? WN_POSITION_ALIGNED : 0) |
                  (narrow ? WN_INDICES_NARROW : 0)};
}

static wn_meshlet meshlet_of(const wn_part *part, uint32_t i, const WnMeshBounds *mesh)
{
    if (part->detail->meshlet_count > 0) {
        return part->detail->meshlets[i];
    }
    const uint32_t left = part->count / 3 - i * PLAIN_TRIANGLES;
    return (wn_meshlet){.centre = {mesh->centre[0], mesh->centre[1], mesh->centre[2]},
                        .radius = mesh->radius,
                        .triangle_count = (uint16_t)WN_MIN(left, PLAIN_TRIANGLES)};
}

uint32_t wn_next_bundle(const wn_scene *scene)
{
    const wn_extent *last = &scene->new_bundles.places[scene->new_bundles.place_count - 1];
    return last->first + last->count;
}

void wn_append_bundle(wn_new_bundles *fresh, const void *const contents[WN_MESHLET_ARRAYS])
{
    for (int i = 0; i < WN_MESHLET_ARRAYS; i++) {
        memcpy(fresh->arrays[i] + fresh->count * wn_bundle_bytes(i), contents[i],
               wn_bundle_bytes(i));
    }
    fresh->count++;
    fresh->places[fresh->place_count - 1].count++;
}

void wn_add_meshlets(wn_scene *scene, const WnMeshBounds *mesh, wn_scene_part *part)
{
    const wn_part_detail *detail = part->draw.detail;
    wn_new_bundles *fresh = &scene->new_bundles;
    part->first_bundle = wn_next_bundle(scene);
    part->meshlet_count = meshlet_count_of(&part->draw);
    part->grains = (detail->meshlet_count > 0 ? 1U << WN_GRAIN_MESHLETS : 0) |
                   (detail->meshlet_vertices ? 1U << WN_GRAIN_MESH_TASKS : 0) |
                   (detail->positions ? 1U << WN_GRAIN_TRIANGLES : 0);
    part->double_sided = detail->double_sided;

    const WnPartSource source = source_of(scene, &part->draw);
    uint32_t triangle = 0;
    for (uint32_t first = 0; first < part->meshlet_count; first += WN_BUNDLE) {
        const uint32_t count = WN_MIN(part->meshlet_count - first, WN_BUNDLE);
        wn_vec4 spheres[WN_BUNDLE] = {0};
        wn_vec4 cones[WN_BUNDLE] = {0};
        WnPackedMeshlet records[WN_BUNDLE] = {0};
        for (uint32_t i = 0; i < count; i++) {
            const wn_meshlet m = meshlet_of(&part->draw, first + i, mesh);
            spheres[i] = (wn_vec4){m.centre[0], m.centre[1], m.centre[2], m.radius};
            cones[i] = cone_of(&m);
            records[i] = (WnPackedMeshlet){triangle, m.first_vertex, m.first_triangle,
                                           m.vertex_count, m.triangle_count};
            triangle += m.triangle_count;
            fresh->most_triangles = WN_MAX(fresh->most_triangles, m.triangle_count);
        }
        const wn_vec4 sphere = wn_sphere_around(spheres, count);
        const wn_vec4 cone = cone_around(cones, count);
        wn_append_bundle(fresh, (const void *[]){spheres, cones, records, &sphere, &cone, &source});
    }
}

void wn_forget_new_bundles(wn_scene *scene)
{
    for (int i = 0; i < WN_MESHLET_ARRAYS; i++) {
        wn_free(&scene->context->host, scene->new_bundles.arrays[i]);
    }
    wn_free(&scene->context->host, scene->new_bundles.places);
    scene->new_bundles = (wn_new_bundles){0};
}

WnMeshletTables wn_meshlet_addresses(const wn_published *state)
{
    const wn_span *arrays = state->meshlets.arrays;
    return (WnMeshletTables){.spheres = arrays[WN_MESHLET_SPHERES].address,
                             .cones = arrays[WN_MESHLET_CONES].address,
                             .meshlets = arrays[WN_MESHLET_RECORDS].address,
                             .bundle_spheres = arrays[WN_BUNDLE_SPHERES].address,
                             .bundle_cones = arrays[WN_BUNDLE_CONES].address,
                             .bundle_sources = arrays[WN_BUNDLE_SOURCES].address};
}
