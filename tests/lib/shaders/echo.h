/* What echo.comp, sample.comp and their test agree on. Read as both C and GLSL. */
#ifndef WINNOW_TESTS_ECHO_H
#define WINNOW_TESTS_ECHO_H

#include "winnow/layout.h"

#define ECHO_WORDS 8U

WN_BLOCK(Echo)
{
    WN_POINTER(WnWords) heard;
    WN_POINTER(WnWords) elsewhere; /* If set, it is echoed in place of `words`. */
    wn_uint words[ECHO_WORDS];
};

#endif
