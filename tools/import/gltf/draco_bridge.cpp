#include "import/gltf/draco_bridge.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

struct draco_mesh : draco::Mesh {
};

static draco::DecoderBuffer buffer_of(const uint8_t *bytes, size_t size)
{
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    return buffer;
}

bool draco_peek(const uint8_t *bytes, size_t size, draco_counts *claimed)
try {
    draco::DecoderBuffer buffer = buffer_of(bytes, size);
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 ||
        header.version_minor != 2) {
        return false;
    }
    draco::GeometryMetadata metadata;
    if (header.flags & METADATA_FLAG_MASK &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
        return false;
    }
    auto read = [&](uint32_t &count) { return draco::DecodeVarint(&count, &buffer); };
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        return read(claimed->triangles) && read(claimed->vertices);
    }
    uint8_t traversal = 0;
    return buffer.Decode(&traversal) && read(claimed->vertices) && read(claimed->triangles);
} catch (const std::exception &) {
    return false;
}

draco_mesh *draco_decode(const uint8_t *bytes, size_t size, draco_counts *counts)
try {
    draco::DecoderBuffer buffer = buffer_of(bytes, size);
    auto mesh = std::make_unique<draco_mesh>();
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get()).ok()) {
        return nullptr;
    }
    *counts = {mesh->num_faces(), mesh->num_points()};
    return mesh.release();
} catch (const std::exception &) {
    return nullptr;
}

void draco_free(draco_mesh *mesh)
{
    delete mesh;
}

void draco_copy_indices(const draco_mesh *mesh, uint32_t *out)
{
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
        for (draco::PointIndex corner : mesh->face(face)) {
            *out++ = corner.value();
        }
    }
}

draco_format draco_attribute_format(const draco_mesh *mesh, uint32_t id)
{
    /* By draco::DataType, up to DT_FLOAT32. */
    static const uint32_t gltf_types[] = {0, 5120, 5121, 5122, 5123, 0, 5125, 0, 0, 5126};
    const draco::PointAttribute *attribute = mesh->GetAttributeByUniqueId(id);
    if (!attribute || attribute->data_type() > draco::DT_FLOAT32) {
        return {};
    }
    return {gltf_types[attribute->data_type()], static_cast<uint32_t>(attribute->num_components())};
}

bool draco_copy_attribute(const draco_mesh *mesh, uint32_t id, uint8_t *out)
{
    const draco::PointAttribute *attribute = mesh->GetAttributeByUniqueId(id);
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < mesh->num_points()) {
        return false;
    }
    for (draco::PointIndex point(0); point < mesh->num_points(); ++point) {
        if (attribute->mapped_index(point).value() >= attribute->size()) {
            return false;
        }
        attribute->GetMappedValue(point, out);
        out += attribute->byte_stride();
    }
    return true;
}
