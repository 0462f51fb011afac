/* Holds shots' pictures against drawing everything, bit for bit and sample for sample. It compares
 * on the GPU and reads back once, so frames stay in flight. */
#ifndef WINNOW_TESTS_SUPPORT_REFEREE_H
#define WINNOW_TESTS_SUPPORT_REFEREE_H

#include "support/stage.h"

typedef struct referee referee;

/* Lasts until fixture_release. */
referee *referee_create(fixture *f);

/* Records the check of a shot that has just been drawn. `label` names it in a failure. */
void referee_check(referee *r, const shot *s, const char *label);

/* Waits for the checks since the last call, prints those that failed and returns their number. */
uint32_t referee_faults(referee *r);

/* As shot_frame, and the picture must be right. */
outputs refereed_frame(referee *r, const shot *s);

#endif
