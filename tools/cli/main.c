#include "cli/command.h"
#include "cli/memory_cap.h"
#include "cli/print.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    const char *summary;
    status (*run)(int argc, char **argv);
} commands[] = {
    {"render", "Cull and draw a scene, and say what was culled", render_command},
    {"view", "Fly through a scene in a window, and watch it being culled", view_command},
    {"bake", "Turn a model into a .wnw file, with LODs and meshlets", bake_command},
    {"info", "Count what a scene holds", info_command},
    {"bench", "Time the cull beside a baseline", bench_command},
};

static void print_help(void)
{
    printf("Usage: winnow COMMAND [INPUT] [OPTIONS]\n\n"
           "GPU-driven culling for Vulkan.\n\n"
           "Commands:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        printf("  %-8s%s\n", commands[i].name, commands[i].summary);
    }
    printf("\n'winnow COMMAND --help' lists a command's options. Try: winnow render city -o "
           "city.png\n");
}

static status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        complain("a command is needed; see 'winnow --help'");
        return STATUS_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        print_help();
        return STATUS_SHOWED_HELP;
    }
    if (strcmp(name, "--version") == 0) {
        printf("winnow %s\n", WINNOW_VERSION);
        return STATUS_OK;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0) {
            return commands[i].run(argc - 2, argv + 2);
        }
    }
    complain("unknown command '%s'; see 'winnow --help'", name);
    return STATUS_USAGE;
}

int main(int argc, char **argv)
{
    /* A file-size limit should fail a write, as a full disk does, rather than kill us midway. */
    (void)signal(SIGXFSZ, SIG_IGN);
    blame_crashes_on_memory_cap();

    const status result = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output: %s", strerror(errno));
        return STATUS_FAILED;
    }
    return result == STATUS_SHOWED_HELP ? STATUS_OK : (int)result;
}
