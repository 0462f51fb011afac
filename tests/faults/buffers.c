/* Buffers, counters, transfers, property blocks and programs. */
#include "faults/life.h"
#include "lib/shaders/echo.h"

static const uint32_t echo_code[] =
#include "echo.comp.inc"
    ;

enum { WORDS = 256, BYTES = 4 * WORDS };

/* An offset that is misaligned, at the end, or so far that a sum wraps. */
#define OFFSET(good) BAD(BAD(BAD(good, 2), BYTES), UINT64_MAX - 15)

/* Its words count, so they serve as indices and as the arguments of small draws. */
void buffers_create(life *l)
{
    const uint32_t usage = WN_BUFFER_INDEX | WN_BUFFER_VERTEX | WN_BUFFER_INDIRECT | WN_BUFFER_RAW;
    MUST(wn_buffer_create(OWNER(l->context),
                          SET((&(wn_buffer_desc){
                              OR(BAD(BAD(BYTES, 0), 6), UINT64_MAX - 3, WN_ERROR_OUT_OF_GPU_MEMORY),
                              BAD(usage, UINT32_MAX), BAD(0, 4)})),
                          SET(&l->words)));
    MUST(wn_buffer_create(l->context,
                          &(wn_buffer_desc){LIMITED(BYTES, 1ULL << 40), WN_BUFFER_APPEND,
                                            BAD(BAD(BAD(4, 0), 2), UINT32_MAX - 3)},
                          &l->counted));
    uint32_t words[WORDS];
    for (uint32_t i = 0; i < WORDS; i++) {
        words[i] = i % 32 + 1;
    }
    MUST(wn_cmd_upload(CMD, OWNER(l->words), BAD(BAD(0, 1), UINT64_MAX), SET(words),
                       BAD(sizeof words, SIZE_MAX)));
    MUST(wn_cmd_upload(l->cmd, l->words, BYTES, NULL, 0));
}

static void count(life *l)
{
    wn_buffer *wrapped = NULL;
    MUST(wn_buffer_wrap(OWNER(l->context), SET(wn_buffer_span(l->counted).buffer), OFFSET(16),
                        SET((&(wn_buffer_desc){BAD(BAD(64, 0), 1U << 30), WN_BUFFER_COUNTER, 4})),
                        SET(&wrapped)));
    MUST(wn_cmd_set_counter(CMD, OWNER(BAD(wrapped, l->words)), BAD(7, UINT32_MAX)));
    MUST(wn_cmd_copy_count(CMD, SET(UNFIT(BAD(wrapped, l->words), l->counted)), OWN(counted),
                           OFFSET(0)));
    device_next_frame(l);
    wn_counter_stats stats = {0};
    MUST(wn_buffer_get_counter_stats(OWNER(BAD(wrapped, l->words)), SET(&stats)));
    assert_int_equal(stats.count, 7);
    wn_buffer_destroy(wrapped);
}

static wn_properties *echo_values(life *l)
{
    wn_properties *p = NULL;
    const uint32_t word = 42;
    MUST(wn_properties_create(OWNER(l->context), LIMITED(BYTES, SIZE_MAX), SET(&p)));
    MUST(wn_properties_set(OWNER(p), OFFSET(offsetof(Echo, words)), SET(&word),
                           BAD(BAD(sizeof word, 3), SIZE_MAX - 3)));
    MUST(wn_properties_set_buffer(OWNER(p), OFFSET(offsetof(Echo, heard)), OWN(counted)));
    MUST(wn_properties_set_counted_buffer(OWNER(p), OFFSET(sizeof(Echo)),
                                          BAD(OWN(counted), l->words)));
    return p;
}

void buffers_compute(life *l)
{
    count(l);
    wn_properties *p = echo_values(l);
    const uint32_t *misaligned = (const void *)((const char *)echo_code + 1);
    MUST(wn_program_create(
        OWNER(l->context),
        SET((&(wn_program_desc){{SET(BAD(BAD(echo_code, echo_code + 1), misaligned)),
                                 BAD(BAD(sizeof echo_code, 0), sizeof echo_code - 1)},
                                SET((const uint32_t[]){9}),
                                LIMITED(1, UINT32_MAX)})),
        SET(&l->program)));
    MUST(wn_cmd_dispatch(CMD, OWNER(l->program), BAD(p, l->other->values), 0,
                         OR(0, UINT32_MAX, WN_ERROR_UNSUPPORTED), 0));
    MUST(wn_cmd_dispatch_indirect(CMD, OWNER(l->program), BAD(p, l->other->values),
                                  BAD(OWN(words), l->counted), OFFSET(0)));
    wn_properties_destroy(p);

    const size_t size = sizeof(uint32_t[2 * ECHO_WORDS]);
    wn_readback *heard = NULL;
    MUST(wn_cmd_read_back(CMD, OWNER(l->context),
                          (wn_span){SET(wn_buffer_span(l->counted).buffer),
                                    BAD(BAD(0, 1 << 20), UINT64_MAX),
                                    .size = BAD(BAD(BAD(size, 0), 1 << 20), VK_WHOLE_SIZE)},
                          SET(&heard)));
    device_next_frame(l);
    observe_readback(l, "a program's words", heard, size);

    assert_int_equal(wn_buffer_span(NULL).size, 0);
    assert_int_equal(wn_buffer_capacity(NULL), 0);
    assert_null(wn_readback_data(NULL));
    wn_readback_destroy(NULL);
    wn_properties_clear(NULL);
}
