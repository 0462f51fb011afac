#include "support/dispatch.h"

static void destroy_program(void *program)
{
    wn_program_destroy(program);
}

static void destroy_block(void *block)
{
    wn_properties_destroy(block);
}

wn_program *own_program(fixture *f, wn_program_desc desc)
{
    wn_program *program = NULL;
    assert_ok(wn_program_create(f->context, &desc, &program));
    fixture_defer(f, destroy_program, program);
    return program;
}

wn_properties *own_block(fixture *f, size_t size)
{
    wn_properties *block = NULL;
    assert_ok(wn_properties_create(f->context, size, &block));
    fixture_defer(f, destroy_block, block);
    return block;
}

wn_buffer *own_append_buffer(fixture *f, uint32_t capacity)
{
    const wn_buffer_desc desc = {capacity * sizeof(uint32_t), WN_BUFFER_APPEND, sizeof(uint32_t)};
    wn_buffer *buffer = NULL;
    assert_ok(wn_buffer_create(f->context, &desc, &buffer));
    return fixture_own_buffer(f, buffer);
}

const uint32_t *words_in(fixture *f, const wn_buffer *buffer)
{
    const wn_readback *readback = fixture_read_back(f, wn_buffer_span(buffer));
    fixture_finish(f);
    return wn_readback_data(readback);
}

uint32_t count_in(fixture *f, wn_buffer *buffer)
{
    wn_buffer *copy = fixture_buffer(f, 0, NULL, sizeof(uint32_t));
    assert_ok(wn_cmd_copy_count(fixture_cmd(f), buffer, copy, 0));
    return *words_in(f, copy);
}

uint32_t assert_survivors(fixture *f, wn_buffer *survivors, const outputs *culled, uint32_t batch)
{
    bool *selected = fixture_allocate(f, culled->list_length, sizeof *selected);
    for (const command *c = culled->commands; c < culled->commands + culled->command_count; c++) {
        for (uint32_t i = 0; c->batch == batch && i < c->instance_count; i++) {
            selected[c->first_instance + i] = true;
        }
    }
    const uint32_t *found = words_in(f, survivors);
    uint32_t count = 0;
    for (uint32_t i = 0; i < culled->list_length; i++) {
        if (selected[i]) {
            assert_int_equal(found[count++], culled->list[i]);
        }
    }
    assert_int_equal(count_in(f, survivors), count);
    return count;
}
