#include "import/model.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(failure *why, const char *format, ...)
{
    /* Formatted aside, so that an argument may be the previous message. */
    failure next = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);

    /* Messages quote files, and must stay one line whatever those hold. */
    for (char *c = next.message; *c; c++) {
        if ((unsigned char)*c < ' ') {
            *c = ' ';
        }
    }
    *why = next;
    return false;
}
