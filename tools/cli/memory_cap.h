/* Running under `ulimit -v` or `ulimit -d`. Winnow reports the memory that it is refused, but
 * drivers and C++ libraries mostly crash. */
#ifndef WINNOW_CLI_MEMORY_CAP_H
#define WINNOW_CLI_MEMORY_CAP_H

/* In MiB; 0 if there is none. */
unsigned long memory_cap(void);

/* If there is one, a crash from now on ends the program with one line and STATUS_FAILED. */
void blame_crashes_on_memory_cap(void);

#endif
