/* Sizes that the kernels and the C that launches them agree on. */
#ifndef WINNOW_INTERNAL_LIMITS_H
#define WINNOW_INTERNAL_LIMITS_H

/* What every Vulkan device allows. */
#define WN_MAX_PUSH_BYTES 128U
#define WN_MAX_DISPATCH 65535U

#define WN_MAX_DIGITS 256U /* In one pass of the sort. */

#endif
