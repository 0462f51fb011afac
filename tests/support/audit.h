/* Holds a view's outputs against the reference: the list, every command and the statistics. */
#ifndef WINNOW_TESTS_SUPPORT_AUDIT_H
#define WINNOW_TESTS_SUPPORT_AUDIT_H

#include "support/outputs.h"
#include "support/reference.h"

/* Describes the first fault found. Gives "" if there is none. */
const char *audit(const expectation *expected, const outputs *found);

#define assert_as_expected(expected, found) assert_string_equal(audit(expected, found), "")

#endif
