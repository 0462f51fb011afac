/* Append and counter buffers, as shaders and the copied count see them. */
#include "shaders/counting.h"
#include "support/dispatch.h"

#include <stdlib.h>

static const uint32_t counting_code[] =
#include "counting.comp.inc"
    ;

typedef struct counter_rig {
    fixture *f;
    wn_program *program;
    wn_properties *block;
    wn_buffer *lists[COUNTING_LISTS];
} counter_rig;

/* Every list starts empty. List 0 has the given capacity, and the others plenty. */
static counter_rig rig_with(fixture *f, uint32_t capacity)
{
    counter_rig r = {.f = f,
                     .program =
                         own_program(f, (wn_program_desc){.shader = WN_SPIRV(counting_code)}),
                     .block = own_block(f, sizeof(Counting))};
    f->memory.map_everything = true; /* So that a write past the capacity breaks a guard. */
    for (uint32_t i = 0; i < COUNTING_LISTS; i++) {
        r.lists[i] = own_append_buffer(f, i == 0 ? capacity : 20000);
        assert_ok(wn_cmd_set_counter(fixture_cmd(f), r.lists[i], 0));
        assert_ok(wn_properties_set_counted_buffer(
            r.block, offsetof(Counting, lists) + i * sizeof(List), r.lists[i]));
    }
    return r;
}

static void run(const counter_rig *r, uint32_t job, uint32_t item_count)
{
    assert_ok(wn_properties_set(r->block, offsetof(Counting, job), &job, sizeof job));
    assert_ok(wn_properties_set(r->block, offsetof(Counting, item_count), &item_count, sizeof job));
    assert_ok(wn_cmd_dispatch(fixture_cmd(r->f), r->program, r->block,
                              item_count / COUNTING_THREADS + 1, 1, 1));
}

static int ascending(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static const uint32_t *sorted(fixture *f, const wn_buffer *list, uint32_t count)
{
    uint32_t *words = fixture_copy(f, words_in(f, list), count, sizeof *words);
    qsort(words, count, sizeof *words, ascending);
    return words;
}

/* In any order, the list's first `count` elements are first, first + step, ... */
static void assert_series(fixture *f, const wn_buffer *list, uint32_t count, uint32_t first,
                          uint32_t step)
{
    const uint32_t *words = sorted(f, list, count);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(words[i], first + i * step);
    }
}

static void assert_counter(fixture *f, wn_buffer *list, uint32_t count, uint32_t overflow,
                           uint32_t underflow)
{
    wn_counter_stats stats;
    assert_int_equal(count_in(f, list), count);
    assert_ok(wn_buffer_get_counter_stats(list, &stats));
    assert_int_equal(stats.frame, f->frame);
    assert_int_equal(stats.count, count);
    assert_int_equal(stats.overflow, overflow);
    assert_int_equal(stats.underflow, underflow);
}

static void every_append_lands_once(void **state)
{
    const counter_rig r = rig_with(*state, 10001);
    run(&r, JOB_APPEND, 10001);
    assert_counter(r.f, r.lists[0], 10001, 0, 0);
    assert_series(r.f, r.lists[0], 10001, 0, 1);
}

static void appends_in_divergent_code_land_once(void **state)
{
    enum { ITEMS = 3001 };
    const counter_rig r = rig_with(*state, 4 * ITEMS);
    run(&r, JOB_DIVERGE, ITEMS);
    const uint32_t counts[] = {count_in(r.f, r.lists[0]), count_in(r.f, r.lists[1])};
    const uint32_t *found[] = {sorted(r.f, r.lists[0], counts[0]),
                               sorted(r.f, r.lists[1], counts[1])};
    uint32_t seen[2] = {0};
    for (uint32_t item = 0; item < ITEMS; item++) {
        for (uint32_t turn = 0; turn < item % 5; turn++) {
            const uint32_t list = (item + turn) % 3 != 0;
            if (list == 0 || item % 7 != 0) {
                assert_true(seen[list] < counts[list]);
                assert_int_equal(found[list][seen[list]++], 4 * item + turn);
            }
        }
    }
    assert_memory_equal(seen, counts, sizeof seen);
}

static void one_call_may_name_several_buffers(void **state)
{
    const counter_rig r = rig_with(*state, 1000);
    run(&r, JOB_DEAL, 3000);
    for (uint32_t i = 0; i < COUNTING_LISTS; i++) {
        assert_counter(r.f, r.lists[i], 1000, 0, 0);
        assert_series(r.f, r.lists[i], 1000, i, COUNTING_LISTS);
    }
}

static void appends_past_the_capacity_are_dropped_and_counted(void **state)
{
    const counter_rig r = rig_with(*state, 61);
    run(&r, JOB_APPEND, 5000);
    assert_counter(r.f, r.lists[0], 61, 5000 - 61, 0);
    const uint32_t *kept = sorted(r.f, r.lists[0], 61);
    for (uint32_t i = 0; i < 61; i++) {
        assert_in_range(kept[i], i > 0 ? kept[i - 1] + 1 : 0, 4999);
    }
    run(&r, JOB_APPEND, 10);
    assert_counter(r.f, r.lists[0], 61, 5010 - 61, 0);

    /* Consuming starts from the capacity, not from where the appends would have got to. */
    run(&r, JOB_MOVE, 2 * 61);
    assert_counter(r.f, r.lists[0], 0, 5010 - 61, 0);
    assert_memory_equal(sorted(r.f, r.lists[1], 61), kept, 61 * sizeof *kept);

    assert_ok(wn_cmd_set_counter(fixture_cmd(r.f), r.lists[0], 7));
    assert_counter(r.f, r.lists[0], 7, 0, 0);
}

static void whole_workgroups_append_under_the_same_rules(void **state)
{
    const counter_rig r = rig_with(*state, 3000);
    run(&r, JOB_SPLIT, 50 * COUNTING_THREADS); /* The last workgroup has nothing to append. */
    for (uint32_t i = 0; i < 2; i++) {
        assert_counter(r.f, r.lists[i], 2400, 0, 0);
        assert_series(r.f, r.lists[i], 2400, i, 2);
    }
    run(&r, JOB_SPLIT, 2001);
    assert_counter(r.f, r.lists[0], 3000, 401, 0);
    assert_counter(r.f, r.lists[1], 3400, 0, 0);
}

static void consuming_stops_at_zero(void **state)
{
    const counter_rig r = rig_with(*state, 1000);
    run(&r, JOB_APPEND, 333);
    run(&r, JOB_MOVE, 4000);
    assert_counter(r.f, r.lists[0], 0, 0, 2000 - 333);
    assert_counter(r.f, r.lists[1], 333, 0, 0);
    assert_series(r.f, r.lists[1], 333, 0, 1);

    run(&r, JOB_APPEND, 5);
    assert_counter(r.f, r.lists[0], 5, 0, 2000 - 333);
    assert_series(r.f, r.lists[0], 5, 0, 1);
}

static void increments_give_the_count_before_and_decrements_the_count_after(void **state)
{
    const counter_rig r = rig_with(*state, 500);
    assert_ok(wn_cmd_set_counter(fixture_cmd(r.f), r.lists[0], 100));
    run(&r, JOB_INCREMENT, 250);
    assert_series(r.f, r.lists[1], 250, 100, 1);
    run(&r, JOB_DECREMENT, 301);
    assert_series(r.f, r.lists[1], 301, 49, 1);
    assert_counter(r.f, r.lists[0], 49, 0, 0);

    run(&r, JOB_DECREMENT, 51);
    const uint32_t *answers = sorted(r.f, r.lists[1], 51);
    for (uint32_t i = 0; i < 51; i++) {
        assert_int_equal(answers[i], i < 49 ? i : REFUSED);
    }
    run(&r, JOB_INCREMENT, 501);
    answers = sorted(r.f, r.lists[1], 501);
    assert_int_equal(answers[499], 499);
    assert_int_equal(answers[500], REFUSED);
    assert_counter(r.f, r.lists[0], 500, 1, 2);
}

static void a_copied_count_changes_only_its_word(void **state)
{
    const counter_rig r = rig_with(*state, 100);
    wn_buffer *arguments = fixture_buffer(r.f, WN_BUFFER_INDIRECT, (uint32_t[]){6, 9, 2, 3}, 16);
    run(&r, JOB_APPEND, 42);
    assert_ok(wn_cmd_copy_count(fixture_cmd(r.f), r.lists[0], arguments, 4));
    run(&r, JOB_APPEND, 8);
    assert_ok(wn_cmd_copy_count(fixture_cmd(r.f), r.lists[0], arguments, 12));
    assert_memory_equal(words_in(r.f, arguments), ((uint32_t[]){6, 42, 2, 50}), 16);
}

static void statistics_arrive_without_a_wait_or_an_allocation(void **state)
{
    fixture *f = *state;
    wn_buffer *list = own_append_buffer(f, 1U << 16);
    wn_buffer *copy = fixture_buffer(f, 0, NULL, 4);
    const unsigned requests = f->memory.cpu.requests + f->memory.gpu.requests;
    const uint64_t first_frame = f->frame + 1;
    for (uint32_t i = 0; i < 60; i++) {
        assert_ok(wn_cmd_set_counter(fixture_cmd(f), list, (uint32_t)first_frame + i));
        assert_ok(wn_cmd_copy_count(fixture_cmd(f), list, copy, 0));
        wn_counter_stats stats;
        const wn_result result = wn_buffer_get_counter_stats(list, &stats);
        if (i == 0) {
            assert_result(result, WN_NOT_READY);
        } else if (i >= FRAMES_IN_FLIGHT) {
            assert_ok(result);
            assert_in_range(stats.frame, f->frame - FRAMES_IN_FLIGHT, f->frame - 1);
            assert_int_equal(stats.count, stats.frame);
        }
        fixture_submit(f);
    }
    assert_int_equal(f->memory.cpu.requests + f->memory.gpu.requests, requests);
}

static void bad_counter_calls_are_refused(void **state)
{
    fixture *f = *state;
    VkCommandBuffer cmd = fixture_cmd(f);
    wn_buffer *list = own_append_buffer(f, 10);
    wn_buffer *plain = fixture_buffer(f, WN_BUFFER_RAW, NULL, 16);
    wn_counter_stats stats;
    assert_refused(f, wn_cmd_copy_count(cmd, list, plain, 0), WN_ERROR_INVALID_OPERATION,
                   "wn_cmd_set_counter first");
    assert_invalid(f, wn_cmd_set_counter(cmd, list, 11), "capacity (10)");
    assert_invalid(f, wn_cmd_set_counter(cmd, plain, 0), "WN_BUFFER_APPEND or WN_BUFFER_COUNTER");
    assert_invalid(f, wn_cmd_set_counter(NULL, list, 0), "cmd");
    assert_ok(wn_cmd_set_counter(cmd, list, 10));

    assert_invalid(f, wn_cmd_copy_count(cmd, plain, list, 0), "source must have");
    assert_invalid(f, wn_cmd_copy_count(cmd, NULL, plain, 0), "source must not be null");
    assert_invalid(f, wn_cmd_copy_count(cmd, list, NULL, 0), "destination must not be null");
    assert_invalid(f, wn_cmd_copy_count(cmd, list, plain, 2), "multiple of 4");
    assert_invalid(f, wn_cmd_copy_count(cmd, list, plain, 16), "must fit");
    assert_invalid(f, wn_cmd_copy_count(cmd, list, plain, UINT64_MAX - 3), "must fit");
    assert_invalid(
        f, wn_cmd_copy_count(cmd, list, fixture_buffer(fixture_without(f, 0), 0, NULL, 4), 0),
        "this context");
    assert_invalid(f, wn_buffer_get_counter_stats(plain, &stats), "WN_BUFFER_APPEND");
    assert_result(wn_buffer_get_counter_stats(list, &stats), WN_NOT_READY);
    assert_counter(f, list, 10, 0, 0);
}

static void bad_strides_are_refused(void **state)
{
    fixture *f = *state;
    wn_buffer *out = NULL;
    const struct {
        wn_buffer_desc desc;
        const char *words;
    } bad[] = {{{16, WN_BUFFER_APPEND, 0}, "positive multiple of 4"},
               {{18, WN_BUFFER_COUNTER, 6}, "positive multiple of 4"},
               {{16, WN_BUFFER_STRUCTURED, 12}, "multiple of desc->stride"},
               {{16, WN_BUFFER_INDEX, 4}, "stride must be 0"},
               {{18, WN_BUFFER_RAW, 0}, "raw buffer"}};
    for (uint32_t i = 0; i < LENGTH(bad); i++) {
        assert_invalid(f, wn_buffer_create(f->context, &bad[i].desc, &out), bad[i].words);
    }
    const wn_buffer_desc vast = {4 * (WN_MAX_ELEMENTS + 1ULL), WN_BUFFER_APPEND, 4};
    assert_refused(f, wn_buffer_create(f->context, &vast, &out), WN_ERROR_LIMIT, "WN_MAX_ELEMENTS");
    assert_null(out);

    assert_ok(wn_buffer_create(f->context, &(wn_buffer_desc){36, WN_BUFFER_STRUCTURED, 12}, &out));
    assert_int_equal(wn_buffer_capacity(fixture_own_buffer(f, out)), 3);
}

static void running_out_of_memory_leaves_nothing_behind(void **state)
{
    fixture *f = *state;
    allocation_counts *kinds[] = {&f->memory.cpu, &f->memory.gpu};
    const wn_buffer_desc desc = {16, WN_BUFFER_COUNTER, 4};
    for (uint32_t kind = 0; kind < LENGTH(kinds); kind++) {
        wn_buffer *out = NULL;
        for (unsigned nth = 1; !out; nth++) {
            const unsigned live = f->memory.cpu.live + f->memory.gpu.live;
            kinds[kind]->refused_request = kinds[kind]->requests + nth;
            if (wn_buffer_create(f->context, &desc, &out) != WN_OK) {
                assert_true(log_claim(&f->log, "memory"));
                assert_int_equal(f->memory.cpu.live + f->memory.gpu.live, live);
            }
        }
        kinds[kind]->refused_request = 0;
        fixture_own_buffer(f, out);
    }
}

/* Any VkBuffer will do for the host's: here, that of another wn_buffer. */
static void a_wrapped_buffer_keeps_to_its_part_of_the_hosts(void **state)
{
    const counter_rig r = rig_with(*state, 1);
    const uint32_t zeros[12] = {0};
    wn_buffer *hosts = fixture_buffer(r.f, 0, zeros, sizeof zeros);
    VkBuffer handle = wn_buffer_span(hosts).buffer;
    wn_buffer *part = NULL;
    assert_ok(wn_buffer_wrap(r.f->context, handle, 16, &(wn_buffer_desc){16, WN_BUFFER_COUNTER, 4},
                             &part));
    assert_ok(wn_properties_set_counted_buffer(r.block, offsetof(Counting, lists), part));
    assert_ok(wn_cmd_upload(fixture_cmd(r.f), part, 4, (uint32_t[]){11, 12, 13}, 12));
    assert_ok(wn_cmd_set_counter(fixture_cmd(r.f), part, 3));
    run(&r, JOB_APPEND, 1);
    run(&r, JOB_APPEND, 50);
    assert_ok(wn_cmd_copy_count(fixture_cmd(r.f), part, part, 0));
    wn_buffer_destroy(part);
    fixture_finish(r.f);
    assert_memory_equal(words_in(r.f, hosts), ((uint32_t[12]){[4] = 4, 11, 12, 0}), sizeof zeros);
}

static void bad_wraps_are_refused(void **state)
{
    fixture *f = *state;
    VkBuffer handle = wn_buffer_span(fixture_buffer(f, WN_BUFFER_INDEX, NULL, 64)).buffer;
    const wn_buffer_desc desc = {.size = 32, .usage = WN_BUFFER_INDEX};
    wn_buffer *out = NULL;
    assert_invalid(f, wn_buffer_wrap(f->context, VK_NULL_HANDLE, 0, &desc, &out), "null");
    assert_invalid(f, wn_buffer_wrap(f->context, handle, 8, &desc, &out), "multiple of 16");
    assert_invalid(f, wn_buffer_wrap(f->context, handle, 1U << 20, &desc, &out), "must fit");
    assert_null(out);
    assert_ok(wn_buffer_wrap(f->context, handle, 32, &desc, &out));
    assert_invalid(f, wn_properties_set_buffer(own_block(f, 8), 0, fixture_own_buffer(f, out)),
                   "WN_BUFFER_RAW");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(every_append_lands_once),
        fixture_test(appends_in_divergent_code_land_once),
        fixture_test(one_call_may_name_several_buffers),
        fixture_test(appends_past_the_capacity_are_dropped_and_counted),
        fixture_test(whole_workgroups_append_under_the_same_rules),
        fixture_test(consuming_stops_at_zero),
        fixture_test(increments_give_the_count_before_and_decrements_the_count_after),
        fixture_test(a_copied_count_changes_only_its_word),
        fixture_test(statistics_arrive_without_a_wait_or_an_allocation),
        fixture_test(bad_counter_calls_are_refused),
        fixture_test(bad_strides_are_refused),
        fixture_test(running_out_of_memory_leaves_nothing_behind),
        fixture_test(a_wrapped_buffer_keeps_to_its_part_of_the_hosts),
        fixture_test(bad_wraps_are_refused),
    };
    return run_fixture_tests(tests);
}
