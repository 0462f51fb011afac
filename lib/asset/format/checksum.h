#ifndef WINNOW_ASSET_CHECKSUM_H
#define WINNOW_ASSET_CHECKSUM_H

#include <winnow/asset_layout.h>

uint64_t wn_xxh64(const void *data, size_t size);

/* What the header of this file should hold. `size` is no less than a header's. */
static inline uint64_t wn_file_checksum(const void *file, size_t size)
{
    const size_t skipped = offsetof(wn_asset_header, version);
    return wn_xxh64((const uint8_t *)file + skipped, size - skipped);
}

#endif
