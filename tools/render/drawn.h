/* Which instances a view's commands draw anything of. The list alone does not tell: culling inside
 * an instance may leave nothing of it. */
#ifndef WINNOW_RENDER_DRAWN_H
#define WINNOW_RENDER_DRAWN_H

#include <winnow/view.h>

typedef struct drawn_commands {
    const wn_view *view;
    wn_readback *list, *ranges; /* Each range's count, its commands and any list of its own. */
} drawn_commands;

/* After the view's last cull. `out` starts zeroed, and is to be destroyed even after a failure. */
bool drawn_record(VkCommandBuffer cmd, wn_context *context, const wn_view *view,
                  drawn_commands *out);
void drawn_destroy(drawn_commands *d);

/* Once that frame has completed: sets a flag for each, by instance index. */
void drawn_mark(const drawn_commands *d, bool *instances);

#endif
