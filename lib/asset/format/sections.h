/* The container: a header, a table of sections, and their bytes. It knows nothing of meaning. */
#ifndef WINNOW_ASSET_SECTIONS_H
#define WINNOW_ASSET_SECTIONS_H

#include "gpu/host.h"

#include <winnow/asset_file.h>

/* Refuses the file, with the reason, unless `condition` holds. */
#define WN_VALID(host, condition, ...) WN_CHECK(host, condition, WN_ERROR_INVALID_FILE, __VA_ARGS__)

/* Whether this is a whole file of a known version. `start` holds a header, or all `size` bytes. */
wn_result wn_check_header(const wn_host *host, const void *start, uint64_t size);

/* Points `out` into a file whose header has been checked. */
wn_result wn_find_sections(const wn_host *host, const void *file, wn_asset_contents *out);

/* The header and table that a file of these contents starts with, all but the checksum. */
typedef struct wn_file_plan {
    wn_asset_header header;
    wn_asset_section table[WN_SECTION_TYPE_COUNT];
} wn_file_plan;

wn_result wn_plan_file(const wn_host *host, const wn_asset_contents *contents, wn_file_plan *out);

/* Sets every one of the plan's bytes. */
void wn_write_file(const wn_file_plan *plan, const wn_asset_contents *contents, uint8_t *file);

#endif
