#include "cli/memory_cap.h"

#include "cli/command.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static char last_words[160];
static size_t last_words_size;

unsigned long memory_cap(void)
{
    struct rlimit all;
    struct rlimit data;
    if (getrlimit(RLIMIT_AS, &all) != 0 || getrlimit(RLIMIT_DATA, &data) != 0) {
        return 0;
    }
    const rlim_t least = all.rlim_cur < data.rlim_cur ? all.rlim_cur : data.rlim_cur;
    return least == RLIM_INFINITY ? 0 : (unsigned long)(least >> 20);
}

static void give_up(int fault)
{
    static atomic_flag spoken = ATOMIC_FLAG_INIT;
    (void)fault;
    while (atomic_flag_test_and_set(&spoken)) {
        pause(); /* Another thread is ending the program. */
    }
    (void)!write(STDERR_FILENO, last_words, last_words_size);
    _exit(STATUS_FAILED);
}

void blame_crashes_on_memory_cap(void)
{
    const unsigned long cap = memory_cap();
    if (cap == 0) {
        return;
    }
    last_words_size = (size_t)snprintf(last_words, sizeof last_words,
                                       "winnow: crashed, most likely in a driver or library that "
                                       "was refused memory (memory is limited to %lu MiB)\n",
                                       cap);

    /* The main thread's own stack may be what could not grow. */
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sigaction(faults[i], &(struct sigaction){.sa_handler = give_up, .sa_flags = SA_ONSTACK},
                  NULL);
    }
}
