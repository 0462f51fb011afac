/* Whatever the bytes, the glTF reader refuses them or gives a sound model. */
#include "import/gltf/gltf.h"

#include "../import/checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    model m = {0};
    /* With the free allowance spent, a run tries many inputs instead of filling memory. */
    const builder out = {
        .model = &m, .why = &(failure){0}, .bytes_read = size, .bytes_claimed = MODEL_FREE_BYTES};
    /* No URI leads anywhere from a folder that does not exist. */
    if (gltf_load(&out, "no such folder/input.gltf", (byte_span){data, size})) {
        assert_sound(&m);
    }
    model_free(&m);
    return 0;
}
