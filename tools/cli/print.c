#include "cli/print.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

char printable(char c)
{
    return (char)(iscntrl((unsigned char)c) ? ' ' : c);
}

bool complain(const char *format, ...)
{
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *c = line; *c; c++) {
        *c = printable(*c);
    }
    (void)fprintf(stderr, "winnow: %s\n", line);
    return false;
}

bool print_json(json_t *object)
{
    if (!object) {
        return complain("cannot put the result into JSON");
    }
    /* A failed write is reported once, when the program ends. */
    (void)json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    printf("\n");
    json_decref(object);
    return true;
}

numeral grouped(uint64_t value)
{
    char digits[21];
    const int count = snprintf(digits, sizeof digits, "%" PRIu64, value);
    numeral result = {0};
    char *out = result.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = digits[i];
    }
    return result;
}
