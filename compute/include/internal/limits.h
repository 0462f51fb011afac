/* Sizes that the kernels and the C that launches them agree on. */
#ifndef WINNOW_INTERNAL_LIMITS_H
#define WINNOW_INTERNAL_LIMITS_H

/* What every Vulkan device allows. */
#define WN_MAX_PUSH_BYTES 128U
#define WN_MAX_DISPATCH 65535U

/* In one pass of the sort. A narrow one also has no more than a digit to a thread. */
#define WN_MAX_NARROW_DIGITS 256U
#define WN_MAX_DIGITS_A_THREAD 4U

/* Bits of a kernel's variant, each a specialisation that only its users pay for. */
#define WN_VARIANT_SHARED_GRID 1U /* Several jobs divide one grid by how much each has to do. */
#define WN_VARIANT_STEREO 2U
#define WN_VARIANT_EARLY 4U
#define WN_VARIANT_LATE 8U
#define WN_VARIANT_REMAINDERS 16U /* The scene has double positions. */
#define WN_VARIANT_OWN_BOUNDS 32U /* Some instance has had its bounds overridden. */
#define WN_VARIANTS 64U

#endif
