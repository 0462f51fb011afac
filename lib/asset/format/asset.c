/* An asset's life. However its bytes arrive, they pass the same rules. */
#include "asset/format/checksum.h"
#include "asset/format/rules.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32 /* Where a long has 32 bits. */
#define TELL _ftelli64
#else
#define TELL ftell
#endif

struct wn_asset {
    wn_host host;
    const void *data;
    size_t size;
    uint8_t *owned; /* The data, unless that is borrowed. */
    wn_asset_contents contents;
};

static wn_asset empty_asset(const wn_asset_desc *desc)
{
    const wn_asset_desc given = desc ? *desc : (wn_asset_desc){0};
    return (wn_asset){.host = wn_host_with(given.logger, given.allocator)};
}

/* Not zeroed: that would cost as much as the checksum. */
static wn_result own_bytes(wn_asset *asset, uint64_t size)
{
    WN_CHECK(&asset->host, (size_t)size == size, WN_ERROR_OUT_OF_MEMORY,
             "the file is too large for this process");
    size_t capacity = 0;
    WN_TRY(wn_reserve(&asset->host, (void *)&asset->owned, &capacity, (size_t)size, 1));
    asset->data = asset->owned;
    asset->size = (size_t)size;
    return WN_OK;
}

static wn_result check_checksum(const wn_asset *asset)
{
    const wn_asset_header *header = asset->data;
    WN_VALID(&asset->host, header->checksum == wn_file_checksum(asset->data, asset->size),
             "the file is damaged or has been altered: its checksum does not match");
    return WN_OK;
}

static wn_result take_file(wn_asset *asset, FILE *file)
{
    const wn_host *host = &asset->host;
    wn_asset_header header;
    const size_t got = fread(&header, 1, sizeof header, file);
    const int64_t end = ferror(file) || fseek(file, 0, SEEK_END) != 0 ? -1 : TELL(file);
    WN_CHECK(host, end >= 0 && fseek(file, 0, SEEK_SET) == 0, WN_ERROR_IO,
             "the file cannot be read: %s", strerror(errno));

    /* Before anything is allocated on the header's word. */
    WN_TRY(wn_check_header(host, &header, got < sizeof header ? got : (uint64_t)end));
    WN_TRY(own_bytes(asset, header.size));
    WN_CHECK(host,
             fread(asset->owned, 1, asset->size, file) == asset->size &&
                 memcmp(asset->owned, &header, sizeof header) == 0,
             WN_ERROR_IO, "the file cannot be read: %s",
             ferror(file) ? strerror(errno) : "it changed meanwhile");
    return check_checksum(asset);
}

static wn_result take_memory(wn_asset *asset, const void *data, size_t size)
{
    WN_TRY(wn_check_header(&asset->host, data, size));
    asset->data = data;
    asset->size = size;
    if ((uintptr_t)data % WN_ASSET_ALIGNMENT != 0) {
        WN_TRY(own_bytes(asset, size));
        memcpy(asset->owned, data, size);
    }
    return check_checksum(asset);
}

static wn_result take_contents(wn_asset *asset, const wn_asset_contents *contents)
{
    wn_file_plan plan;
    WN_TRY(wn_plan_file(&asset->host, contents, &plan));
    WN_TRY(own_bytes(asset, plan.header.size));
    wn_write_file(&plan, contents, asset->owned);
    return WN_OK;
}

static wn_result publish(wn_asset *asset, wn_asset **out)
{
    const wn_host *host = &asset->host;
    WN_TRY(wn_find_sections(host, asset->data, &asset->contents));
    WN_TRY(wn_check_asset_geometry(host, &asset->contents));
    WN_TRY(wn_check_asset_scene(host, &asset->contents));
    wn_asset *kept = wn_allocate(host, 1, sizeof *kept);
    if (!kept) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    *kept = *asset;
    *out = kept;
    return WN_OK;
}

static wn_result finish(wn_asset *asset, wn_result taken, wn_asset **out)
{
    const wn_result result = taken == WN_OK ? publish(asset, out) : taken;
    if (result != WN_OK) {
        wn_free(&asset->host, asset->owned);
    }
    return result;
}

wn_result wn_asset_open_file(const char *path, const wn_asset_desc *desc, wn_asset **out)
{
    wn_asset asset = empty_asset(desc);
    WN_REQUIRE(&asset.host, path && out, "path and out must not be null");
    FILE *file = fopen(path, "rb");
    WN_CHECK(&asset.host, file, WN_ERROR_IO, "the file cannot be opened: %s", strerror(errno));
    const wn_result taken = take_file(&asset, file);
    (void)fclose(file);
    return finish(&asset, taken, out);
}

wn_result wn_asset_open_memory(const void *data, size_t size, const wn_asset_desc *desc,
                               wn_asset **out)
{
    wn_asset asset = empty_asset(desc);
    WN_REQUIRE(&asset.host, (data || size == 0) && out, "data and out must not be null");
    return finish(&asset, take_memory(&asset, data, size), out);
}

wn_result wn_asset_create(const wn_asset_contents *contents, const wn_asset_desc *desc,
                          wn_asset **out)
{
    wn_asset asset = empty_asset(desc);
    WN_REQUIRE(&asset.host, contents && out, "contents and out must not be null");
    return finish(&asset, take_contents(&asset, contents), out);
}

void wn_asset_destroy(wn_asset *asset)
{
    if (asset) {
        const wn_host host = asset->host;
        wn_free(&host, asset->owned);
        wn_free(&host, asset);
    }
}

const wn_asset_contents *wn_asset_get_contents(const wn_asset *asset)
{
    return asset ? &asset->contents : NULL;
}

const void *wn_asset_data(const wn_asset *asset)
{
    return asset ? asset->data : NULL;
}

size_t wn_asset_size(const wn_asset *asset)
{
    return asset ? asset->size : 0;
}

const char *wn_asset_name(const wn_asset *asset, uint32_t name)
{
    return asset && name < asset->contents.names_size ? asset->contents.names + name : NULL;
}

const wn_attribute *wn_asset_find_attribute(const wn_asset *asset, wn_semantic semantic,
                                            uint32_t set)
{
    for (uint32_t i = 0; asset && i < asset->contents.attribute_count; i++) {
        const wn_attribute *attribute = &asset->contents.attributes[i];
        if (attribute->semantic == (uint32_t)semantic && attribute->set == set) {
            return attribute;
        }
    }
    return NULL;
}
