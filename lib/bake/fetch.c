/* Orders vertices for fetching, as meshopt_optimizeVertexFetch does but on all threads: a vertex
 * belongs to the first patch of the finest LOD that uses it, and each patch numbers its own. */
#include "bake/bounds.h"
#include "bake/vectors.h"

/* Set in an owner once the vertex is counted, and cleared again when it is numbered. */
#define COUNTED 0x80000000U

typedef struct share {
    uint32_t count, first;
    double farthest; /* From the mesh's centre, squared. */
} share;

typedef struct ordering {
    wn_mesh_bake *mesh;
    float centre[3];
    uint32_t *owners; /* For each vertex. */
    double *farthest; /* For each source. */

    const wn_patch *patches; /* Of the source at hand. */
    share *shares;
} ordering;

static void claim_vertices(void *context, uint32_t number)
{
    const ordering *o = context;
    const wn_patch *patch = &o->patches[number];
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        wn_atomic_min(&o->owners[patch->vertices[i]], number);
    }
}

static void count_vertices(void *context, uint32_t number)
{
    const ordering *o = context;
    const wn_patch *patch = &o->patches[number];
    share own = {0};
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        const uint32_t v = patch->vertices[i];
        if (wn_atomic_load(&o->owners[v]) == number) {
            wn_atomic_store(&o->owners[v], number | COUNTED);
            own.count++;
            const wn_vector out = wn_edge(o->centre, o->mesh->vertices[v].position);
            own.farthest = WN_MAX(own.farthest, wn_dot(out, out));
        }
    }
    o->shares[number] = own;
}

static void number_vertices(void *context, uint32_t number)
{
    const ordering *o = context;
    const wn_patch *patch = &o->patches[number];
    uint32_t next = o->shares[number].first;
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        uint32_t *owner = &o->owners[patch->vertices[i]];
        if (wn_atomic_load(owner) == (number | COUNTED)) {
            wn_atomic_store(owner, next++);
        }
    }
}

static void order_source(void *context, uint32_t number)
{
    ordering o = *(const ordering *)context;
    wn_crew *crew = o.mesh->crew;
    wn_source *source = &o.mesh->sources[number];
    const uint32_t patch_count = o.mesh->runs[number].patch_count;
    wn_arena scratch = {.crew = crew};
    o.patches = o.mesh->runs[number].patches;
    o.shares = wn_take(&scratch, patch_count, sizeof *o.shares);

    if (wn_for_each(crew, patch_count, claim_vertices, &o) &&
        wn_for_each(crew, patch_count, count_vertices, &o)) {
        for (uint32_t p = 0; p < patch_count; p++) {
            o.shares[p].first = source->kept_vertex_count;
            source->kept_vertex_count += o.shares[p].count;
            o.farthest[number] = fmax(o.farthest[number], o.shares[p].farthest);
        }
        wn_for_each(crew, patch_count, number_vertices, &o);
    }
    wn_release(&scratch);
}

bool wn_order_vertices(wn_mesh_bake *mesh)
{
    const float tolerance = mesh->options->position_tolerance;
    mesh->bounds = wn_bound_runs(mesh->runs, mesh->source_count, tolerance);

    /* An owner gives way to the vertex's number, in the same word. */
    wn_arena scratch = {.crew = mesh->crew};
    mesh->fetch_memory.crew = mesh->crew;
    mesh->fetch_order = wn_take_unset(&mesh->fetch_memory, mesh->vertex_count);
    ordering o = {.mesh = mesh, .owners = mesh->fetch_order};
    o.farthest = wn_take_zeroed(&scratch, mesh->source_count, sizeof *o.farthest);
    double rounding = 0; /* Of the centre, for a reader who works it out more exactly. */
    for (int axis = 0; axis < 3; axis++) {
        const double middle = ((double)mesh->bounds.min[axis] + mesh->bounds.max[axis]) / 2;
        o.centre[axis] = (float)middle;
        rounding += fabs(middle - o.centre[axis]);
    }
    if (wn_for_each(mesh->crew, mesh->source_count, order_source, &o)) {
        for (uint32_t s = 0; s < mesh->source_count; s++) {
            mesh->radius =
                fmaxf(mesh->radius, wn_safely_above(sqrt(o.farthest[s]) + rounding + tolerance));
        }
    }
    wn_release(&scratch);
    return wn_crew_ok(mesh->crew);
}
