/* EXT_meshopt_compression and KHR_meshopt_compression: a buffer view that is decoded from another
 * range of bytes. meshoptimizer only asserts its preconditions, so they are checked here. */
#include "import/gltf/reader.h"

#include <inttypes.h>
#include <meshoptimizer.h>

typedef struct codec {
    const char *mode;
    int (*decode)(void *out, size_t count, size_t stride, const unsigned char *bytes, size_t size);
    uint32_t count_step, stride_step, max_stride;
} codec;

static const codec CODECS[] = {{"ATTRIBUTES", meshopt_decodeVertexBuffer, 1, 4, 256},
                               {"TRIANGLES", meshopt_decodeIndexBuffer, 3, 2, 4},
                               {"INDICES", meshopt_decodeIndexSequence, 1, 2, 4}};

typedef struct filter {
    const char *name;
    void (*apply)(void *elements, size_t count, size_t stride);
    uint32_t min_stride, max_stride;
    int since; /* As MESHOPTIMIZER_VERSION counts. */
} filter;

enum { VERTEX_CODEC_1 = 0xA1, VERTEX_CODEC_1_SINCE = 230 };

#if MESHOPTIMIZER_VERSION < 250
#define meshopt_decodeFilterColor NULL
#endif

static const filter FILTERS[] = {{"NONE", NULL, 2, 256, 0},
                                 {"OCTAHEDRAL", meshopt_decodeFilterOct, 4, 8, 0},
                                 {"QUATERNION", meshopt_decodeFilterQuat, 8, 8, 0},
                                 {"EXPONENTIAL", meshopt_decodeFilterExp, 4, 256, 0},
                                 {"COLOR", meshopt_decodeFilterColor, 4, 8, 250}};

typedef struct stream {
    const codec *codec;
    const filter *filter;
    uint64_t count, stride;
    byte_span bytes;
} stream;

static bool open_stream(gltf *g, gltf_item item, stream *s)
{
    const char *mode = gltf_string(g, item, "mode");
    const char *filter_name = gltf_has(item, "filter") ? gltf_string(g, item, "filter") : "NONE";
    *s = (stream){.count = gltf_unsigned(g, item, "count", 0),
                  .stride = gltf_unsigned(g, item, "byteStride", 0),
                  .bytes = gltf_buffer_range(g, item)};
    for (uint32_t i = 0; i < COUNT_OF(CODECS); i++) {
        s->codec = strcmp(mode, CODECS[i].mode) == 0 ? &CODECS[i] : s->codec;
    }
    for (uint32_t i = 0; i < COUNT_OF(FILTERS); i++) {
        s->filter = strcmp(filter_name, FILTERS[i].name) == 0 ? &FILTERS[i] : s->filter;
    }
    if (!s->codec || !s->filter) {
        gltf_fail(g, item, "meshopt mode \"%.40s\" with filter \"%.40s\" is unknown", mode,
                  filter_name);
        return false;
    }
    if (s->count % s->codec->count_step || s->stride % s->codec->stride_step ||
        s->stride > s->codec->max_stride || s->stride < s->filter->min_stride ||
        s->stride > s->filter->max_stride) {
        gltf_fail(g, item,
                  "meshopt mode %s with filter %s cannot have %" PRIu64 " elements of %" PRIu64
                  " bytes",
                  mode, filter_name, s->count, s->stride);
    }
    return gltf_ok(g);
}

static int version_needed(const stream *s)
{
    int codec_since =
        s->bytes.size > 0 && s->bytes.data[0] == VERTEX_CODEC_1 ? VERTEX_CODEC_1_SINCE : 0;
    return codec_since > s->filter->since ? codec_since : s->filter->since;
}

static byte_span decode(gltf *g, gltf_item view, const stream *s)
{
    uint8_t *out = gltf_scratch(g, s->count * s->stride);
    if (!out) {
        return (byte_span){0};
    }
    if (s->codec->decode(out, s->count, s->stride, s->bytes.data, s->bytes.size) != 0) {
        gltf_fail(g, view, "its meshopt data is damaged");
    } else if (s->filter->apply) {
        s->filter->apply(out, s->count, s->stride);
    }
    return (byte_span){out, s->count * s->stride};
}

byte_span gltf_view_bytes(gltf *g, gltf_item view)
{
    gltf_item compressed = gltf_extension(g, view, "KHR_meshopt_compression");
    if (!compressed.json) {
        compressed = gltf_extension(g, view, "EXT_meshopt_compression");
    }
    if (!compressed.json) {
        return gltf_buffer_range(g, view);
    }
    byte_span *decoded = &g->decoded_views[view.index];
    stream s;
    if (!decoded->data && open_stream(g, compressed, &s)) {
        int needed = version_needed(&s);
        if (needed <= MESHOPTIMIZER_VERSION) {
            *decoded = decode(g, view, &s);
        } else if (gltf_has(gltf_follow(g, view, "buffer", "buffers"), "uri")) {
            *decoded = gltf_buffer_range(g, view); /* The file's uncompressed fallback. */
        } else {
            gltf_fail(g, view,
                      "its KHR_meshopt_compression needs meshoptimizer 0.%d or later, but this "
                      "build has 0.%d",
                      needed / 10, MESHOPTIMIZER_VERSION / 10);
        }
    }
    return gltf_ok(g) ? *decoded : (byte_span){0};
}
