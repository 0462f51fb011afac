/* A session's results as cells of text, for the terminal and the report alike. */
#ifndef WINNOW_BENCH_TABLE_H
#define WINNOW_BENCH_TABLE_H

#include "bench/session.h"

enum { MOST_COLUMNS = 16, MOST_NOTES = 6 };

typedef struct cell {
    char text[64];
} cell;

/* The first row has the headings. A column that no trial has a value for is left out. */
typedef struct table {
    cell cells[1 + 2 * MOST_CASES][MOST_COLUMNS];
    uint32_t rows, columns;
    char notes[MOST_NOTES][256]; /* What was measured and how, a sentence each. */
    uint32_t note_count;
} table;

/* `out` starts zeroed. */
void tabulate(const session *s, table *out);

void print_table(const session *s, const table *t);

#endif
