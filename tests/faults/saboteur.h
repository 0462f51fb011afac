/* Allocators and Vulkan functions that refuse, one at a time, each thing that a call asks for.
 * Vulkan's functions take no user pointer, so there is one saboteur, for one thread. */
#ifndef WINNOW_TESTS_FAULTS_SABOTEUR_H
#define WINNOW_TESTS_FAULTS_SABOTEUR_H

#include "support/memory_watch.h"

typedef struct sabotage {
    const char *refused; /* NULL if nothing was. */
    wn_result result;    /* That the call must give for it, */
    bool has_fallback;   /* unless it makes do. */
    bool recorded;       /* The call put a barrier in a command buffer. */
} sabotage;

/* Each attempt at a call is refused the first request that no earlier attempt was. */
void saboteur_begin_call(void);
void saboteur_begin_attempt(bool refusing);
sabotage saboteur_end_attempt(void);

/* The next call of this function, such as "vkQueueSubmit", gives `result`. */
void saboteur_fail_next(const char *function, VkResult result);

wn_allocator saboteur_cpu(memory_watch *watch);
wn_gpu_allocator saboteur_gpu(memory_watch *watch);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL saboteur_proc_addr(VkInstance instance, const char *name);

#endif
