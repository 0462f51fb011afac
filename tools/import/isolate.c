#include "import/isolate.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_TOO_LARGE = 3, WATCH_MICROSECONDS = 10000 };

/* One walk over a model both sends and receives it. A pointer arrives as the child had it, which is
 * right for constants, and for an array tells whether it follows. */
typedef struct channel {
    FILE *pipe;
    bool receiving, broken;
} channel;

static void move(channel *c, void *data, size_t size)
{
    c->broken = c->broken || size != (c->receiving ? fread(data, 1, size, c->pipe)
                                                   : fwrite(data, 1, size, c->pipe));
}

/* Returns the array as this side has it; NULL if it did not arrive. */
static void *move_array(channel *c, void *array, size_t count, size_t size)
{
    if (!array) {
        return NULL;
    }
    if (c->receiving) {
        array = c->broken ? NULL : calloc(count + 1, size);
        c->broken = !array;
    }
    move(c, array, count * size);
    return array;
}

static char *move_text(channel *c, char *text)
{
    size_t length = text && !c->receiving ? strlen(text) : 0;
    move(c, &length, sizeof length);
    return move_array(c, text, length, 1);
}

static char **move_texts(channel *c, char **texts, uint32_t *count)
{
    texts = move_array(c, texts, *count, sizeof *texts);
    *count = texts ? *count : 0;
    for (uint32_t i = 0; i < *count; i++) {
        texts[i] = move_text(c, texts[i]);
    }
    return texts;
}

/* However early the channel breaks, what was received can be freed. */
static void move_model(channel *c, model *m)
{
    move(c, m, sizeof *m);
    m->vertices = move_array(c, m->vertices, m->vertex_count, sizeof *m->vertices);
    for (model_attribute a = 0; a < MODEL_ATTRIBUTE_COUNT; a++) {
        m->attributes[a] = move_array(c, m->attributes[a], m->vertex_count,
                                      model_attribute_width(a) * sizeof(float));
    }
    m->indices = move_array(c, m->indices, m->index_count, sizeof *m->indices);
    m->parts = move_array(c, m->parts, m->part_count, sizeof *m->parts);
    m->meshes = move_array(c, m->meshes, m->mesh_count, sizeof *m->meshes);
    m->instances = move_array(c, m->instances, m->instance_count, sizeof *m->instances);
    m->cameras = move_array(c, m->cameras, m->camera_count, sizeof *m->cameras);
    m->node_ignores_shadows = move_array(c, m->node_ignores_shadows, m->node_count, sizeof(bool));
    m->node_names = move_texts(c, m->node_names, &m->node_count);
    m->files = move_texts(c, m->files, &m->file_count);
    m->materials = move_array(c, m->materials, m->material_count, sizeof *m->materials);
    m->material_count = m->materials ? m->material_count : 0;
    for (uint32_t i = 0; i < m->material_count; i++) {
        m->materials[i].name = move_text(c, m->materials[i].name);
    }
}

static void move_result(channel *c, builder *b)
{
    move(c, &b->failed, sizeof b->failed);
    if (b->failed) {
        move(c, b->why, sizeof *b->why);
    } else {
        move_model(c, b->model);
    }
}

/* The child polls its resident size, as a limit on address space would also count whatever a driver
 * or a sanitizer has reserved. */
static uint64_t resident_limit;

static uint64_t resident_bytes(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss << 10;
}

static void check_memory(int number)
{
    (void)number;
    if (resident_bytes() > resident_limit) {
        _exit(EXIT_TOO_LARGE);
    }
}

/* The child is to die quietly: no message, no core, and none of its parent's handlers. */
static void confine_child(uint64_t allowance)
{
    close(STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (uint32_t i = 0; i < COUNT_OF(faults); i++) {
        (void)signal(faults[i], SIG_DFL);
    }
    resident_limit = resident_bytes() + allowance;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = check_memory, .sa_flags = SA_RESTART},
              NULL);
    const struct timeval period = {.tv_usec = WATCH_MICROSECONDS};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

static bool receive(builder *b, pid_t child, int pipe_end)
{
    channel c = {.pipe = fdopen(pipe_end, "rb"), .receiving = true};
    c.broken = !c.pipe;
    model_free(b->model);
    move_result(&c, b);
    (void)(c.pipe ? fclose(c.pipe) : close(pipe_end));
    int status = 0;
    waitpid(child, &status, 0);
    if (!c.broken) {
        return !b->failed;
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_TOO_LARGE) {
        return fail(b->why, "reading it takes more than the limit of %llu MiB for its size",
                    (unsigned long long)builder_allowance(b) >> 20);
    }
    return fail(b->why,
                "its reader crashed: it is damaged, or its nodes form a cycle or nest too deeply");
}

bool isolate(builder *b, void (*fill)(builder *b, void *context), void *context)
{
    int ends[2];
    if (pipe(ends) != 0) {
        return fail(b->why, "cannot start its reader: %s", strerror(errno));
    }
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        confine_child(builder_allowance(b));
        fill(b, context);
        channel c = {.pipe = fdopen(ends[1], "wb")};
        move_result(&c, b);
        _exit(fclose(c.pipe) ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return fail(b->why, "cannot start its reader: %s", strerror(errno));
    }
    return receive(b, child, ends[0]);
}
