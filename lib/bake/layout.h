/* What the bake needs to know about the host's vertices. */
#ifndef WINNOW_BAKE_LAYOUT_H
#define WINNOW_BAKE_LAYOUT_H

#include "gpu/host.h"

#include <winnow/bake.h>

typedef struct wn_layout {
    uint32_t stride;
    const wn_attribute *position;
    const wn_attribute *normal;      /* NULL if there is none that reads as a direction. */
    const wn_attribute *uv, *colour; /* Of set 0, or NULL. */

    /* The bytes outside positions, normals and tangents. Where they differ, LODs keep a seam. */
    struct {
        uint32_t offset, size;
    } seams[WN_MAX_ATTRIBUTES + 1];
    uint32_t seam_count;
} wn_layout;

wn_result wn_layout_read(const wn_host *host, const wn_bake_desc *desc, wn_layout *out);

#endif
