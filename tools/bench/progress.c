#include "bench/progress.h"

#include <stdio.h>
#include <unistd.h>

/* The cursor goes back to the margin, so that a message takes the line's place. */
#define END_OF_STATUS "\033[K\r"

void progress_begin(const char *label)
{
    (void)fprintf(stderr, "%s%s", label, isatty(STDERR_FILENO) ? END_OF_STATUS : "\n");
}

void progress_show(const char *label, uint32_t frame, uint32_t frames)
{
    if (label && isatty(STDERR_FILENO)) {
        (void)fprintf(stderr, "%s: frame %u of %u" END_OF_STATUS, label, frame + 1, frames);
    }
}

void progress_end(void)
{
    if (isatty(STDERR_FILENO)) {
        (void)fputs(END_OF_STATUS, stderr);
    }
}
