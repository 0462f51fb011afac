/* Command buffers and semaphores beside the fixture's own. They last until fixture_release. */
#ifndef WINNOW_TESTS_DEVICE_COMMANDS_H
#define WINNOW_TESTS_DEVICE_COMMANDS_H

#include "support/fixture.h"

/* Recording, and from a pool of its own. */
VkCommandBuffer commands_begin(fixture *f, uint32_t queue_family);

/* The semaphores are optional. */
void commands_submit(VkQueue queue, VkCommandBuffer cmd, VkSemaphore wait, VkSemaphore signal);

VkSemaphore own_semaphore(fixture *f);

#endif
