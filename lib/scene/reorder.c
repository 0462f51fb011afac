/* Sorts the slots into spatial order on the GPU, closing their holes, a bounded slice an update.
 *
 * The keys are a snapshot, so the scene goes on changing while they are sorted. Then the slots are
 * copied to a draft of the next tree, in which edits are repeated until it takes over. Only counts
 * decide anything, so the same calls always give the same order. */
#include "gpu/kernels.h"
#include "scene/scene.h"

#include <string.h>

_Static_assert(sizeof(WnOrderPush) <= WN_MAX_PUSH_BYTES, "every device takes the push constants");

enum {
    /* With fewer slots than this, a cull is over too soon for their order to matter. */
    SMALLEST_WORTH_SORTING = 1024,
    /* Roughly what a sort costs, in culls that test every instance. */
    CULLS_PER_SORT = 64,
    /* A sort begins after one addition or removal for this many slots, and ends within as many
     * more.
     */
    SLOTS_PER_TURNOVER = 8,
    /* After this many updates without a sort, its memory is given back. */
    RESTING_UPDATES = 256,
    /* An update adds only unused indices, so with no more holes than this the tree has room. */
    MOST_HOLES = WN_MAX_SLOTS - WN_MAX_INSTANCES,
};

enum { RESTING, KEYING_LOW, SORTING_LOW, KEYING_HIGH, SORTING_HIGH, CLEARING, COPYING };

/* What a step costs for each slot, relative to a pass of the sort. */
enum { PASS_COST = 1, KEY_COST = 2, COPY_COST = 6 };

/* A slot out of place can make its whole leaf reach across the scene. Sort once the culls since the
 * last sort may have wasted what a sort costs, or once enough of the slots are new or empty. */
static bool is_disordered(const wn_published *state)
{
    const wn_disorder *disorder = &state->disorder;
    const uint64_t slots = state->slot_count;
    const uint64_t wasted = WN_MIN(disorder->turnover + disorder->moves * WN_FANOUT, slots);
    return slots >= SMALLEST_WORTH_SORTING &&
           (disorder->turnover * SLOTS_PER_TURNOVER >= slots ||
            wasted * disorder->updates >= slots * CULLS_PER_SORT);
}

bool wn_reorder_is_due(const wn_scene *scene, const wn_published *state)
{
    return scene->reorder.stage != RESTING || is_disordered(state);
}

void wn_reorder_release(wn_reorder_memory *memory)
{
    wn_buffer_destroy(memory->sorter.buffer);
    wn_buffer_destroy(memory->tree.buffer);
    wn_buffer_destroy(memory->details);
    *memory = (wn_reorder_memory){0};
}

void wn_reorder_tick(wn_scene *scene)
{
    if (++scene->published.disorder.updates >= RESTING_UPDATES && scene->reorder.stage == RESTING) {
        wn_reorder_release(&scene->reorder.memory);
    }
}

static bool fits(const wn_reorder_memory *memory, const wn_published *state)
{
    return memory->sorter.capacity == state->tree.capacity &&
           memory->details->span.size == state->instances.capacity * sizeof(WnDetail);
}

static wn_result create_memory(wn_context *context, const wn_published *state,
                               wn_reorder_memory *out)
{
    WN_TRY(wn_tree_create(context, state->tree.capacity, &out->tree));
    const wn_sort_plan plan = wn_plan_narrow_sort(context, WN_ORDER_LOW_BITS);
    WN_TRY(wn_sorter_create(context, state->tree.capacity, plan, &out->sorter));
    return wn_instance_array_create(context, WN_INSTANCE_DETAILS, state->instances.capacity,
                                    &out->details);
}

wn_result wn_plan_reorder(const wn_scene *scene, const wn_published *next, wn_reorder_plan *out)
{
    if (!wn_reorder_is_due(scene, next)) {
        return WN_OK;
    }
    const wn_reorder_memory *memory = &scene->reorder.memory;
    if (!fits(memory, next)) {
        WN_TRY(create_memory(scene->context, next, &out->fresh));
        memory = &out->fresh;
    }
    /* So a scene that has just been loaded is sorted before its first cull. */
    const uint64_t earned =
        (next->disorder.turnover - scene->published.disorder.turnover) * SLOTS_PER_TURNOVER;
    const bool at_once =
        earned >= next->slot_count || next->slot_count - next->instance_count > MOST_HOLES;
    out->begins = scene->reorder.stage == RESTING || memory == &out->fresh || at_once;
    out->slots = at_once ? UINT32_MAX : WN_MAX(scene->sorted_per_update, earned);

    wn_transient job;
    WN_TRY(wn_transient_allocate(scene->context, WN_MEMORY_PARAMETERS, sizeof(WnSort), &job));
    memcpy(job.mapped, &memory->sorter.job, sizeof(WnSort));
    out->job = job.span;
    return WN_OK;
}

static wn_published draft_of(const wn_reorder *reorder, const wn_published *state)
{
    wn_published draft = *state;
    draft.tree = reorder->memory.tree;
    draft.instances.buffers[WN_INSTANCE_DETAILS] = reorder->memory.details;
    draft.slot_count = reorder->stage == COPYING ? reorder->done : 0;
    return draft;
}

WnSlots wn_draft_slots(const wn_reorder *reorder, const wn_published *state)
{
    /* A draft that the scene has outgrown is about to be dropped. */
    const bool usable = reorder->stage == COPYING && fits(&reorder->memory, state);
    wn_published draft = usable ? draft_of(reorder, state) : *state;
    draft.slot_count = usable ? draft.slot_count : 0;
    return wn_slots(&draft);
}

/* One update's part of a sort. */
typedef struct slice {
    VkCommandBuffer cmd;
    const wn_context *context;
    wn_reorder *reorder;
    wn_published *state;
    int64_t budget; /* In the units of the costs. */
} slice;

static void next_stage(wn_reorder *reorder)
{
    reorder->stage++;
    reorder->done = 0;
}

static void begin(const slice *s)
{
    wn_reorder *reorder = s->reorder;
    reorder->stage = KEYING_LOW;
    reorder->done = 0;
    reorder->keyed = s->state->slot_count;
    reorder->sorted = s->state->instance_count;
    reorder->pass.flags = 0;
    s->state->disorder = (wn_disorder){0};

    /* Every slice must lay the curve through the same box. */
    const int trunks = WN_TREE_NODES + WN_LEVELS - 1;
    wn_cmd_barrier(s->cmd, s->context, WN_BARRIER_INTERNAL);
    wn_cmd_copy(s->cmd, s->context, s->state->tree.arrays[trunks],
                reorder->memory.tree.arrays[trunks]);
    wn_cmd_clear(s->cmd, s->context, reorder->memory.sorter.state);
}

/* Runs the kernel on as many more slots as the budget allows. True once it has had them all. */
static bool advance(slice *s, wn_kernel kernel, uint32_t slots, int64_t cost)
{
    wn_reorder *reorder = s->reorder;
    const wn_published draft = draft_of(reorder, s->state);
    const WnSort *job = &reorder->memory.sorter.job;
    const WnOrderPush push = {
        .slots = wn_slots(s->state),
        .draft = wn_slots(&draft),
        .trunks = draft.tree.arrays[WN_TREE_NODES + WN_LEVELS - 1].address,
        .items = reorder->pass.flags & WN_SORT_FROM_BACK ? job->back : job->front,
        .state = job->state,
        .trunk_count = wn_node_count(reorder->keyed, WN_LEVELS - 1),
        .first = reorder->done,
        .count = (uint32_t)WN_MIN(slots - reorder->done, s->budget / cost + 1),
        .high_half = reorder->stage == KEYING_HIGH,
        .keyed = reorder->keyed,
        .sorted = reorder->sorted};
    wn_cmd_kernel(s->cmd, s->context, kernel, &push, sizeof push,
                  wn_workgroups_for(s->context, push.count), 1);
    wn_cmd_barrier(s->cmd, s->context, WN_BARRIER_INTERNAL);
    s->budget -= cost * push.count;
    reorder->done += push.count;
    return reorder->done == slots;
}

static void make_keys(slice *s, uint32_t bits)
{
    wn_reorder *reorder = s->reorder;
    if (advance(s, WN_KERNEL_ORDER_KEYS, reorder->keyed, KEY_COST)) {
        const WnSortPass before = reorder->pass;
        reorder->pass = wn_first_sort_pass(s->context, before.sorts, 1, reorder->keyed,
                                           wn_plan_narrow_sort(s->context, bits));
        reorder->pass.flags = before.flags;
        next_stage(reorder);
    }
}

/* A pass cannot be divided, so it is the least that an update does. */
static void sort(slice *s, uint32_t bits)
{
    wn_cmd_sort_pass(s->cmd, s->context, &s->reorder->pass, bits, false);
    wn_cmd_barrier(s->cmd, s->context, WN_BARRIER_INTERNAL);
    s->budget -= (int64_t)PASS_COST * s->reorder->keyed;
    if (s->reorder->pass.shift == bits) {
        next_stage(s->reorder);
    }
}

static void clear(slice *s)
{
    /* Nothing reads the sphere of a slot without traits. */
    for (int i = 0; i < WN_TREE_SPHERES; i++) {
        wn_cmd_clear(s->cmd, s->context, s->reorder->memory.tree.arrays[i]);
    }
    wn_cmd_barrier(s->cmd, s->context, WN_BARRIER_INTERNAL);
    s->budget -= (int64_t)PASS_COST * s->reorder->keyed;
    next_stage(s->reorder);
}

/* It ends the update's slice. Slots that edits appended are copied on top of the budget, which they
 * might otherwise outrun. */
static void copy(slice *s, uint32_t appended)
{
    wn_reorder *reorder = s->reorder;
    const uint32_t slots = reorder->sorted + s->state->slot_count - reorder->keyed;
    s->budget += (int64_t)COPY_COST * appended;
    const bool complete = advance(s, WN_KERNEL_ORDER_APPLY, slots, COPY_COST);
    s->budget = 0;

    const wn_published draft = draft_of(reorder, s->state);
    wn_cmd_refit(s->cmd, s->context, &draft);
    if (complete) {
        reorder->memory.tree = s->state->tree;
        reorder->memory.details = s->state->instances.buffers[WN_INSTANCE_DETAILS];
        reorder->stage = RESTING;
        *s->state = draft;
        if (s->state->order_version++ == 0) {
            wn_reorder_release(&reorder->memory); /* Many scenes never change again. */
        }
    }
}

void wn_cmd_reorder(VkCommandBuffer cmd, wn_scene *scene, const wn_reorder_plan *plan,
                    wn_published *state)
{
    if (plan->slots == 0) {
        return;
    }
    wn_reorder *reorder = &scene->reorder;
    const int64_t passes = wn_plan_narrow_sort(scene->context, WN_ORDER_LOW_BITS).passes +
                           wn_plan_narrow_sort(scene->context, WN_ORDER_HIGH_BITS).passes;
    const int64_t whole_cost = KEY_COST + (passes + 1) * PASS_COST + KEY_COST + COPY_COST;
    slice s = {cmd, scene->context, reorder, state, (int64_t)plan->slots * whole_cost};
    if (plan->fresh.details) {
        wn_reorder_release(&reorder->memory);
        reorder->memory = plan->fresh;
    }
    if (plan->begins) {
        begin(&s);
    }
    reorder->pass.sorts = plan->job.address;
    wn_cmd_barrier(cmd, scene->context, WN_BARRIER_INTERNAL);
    while (s.budget > 0) {
        const uint32_t bits = reorder->stage < KEYING_HIGH ? WN_ORDER_LOW_BITS : WN_ORDER_HIGH_BITS;
        switch (reorder->stage) {
        case KEYING_LOW:
        case KEYING_HIGH:
            make_keys(&s, bits);
            break;
        case SORTING_LOW:
        case SORTING_HIGH:
            sort(&s, bits);
            break;
        case CLEARING:
            clear(&s);
            break;
        default:
            copy(&s, (uint32_t)scene->edits.additions.count);
        }
    }
}
