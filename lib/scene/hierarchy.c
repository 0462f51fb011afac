/* A mesh's hierarchy of meshlets, which stands in for its finer LODs. internal/cut.glsl has the
 * layout of its groups. */
#include "scene/meshlets.h"

#include <math.h>
#include <string.h>

/* So that rounding never lets a bundle's test reject what a meshlet's would keep. The second
 * is for a mesh that lies far from its own origin, where centres round by more than that. */
static const float BUNDLE_MARGIN = 1.001F;
static const float COORDINATE_MARGIN = 2e-6F;

static const wn_meshlet_group SOURCE = {.error = 0};
static const wn_meshlet_group NO_REPLACER = {.error = INFINITY};

static const wn_meshlet_group *own_group(const wn_part_detail *detail, uint32_t meshlet)
{
    const uint32_t group = detail->links[meshlet].made_from;
    return group == WN_ASSET_NONE ? &SOURCE : &detail->groups[group];
}

static const wn_meshlet_group *replacer_of(const wn_part_detail *detail, uint32_t meshlet)
{
    const uint32_t group = detail->links[meshlet].replaced_by;
    return group == WN_ASSET_NONE ? &NO_REPLACER : &detail->groups[group];
}

static wn_result check_links(const wn_host *host, const wn_part_detail *detail, const char *name)
{
    WN_REQUIRE(host, detail && detail->meshlet_count > 0 && detail->links,
               "%s must have a detail with meshlets and links", name);
    WN_REQUIRE(host, detail->groups || detail->group_count == 0,
               "%s.detail->groups must not be null", name);
    for (uint32_t i = 0; i < detail->meshlet_count; i++) {
        const uint32_t ends[] = {detail->links[i].made_from, detail->links[i].replaced_by};
        for (size_t end = 0; end < WN_COUNT_OF(ends); end++) {
            WN_REQUIRE(
                host,
                ends[end] == WN_ASSET_NONE ||
                    (ends[end] < detail->group_count &&
                     wn_meshlet_group_is_valid(&detail->groups[ends[end]])),
                "%s.detail->links[%u] must name groups with finite spheres and errors above 0",
                name, i);
        }
        WN_REQUIRE(host, own_group(detail, i)->error <= replacer_of(detail, i)->error,
                   "%s.detail->links[%u] must not lead to a smaller error", name, i);
    }
    return WN_OK;
}

wn_result wn_check_hierarchy_part(const wn_scene *scene, const wn_part *part, const char *name,
                                  uint64_t *bundles)
{
    WN_TRY(check_links(&scene->context->host, part->detail, name));
    *bundles += 2ULL * wn_divide_up(part->detail->meshlet_count, WN_BUNDLE);
    return WN_OK;
}

static wn_vec4 sphere_of(const wn_meshlet_group *group)
{
    return (wn_vec4){group->centre[0], group->centre[1], group->centre[2], group->radius};
}

static void add_twin(wn_new_bundles *fresh, const wn_part_detail *detail, uint32_t first)
{
    const uint32_t count = WN_MIN(detail->meshlet_count - first, WN_BUNDLE);
    wn_vec4 own[WN_BUNDLE] = {0};
    wn_vec4 replacers[WN_BUNDLE] = {0};
    wn_vec4 errors[WN_BUNDLE] = {0};
    wn_vec4 that_count[2 * WN_BUNDLE] = {0};
    uint32_t counted = 0;
    wn_vec4 extremes = {INFINITY, 0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const wn_meshlet_group *group = own_group(detail, first + i);
        const wn_meshlet_group *replacer = replacer_of(detail, first + i);
        own[i] = that_count[counted] = sphere_of(group);
        counted += group != &SOURCE;
        replacers[i] = that_count[counted] = sphere_of(replacer);
        counted += replacer != &NO_REPLACER;
        errors[i] = (wn_vec4){group->error, replacer->error, 0, 0};
        extremes.x = fminf(extremes.x, group->error / BUNDLE_MARGIN);
        extremes.y = fmaxf(extremes.y, replacer->error * BUNDLE_MARGIN);
    }
    wn_vec4 around = wn_sphere_around(that_count, WN_MAX(counted, 1));
    around.w = around.w * BUNDLE_MARGIN +
               COORDINATE_MARGIN * (fabsf(around.x) + fabsf(around.y) + fabsf(around.z));
    wn_append_bundle(
        fresh, (const void *[]){own, replacers, errors, &around, &extremes, &(WnPartSource){0}});
}

void wn_add_hierarchy_part(wn_scene *scene, const WnMeshBounds *mesh, wn_scene_part *part)
{
    const wn_part_detail *detail = part->draw.detail;
    wn_add_meshlets(scene, mesh, part);
    part->first_twin = wn_next_bundle(scene);
    for (uint32_t first = 0; first < detail->meshlet_count; first += WN_BUNDLE) {
        add_twin(&scene->new_bundles, detail, first);
    }
    scene->new_bundles.has_hierarchy = true;
}

uint32_t wn_meshlets_needed(const wn_part_detail *detail, float tolerated)
{
    uint32_t count = detail->meshlet_count;
    while (count > 1 && replacer_of(detail, count - 1)->error <= tolerated) {
        count--;
    }
    return count;
}
