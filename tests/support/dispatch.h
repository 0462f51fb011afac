/* Programs and what they read and write. Every call must succeed, and what it gives lasts until
 * fixture_release. */
#ifndef WINNOW_TESTS_SUPPORT_DISPATCH_H
#define WINNOW_TESTS_SUPPORT_DISPATCH_H

#include "support/outputs.h"

wn_program *own_program(fixture *f, wn_program_desc desc);
wn_properties *own_block(fixture *f, size_t size);

/* An append buffer of that many uint32_t, with its counter unset. */
wn_buffer *own_append_buffer(fixture *f, uint32_t capacity);

/* These two wait for the GPU. */
const uint32_t *words_in(fixture *f, const wn_buffer *buffer);
uint32_t count_in(fixture *f, wn_buffer *buffer);

/* That they are the entries which the batch's commands select, in order. Returns their number. */
uint32_t assert_survivors(fixture *f, wn_buffer *survivors, const outputs *culled, uint32_t batch);

#endif
