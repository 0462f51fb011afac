/* A target as passes see it. */
#ifndef WINNOW_GPU_TARGET_H
#define WINNOW_GPU_TARGET_H

#include <winnow/target.h>

/* Refuses one of another context, or outside its render pass. */
wn_result wn_target_check_begun(const wn_context *context, const wn_target *target);

#endif
