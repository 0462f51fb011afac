/* GPU time for each pass of a frame, read back without waiting. */
#ifndef WINNOW_RENDER_STOPWATCH_H
#define WINNOW_RENDER_STOPWATCH_H

#include <winnow/device.h>

enum { MOST_LAPS = 15, STOPWATCH_FRAMES = 2 /* As many as the device keeps in flight. */ };

typedef struct laps {
    uint32_t count;
    const char *names[MOST_LAPS];
    float microseconds[MOST_LAPS];
} laps;

typedef struct stopwatch {
    const wn_device_handles *handles;
    VkQueryPool stamps; /* Null on a device without timestamps, which gets no laps. */
    laps in_flight[STOPWATCH_FRAMES];
    uint32_t slot;
    laps finished; /* Of the newest frame that has completed. */
} stopwatch;

/* `out` is to be destroyed even after a failure, once the GPU is idle. */
bool stopwatch_create(const wn_device_handles *handles, stopwatch *out);
void stopwatch_destroy(stopwatch *s);

/* First in a frame's command buffer. */
bool stopwatch_start(VkCommandBuffer cmd, stopwatch *s);

/* Outside a render pass: gives a static name to all since the last lap. `s` may be NULL. */
void stopwatch_lap(VkCommandBuffer cmd, stopwatch *s, const char *name);

#endif
