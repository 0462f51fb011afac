/* Append and counter buffers as shaders see them. Read as both C and GLSL; shaders get the
 * functions too from <winnow/counter.glsl>. */
#ifndef WINNOW_COUNTER_H
#define WINNOW_COUNTER_H

#include "winnow/shared.h"

WN_BLOCK(WnCounterState)
{
    wn_int count; /* From 0 to the capacity, except while a dispatch runs. */
    wn_uint overflow;
    wn_uint underflow;
};

WN_STRUCT(WnCounter)
{
    WN_POINTER(WnCounterState) state;
    wn_uint capacity;
    wn_uint unused;
};

/* Declares `name`, a buffer of `type` with its counter, for wn_properties_set_counted_buffer to
 * fill in. `alignment` is the type's in std430. Element i is `elements.at[i]`. */
#ifdef VULKAN
/* clang-format off */
#define WN_COUNTED(name, type, alignment) \
    WN_ARRAY(name##Elements, type, alignment) \
    struct name { WnCounter counter; name##Elements elements; }; \
    WN_COUNTED_FUNCTIONS(name, type)
/* clang-format on */
#ifndef WN_COUNTED_FUNCTIONS
#define WN_COUNTED_FUNCTIONS(name, type)
#endif
#else
typedef struct WnCounted {
    WnCounter counter;
    uint64_t elements;
} WnCounted;
#define WN_COUNTED(name, type, alignment) typedef WnCounted name;
#endif

#endif
