/* winnow view in a real window: Xvfb shows it, xdotool works it, and the test reads the screen. */
#include "harness.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SKIPPED = 77, NOT_FOUND = 127, PATIENCE_SECONDS = 60 };

static pid_t server, viewer;

/* With its standard output in that file. */
static pid_t start(const char *const *arguments, const char *output)
{
    const pid_t child = fork();
    if (child == 0) {
        dup2(open(output, O_WRONLY | O_CREAT, 0600), STDOUT_FILENO);
        execvp(arguments[0], (char *const *)arguments);
        _exit(NOT_FOUND);
    }
    return child;
}

static int finish(pid_t child)
{
    int ending;
    return waitpid(child, &ending, 0) == child && WIFEXITED(ending) ? WEXITSTATUS(ending) : -1;
}

#define XDOTOOL(...)                                                                               \
    assert_int_equal(finish(start(ARGUMENTS("xdotool", __VA_ARGS__), "/dev/null")), 0)

#define AWAIT(condition)                                                                           \
    for (const time_t since = time(NULL); !(condition);) {                                         \
        if (time(NULL) - since > PATIENCE_SECONDS) {                                               \
            fail_msg("it never came to %s", #condition);                                           \
        }                                                                                          \
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);                                  \
    }

/* Xvfb keeps its screen in an XWD file: a header of big-endian words, a palette, and then BGRX. */
static rgb pixel(uint32_t x, uint32_t y)
{
    enum { HEADER_BYTES = 0, ROW_BYTES = 12, PALETTE_LENGTH = 19, PALETTE_ENTRY_BYTES = 12 };
    const int screen = open("Xvfb_screen0", O_RDONLY);
    uint32_t header[PALETTE_LENGTH + 1];
    assert_int_equal(read(screen, header, sizeof header), sizeof header);
    const uint32_t at = ntohl(header[HEADER_BYTES]) +
                        ntohl(header[PALETTE_LENGTH]) * PALETTE_ENTRY_BYTES +
                        ntohl(header[ROW_BYTES]) * y + 4 * x;
    uint8_t bgr[3];
    assert_int_equal(pread(screen, bgr, sizeof bgr, at), sizeof bgr);
    close(screen);
    return (rgb){bgr[2], bgr[1], bgr[0]};
}

static bool is_red(rgb c)
{
    return c.r > c.g + 50 && c.r > c.b + 50;
}

static bool is_green(rgb c)
{
    return c.g > c.r + 50 && c.g > c.b + 50;
}

static bool is_grey(rgb c)
{
    return c.r > 0 && c.r == c.g && c.g == c.b;
}

static bool is_removed(rgb c)
{
    return c.r > c.g && c.b > c.g && !is_red(c);
}

static bool is_sky(rgb c)
{
    return c.r > 80 && c.b > c.g && c.g > c.r;
}

static bool is_backdrop(rgb c)
{
    return c.b > 0 && c.b < 60;
}

static bool row_has_frustum(uint32_t y, uint32_t width)
{
    for (uint32_t x = 0; x < width; x++) {
        const rgb c = pixel(x, y);
        if (c.r == 255 && c.g > 200 && c.b == 0) {
            return true;
        }
    }
    return false;
}

static bool found_display(void)
{
    FILE *file = fopen("display", "r");
    char name[16] = ":";
    const bool found = file && fgets(name + 1, sizeof name - 1, file);
    if (file) {
        (void)fclose(file);
    }
    name[strcspn(name, "\n")] = '\0';
    return found && setenv("DISPLAY", name, true) == 0 && unsetenv("WAYLAND_DISPLAY") == 0;
}

#define SCENE "quads.gltf", "--eye", "0,0,0", "--target", "0,0,-8"

static void keys_and_mouse_change_what_the_window_shows(void **state)
{
    (void)state;
    const quad quads[] = {{"wall", {0, 0, -6}, .half_size = 2},
                          {"hidden", {0, 0, -10}, .double_sided = true},
                          {"behind", {20, 0, 10}, .half_size = 1}};
    write_quads(quads, COUNT_OF(quads));
    server = start(ARGUMENTS("Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-fbdir", ".",
                             "-nolisten", "tcp", "-noreset", "-nocursor"),
                   "display");
    AWAIT(found_display());
    viewer = start(ARGUMENTS(WINNOW_PROGRAM, "view", SCENE, "--size", "160x120", "--validate",
                             "--drawn", "drawn.txt", "-o", "view.png"),
                   "/dev/null");

    AWAIT(is_backdrop(pixel(8, 8)));
    XDOTOOL("mousemove", "10", "10", "key", "h");
    AWAIT(is_sky(pixel(8, 8)) && is_red(pixel(80, 60)));
    XDOTOOL("search", "--name", "Winnow", "windowsize", "300", "200");
    AWAIT(is_red(pixel(150, 100)) && is_sky(pixel(299, 199)));

    XDOTOOL("key", "shift+v"); /* By phase. */
    AWAIT(is_green(pixel(150, 100)));
    XDOTOOL("key", "v", "p");
    AWAIT(is_grey(pixel(150, 100)));
    XDOTOOL("key", "p", "keydown", "e");
    AWAIT(is_sky(pixel(150, 100)));
    XDOTOOL("keyup", "e", "key", "r");
    AWAIT(is_red(pixel(150, 100)));

    XDOTOOL("key", "f");
    AWAIT(is_red(pixel(252, 168))); /* The inset. */

    /* A drag of the window's height goes half way round, to where the wall hides nothing. */
    XDOTOOL("mousedown", "1", "mousemove", "210", "10", "mouseup", "1");
    AWAIT(is_removed(pixel(172, 100)) && row_has_frustum(100, 300));
    XDOTOOL("key", "shift+c", "shift+c"); /* The frustum alone keeps it. */
    AWAIT(is_green(pixel(172, 100)));
    XDOTOOL("key", "c", "g");
    AWAIT(is_sky(pixel(172, 100)));

    XDOTOOL("key", "Escape");
    int ending;
    AWAIT(waitpid(viewer, &ending, WNOHANG) == viewer);
    viewer = 0;
    assert_int_equal(ending, 0);
    assert_file_holds("drawn.txt", "wall\n");
    RENDER(SCENE, "--size", "300x200", "-o", "render.png");
    assert_true(files_equal("view.png", "render.png"));
}

static void stop(pid_t child)
{
    if (child > 0) {
        kill(child, SIGTERM);
        finish(child);
    }
}

static int stop_all(void **state)
{
    stop(viewer);
    stop(server);
    return leave_scratch_folder(state);
}

int main(void)
{
    const char *const *const check = ARGUMENTS("sh", "-c", "command -v Xvfb && command -v xdotool");
    if (finish(start(check, "/dev/null")) != 0) {
        puts("Skipped: this test needs Xvfb and xdotool.");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup_teardown(
        keys_and_mouse_change_what_the_window_shows, enter_scratch_folder, stop_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
