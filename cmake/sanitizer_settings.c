/* Keeps the sanitizers' reports to Winnow's own faults. */
#include <dlfcn.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the runtime's names. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_options(void);
const char *__ubsan_default_options(void);
const char *__tsan_default_suppressions(void);

const char *__lsan_default_suppressions(void)
{
    return "leak:libLLVM\n"
           "leak:libVkLayer_khronos_validation\n";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

const char *__ubsan_default_options(void)
{
    return "print_stacktrace=1";
}

/* Lavapipe orders its own threads with atomics that the sanitizer does not see. */
const char *__tsan_default_suppressions(void)
{
    return "race:libvulkan_lvp.so\n";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Once the loader unloads a driver, what the driver's globals point to looks leaked, and has no
 * library name left to suppress it by. */
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
