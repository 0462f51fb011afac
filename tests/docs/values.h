/* Quoted by docs/compute.md. */
/* clang-format off */
#include "winnow/counter.h"

WN_ARRAY(Heights, float, 4) /* The name, the element and its alignment. */
WN_COUNTED(Points, wn_vec4, 16)
WN_BLOCK(Values) { wn_vec4 wind; Points points; WN_POINTER(Heights) heights; };
