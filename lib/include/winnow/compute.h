/* Compute programs: the host's own shaders, dispatched in order with everything around them.
 *
 * A program gets the address of its values (see <winnow/properties.h>) as its one push constant:
 *
 *     layout(push_constant) uniform Push { Values values; };
 *
 * A program never changes, so any number of threads may dispatch it. */
#ifndef WINNOW_COMPUTE_H
#define WINNOW_COMPUTE_H

#include <winnow/properties.h>
#include <winnow/shader.h>

#define WN_MAX_CONSTANTS 32U

typedef struct wn_program wn_program;

typedef struct wn_program_desc {
    wn_spirv shader;
    const uint32_t *constants; /* The bits of the specialisation constants with ids 0, 1, ... */
    uint32_t constant_count;
} wn_program_desc;

/* Compiles the pipeline. */
WN_API wn_result wn_program_create(wn_context *context, const wn_program_desc *desc,
                                   wn_program **out);
WN_API void wn_program_destroy(wn_program *program);

/* Runs x * y * z workgroups, after all earlier commands and before all later. It changes the
 * compute descriptor set 0 if the program has textures. `properties` may be NULL for a program
 * that reads none. */
WN_API wn_result wn_cmd_dispatch(VkCommandBuffer cmd, const wn_program *program,
                                 const wn_properties *properties, uint32_t x, uint32_t y,
                                 uint32_t z);

/* Likewise, reading x, y and z from `arguments`, which has indirect usage. `offset` is in bytes and
 * a multiple of 4. What is stored must be within wn_capabilities.max_workgroups. */
WN_API wn_result wn_cmd_dispatch_indirect(VkCommandBuffer cmd, const wn_program *program,
                                          const wn_properties *properties,
                                          const wn_buffer *arguments, VkDeviceSize offset);

#endif
