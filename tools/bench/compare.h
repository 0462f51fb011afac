/* --compare: this session against the JSON of an earlier one. */
#ifndef WINNOW_BENCH_COMPARE_H
#define WINNOW_BENCH_COMPARE_H

#include "bench/session.h"

/* Reads the file into a planned session, and skips the trials that it lacks. Refuses a file that
 * did not measure the same things on the same device. */
bool load_comparison(const char *path, session *s);

/* Works out the changes of a trial that has run. */
void judge_trial(const session *s, trial *t);
bool has_regressed(const trial *t);

/* Complains, naming them, if any trials regressed or could no longer run. */
bool check_no_regression(const session *s);

#endif
