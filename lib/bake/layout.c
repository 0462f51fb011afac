#include "bake/layout.h"

#include "asset/format/rules.h"

#include <string.h>

static void find_seam_bytes(const wn_bake_desc *desc, wn_layout *layout)
{
    bool smooth[WN_MAX_VERTEX_STRIDE] = {0};
    for (uint32_t i = 0; i < desc->attribute_count; i++) {
        const wn_attribute *a = &desc->attributes[i];
        if (a == layout->position || a->semantic == WN_SEMANTIC_NORMAL ||
            a->semantic == WN_SEMANTIC_TANGENT) {
            memset(&smooth[a->offset], true,
                   (size_t)a->components * wn_component_size((wn_component_type)a->type));
        }
    }
    for (uint32_t byte = 0; byte < layout->stride; byte++) {
        if (smooth[byte]) {
            continue;
        }
        if (byte == 0 || smooth[byte - 1]) {
            layout->seams[layout->seam_count++].offset = byte;
        }
        layout->seams[layout->seam_count - 1].size++;
    }
}

wn_result wn_layout_read(const wn_host *host, const wn_bake_desc *desc, wn_layout *out)
{
    WN_REQUIRE(host, desc->attributes && desc->attribute_count <= WN_MAX_ATTRIBUTES,
               "there must be 1 to %u attributes", WN_MAX_ATTRIBUTES);
    WN_REQUIRE(host, desc->vertex_stride <= WN_MAX_VERTEX_STRIDE,
               "vertex_stride (%u) must be at most %u", desc->vertex_stride, WN_MAX_VERTEX_STRIDE);
    const wn_asset_contents layout_alone = {.attributes = desc->attributes,
                                            .attribute_count = desc->attribute_count,
                                            .vertex_stride = desc->vertex_stride};
    WN_TRY(wn_check_asset_geometry(host, &layout_alone));

    *out = (wn_layout){.stride = desc->vertex_stride};
    for (uint32_t i = 0; i < desc->attribute_count; i++) {
        const wn_attribute *a = &desc->attributes[i];
        if (a->set == 0 && a->semantic == WN_SEMANTIC_POSITION) {
            out->position = a;
        } else if (a->set == 0 && a->semantic == WN_SEMANTIC_NORMAL && a->components >= 3) {
            out->normal = a;
        } else if (a->set == 0 && a->semantic == WN_SEMANTIC_UV) {
            out->uv = a;
        } else if (a->set == 0 && a->semantic == WN_SEMANTIC_COLOUR) {
            out->colour = a;
        }
    }
    WN_REQUIRE(host, out->position, "attributes must include a position, of set 0");
    find_seam_bytes(desc, out);
    return WN_OK;
}
