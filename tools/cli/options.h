/* A command's arguments, read and documented from one table. */
#ifndef WINNOW_CLI_OPTIONS_H
#define WINNOW_CLI_OPTIONS_H

#include "cli/command.h"

#include <stdbool.h>
#include <stddef.h>

/* Stores the value of `text` in `out` and returns NULL, or returns what it expected instead. */
typedef const char *option_parser(const char *text, void *out);

option_parser parse_path;   /* const char * */
option_parser parse_index;  /* uint32_t, from 0 */
option_parser parse_count;  /* uint32_t, from 1 */
option_parser parse_amount; /* float, finite and not negative */
option_parser parse_size;   /* uint32_t[2], from WxH */
option_parser parse_point;  /* double[3], from X,Y,Z */

/* Given as `--name VALUE` or `--name=VALUE`; a flag has only the name, `help` and `given`. */
typedef struct option {
    const char *name;
    const char *placeholder;
    const char *help;
    option_parser *parse; /* Called each time that the option appears. */
    void *out;
    bool *given; /* Optional, except for a flag. */
} option;

option json_option(bool *json);

typedef struct usage {
    const char *command;
    const char *description;
    const option *options;
    size_t option_count;
    bool input_is_optional;
} usage;

/* Reads the options and the one INPUT, which is NULL if left out. Go on only after STATUS_OK. */
status parse_arguments(const usage *use, int argc, char **argv, const char **input);

#endif
