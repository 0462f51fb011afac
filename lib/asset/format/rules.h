/* What a file's records must obey. A checksum finds accidents; these hold against intent as well.
 */
#ifndef WINNOW_ASSET_RULES_H
#define WINNOW_ASSET_RULES_H

#include "asset/format/sections.h"

#include <math.h>

/* Attributes, and meshes and hierarchies down to their indices. */
wn_result wn_check_asset_geometry(const wn_host *host, const wn_asset_contents *contents);

/* Names, materials, nodes, instances and cameras. */
wn_result wn_check_asset_scene(const wn_host *host, const wn_asset_contents *contents);

/* False for a NaN as well. */
static inline bool wn_all_within(const float *values, size_t count, float limit)
{
    bool within = true;
    for (size_t i = 0; i < count; i++) {
        within &= fabsf(values[i]) <= limit;
    }
    return within;
}

#endif
