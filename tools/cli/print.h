/* What the program says: results on stdout, causes of failure on stderr. */
#ifndef WINNOW_CLI_PRINT_H
#define WINNOW_CLI_PRINT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Prints one line on stderr and returns false. Throughout the program, a function that returns
 * false has done this, so its callers only pass the failure on. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A space for a control character, which from a file could break a line or steer the terminal. */
char printable(char c);

/* Takes ownership of `object`, which is NULL if building it failed. */
bool print_json(json_t *object);

typedef struct numeral {
    char text[27];
} numeral;

/* With thousands separators, for use within one statement: printf("%s", grouped(count).text). */
numeral grouped(uint64_t value);

#endif
