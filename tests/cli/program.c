#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct argument_list {
    const char *at[40];
} argument_list;

static argument_list joined(const char *const *first, const char *const *second)
{
    argument_list list = {0};
    size_t count = 0;
    const char *const *const parts[] = {first, second};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        for (const char *const *argument = parts[part]; *argument; argument++) {
            assert_true(count + 1 < COUNT_OF(list.at));
            list.at[count++] = *argument;
        }
    }
    return list;
}

static void drain(FILE *file, char *text, size_t size)
{
    rewind(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    assert_int_equal(fclose(file), 0);
}

static run run_under(const char *const *arguments, int resource, size_t limit)
{
    const argument_list argv = joined(ARGUMENTS(WINNOW_PROGRAM), arguments);
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    assert_true(out && err);

    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        if (limit > 0) {
            setrlimit(resource, &(struct rlimit){limit, limit});
        }
        execv(WINNOW_PROGRAM, (char *const *)argv.at);
        _exit(127);
    }
    int ending;
    assert_int_equal(waitpid(child, &ending, 0), child);
    run r = {.status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending)};
    drain(out, r.out, sizeof r.out);
    drain(err, r.err, sizeof r.err);
    return r;
}

run run_limited(const char *const *arguments, size_t file_size_limit)
{
    return run_under(arguments, RLIMIT_FSIZE, file_size_limit);
}

run run_capped(const char *const *arguments, size_t mebibytes)
{
    return run_under(arguments, RLIMIT_AS, mebibytes << 20);
}

/* Drivers write to stderr too, so the program's lines are told by their prefix. */
static const char *next_complaint(const char *text)
{
    return strstr(text, "winnow: ");
}

void assert_succeeded(const run *r)
{
    const char *line = next_complaint(r->err);
    if (line && strstr(line, "left out")) { /* A note, and no failure. */
        line = next_complaint(line + 1);
    }
    if (r->status != 0 || line) {
        fail_msg("exit code %d, with: %s", r->status, r->err);
    }
}

void assert_refused(const run *r, int status, const char *cause)
{
    const char *line = next_complaint(r->err);
    const char *end = line ? strchr(line, '\n') : NULL;
    if (r->status != status || !end || end[1] != '\0' || !strstr(line, cause)) {
        fail_msg("expected exit code %d and one line with \"%s\", but got %d and: %s", status,
                 cause, r->status, r->err);
    }
    assert_string_equal(r->out, "");
}

json_t *report_of(const char *const *arguments)
{
    const run r = run_limited(joined(arguments, ARGUMENTS("--json")).at, 0);
    assert_succeeded(&r);
    json_t *report = json_loads(r.out, 0, NULL);
    assert_non_null(report);
    return report;
}

counts render(const char *const *arguments)
{
    json_t *report = report_of(joined(ARGUMENTS("render", "--validate"), arguments).at);
    counts c = {0};
    assert_int_equal(json_unpack(report, "{sI sI sI sI sI sI sI}", "instances", &c.instances,
                                 "instances_drawn", &c.instances_drawn, "instances_late",
                                 &c.instances_late, "triangles", &c.triangles, "triangles_drawn",
                                 &c.triangles_drawn, "commands", &c.commands, "dropped",
                                 &c.dropped),
                     0);
    json_decref(report);
    assert_int_equal(c.dropped, 0);
    return c;
}

static counts render_at_level(const char *level, const char *const *arguments)
{
    char colour[32];
    char depth[32];
    char drawn[32];
    (void)snprintf(colour, sizeof colour, "%s.png", level);
    (void)snprintf(depth, sizeof depth, "%s.pfm", level);
    (void)snprintf(drawn, sizeof drawn, "%s.txt", level);
    const argument_list all =
        joined(arguments, ARGUMENTS("--cull", level, "--lod-error", "0", "-o", colour, "--depth",
                                    depth, "--drawn", drawn));
    return render(all.at);
}

void assert_something_drawn(const char *pfm)
{
    const depth_map map = read_pfm(pfm);
    size_t covered = 0;
    for (size_t i = 0; i < (size_t)map.width * map.height; i++) {
        covered += map.at[i] > 0;
    }
    free(map.at);
    assert_true(covered > 0);
}

counts assert_culling_keeps_depth(const char *const *arguments)
{
    const counts everything = render_at_level("none", arguments);
    assert_int_equal(everything.instances_drawn, everything.instances);
    assert_something_drawn("none.pfm");

    const counts in_frustum = render_at_level("frustum", arguments);
    assert_true(files_equal("none.pfm", "frustum.pfm"));
    assert_int_equal(in_frustum.instances_late, 0);

    const counts unhidden = render_at_level("occlusion", arguments);
    assert_true(files_equal("none.pfm", "occlusion.pfm"));
    assert_true(unhidden.instances_drawn <= in_frustum.instances_drawn);
    return unhidden;
}
