/* Many draws in one call, after WEBGL_multi_draw and its base-vertex, base-instance variant.
 *
 * Each equals a loop of single draws with the state set on the pass, except that it names its own
 * topology and index format. wn_draw_id() in the shader is the position in the call, counting empty
 * draws. If any one draw is in error nothing is drawn, and the pass stays valid:
 *
 * - WN_ERROR_INVALID_ENUM: a bad mode or type.
 * - WN_ERROR_INVALID_ARGUMENT (WebGL's invalid value): a negative draw_count, or a negative value
 *   in any list but base_vertices.
 * - WN_ERROR_INVALID_OPERATION: a list too short, an offset that is no multiple of the type's size,
 *   no index buffer, or a draw that reaches past a bound range. */
#ifndef WINNOW_MULTI_DRAW_H
#define WINNOW_MULTI_DRAW_H

#include <winnow/pass.h>

/* Draw i reads values[offset + i], during the call only. */
typedef struct wn_list {
    const int32_t *values;
    size_t length;
    size_t offset;
} wn_list;

/* Of a whole array. */
#define WN_LIST(array) ((wn_list){(array), sizeof(array) / sizeof((array)[0]), 0})

WN_API wn_result wn_multi_draw_arrays(wn_pass *pass, wn_topology mode, wn_list firsts,
                                      wn_list counts, int32_t draw_count);

WN_API wn_result wn_multi_draw_arrays_instanced(wn_pass *pass, wn_topology mode, wn_list firsts,
                                                wn_list counts, wn_list instance_counts,
                                                int32_t draw_count);

WN_API wn_result wn_multi_draw_arrays_instanced_base_instance(wn_pass *pass, wn_topology mode,
                                                              wn_list firsts, wn_list counts,
                                                              wn_list instance_counts,
                                                              wn_list base_instances,
                                                              int32_t draw_count);

/* `offsets` are bytes from the start of the range given to wn_set_index_buffer. */

WN_API wn_result wn_multi_draw_elements(wn_pass *pass, wn_topology mode, wn_list counts,
                                        wn_index_format type, wn_list offsets, int32_t draw_count);

WN_API wn_result wn_multi_draw_elements_instanced(wn_pass *pass, wn_topology mode, wn_list counts,
                                                  wn_index_format type, wn_list offsets,
                                                  wn_list instance_counts, int32_t draw_count);

WN_API wn_result wn_multi_draw_elements_instanced_base_vertex_base_instance(
    wn_pass *pass, wn_topology mode, wn_list counts, wn_index_format type, wn_list offsets,
    wn_list instance_counts, wn_list base_vertices, wn_list base_instances, int32_t draw_count);

#endif
