/* --report: one HTML page that needs no other file, and has no scripts. */
#ifndef WINNOW_BENCH_REPORT_H
#define WINNOW_BENCH_REPORT_H

#include "bench/table.h"

bool write_report(const char *path, const session *s, const table *t);

#endif
