/* Times wn_bake from memory to memory. It needs no GPU. Each run is a process of its own, so that
 * it starts with a cold heap and its peak memory is its own. */
#include "clocks.h"
#include "hierarchy.h"
#include "torus.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct bake_case {
    const char *name;
    uint32_t rings;  /* Of the torus. */
    uint32_t meshes; /* Each claims another error, so that none is shared. */
    uint32_t nodes;  /* Each has a name and an instance. */
} bake_case;

static const bake_case CASES[] = {
    {"mesh-1m", 500, 1, 1},        {"mesh-10m", 1582, 1, 1},
    {"meshes-1k", 30, 1000, 1000}, {"meshes-100k", 3, 100000, 100000},
    {"nodes-100k", 8, 1, 100000},  {"nodes-1m", 8, 1, 1000000},
};
#define CASE_COUNT (sizeof CASES / sizeof *CASES)

static void *need(void *memory)
{
    if (!memory) {
        perror("winnow-bake-bench");
        exit(1);
    }
    return memory;
}

static void add_meshes(const bake_case *c, torus *t)
{
    wn_bake_lod *lods = need(calloc(c->meshes, sizeof *lods));
    wn_bake_mesh *meshes = need(calloc(c->meshes, sizeof *meshes));
    t->desc.meshes = meshes;
    t->desc.mesh_count = c->meshes;
    for (uint32_t m = 0; m < c->meshes; m++) {
        lods[m] = (wn_bake_lod){1e-12F * (float)m, &t->part, 1};
        meshes[m] = (wn_bake_mesh){&lods[m], 1};
    }
}

static void add_nodes(const bake_case *c, wn_bake_desc *desc)
{
    char(*names)[16] = need(calloc(c->nodes, sizeof *names));
    wn_bake_node *nodes = need(calloc(c->nodes, sizeof *nodes));
    wn_asset_instance *instances = need(calloc(c->nodes, sizeof *instances));
    desc->nodes = nodes;
    desc->instances = instances;
    desc->node_count = desc->instance_count = c->nodes;
    for (uint32_t n = 0; n < c->nodes; n++) {
        (void)snprintf(names[n], sizeof *names, "node %u", n);
        nodes[n].name = names[n];
        instances[n] = (wn_asset_instance){
            {{{1, 0, 0, 4 * (float)n}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, n % c->meshes, n};
    }
}

static void complain(void *user, wn_log_level level, const char *message)
{
    (void)user;
    (void)level;
    (void)fprintf(stderr, "winnow-bake-bench: %s\n", message);
}

/* Ends the process, and leaves its memory to that. */
static void run(const bake_case *c, uint32_t threads)
{
    torus *t = need(torus_create(c->rings));
    add_meshes(c, t);
    add_nodes(c, &t->desc);
    t->desc.options.threads = threads;
    t->desc.logger.write = complain;

    wn_asset *asset;
    const duration start = time_now();
    if (wn_bake(&t->desc, &asset) != WN_OK) {
        _exit(1);
    }
    const duration taken = time_since(start);

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    const wn_asset_header *header = wn_asset_data(asset);
    printf("%-12s %7u %9.3f %9.3f %9ld %10.1f  %016llx\n", c->name, threads, taken.wall,
           taken.processor, usage.ru_maxrss / 1024, (double)header->size / (1 << 20),
           (unsigned long long)header->checksum);
    _exit(fflush(stdout) != 0);
}

static const bake_case *find_case(const char *name)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (strcmp(name, CASES[i].name) == 0) {
            return &CASES[i];
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "hierarchy") == 0) {
        return !bench_hierarchy(argv[2], (uint32_t)strtoul(argv[3], NULL, 10));
    }
    const bake_case *c = argc > 2 ? find_case(argv[1]) : NULL;
    if (!c) {
        (void)fputs("usage: winnow-bake-bench CASE THREADS...\n"
                    "       winnow-bake-bench hierarchy INPUT THREADS\ncases:",
                    stderr);
        for (size_t i = 0; i < CASE_COUNT; i++) {
            (void)fprintf(stderr, " %s", CASES[i].name);
        }
        (void)fputc('\n', stderr);
        return 2;
    }
    puts("case         threads   seconds processor  peak MiB  asset MiB  checksum");
    for (int i = 2; i < argc; i++) {
        (void)fflush(stdout);
        const pid_t child = fork();
        if (child == 0) {
            run(c, (uint32_t)strtoul(argv[i], NULL, 10));
        }
        int status = 1;
        if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
            return 1;
        }
    }
    return 0;
}
