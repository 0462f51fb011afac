/* Says on stderr what is being measured: a line for each case, or one that a terminal rewrites. */
#ifndef WINNOW_BENCH_PROGRESS_H
#define WINNOW_BENCH_PROGRESS_H

#include <stdint.h>

void progress_begin(const char *label);
void progress_show(const char *label, uint32_t frame, uint32_t frames);
void progress_end(void);

#endif
