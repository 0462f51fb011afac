#include "cli/options.h"

#include "cli/print.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These two read a number that ends at `terminator`, and move `text` past both. */

static bool read_integer(const char **text, char terminator, uint32_t least, uint32_t *out)
{
    char *end;
    const unsigned long long value = strtoull(*text, &end, 10);
    const bool valid = isdigit((unsigned char)**text) && *end == terminator && value >= least &&
                       value <= UINT32_MAX;
    *out = (uint32_t)value;
    *text = end + 1;
    return valid;
}

static bool read_real(const char **text, char terminator, double *out)
{
    char *end;
    *out = strtod(*text, &end);
    const bool valid = end != *text && *end == terminator && fabs(*out) <= FLT_MAX;
    *text = end + 1;
    return valid;
}

const char *parse_path(const char *text, void *out)
{
    *(const char **)out = text;
    return *text ? NULL : "a path";
}

const char *parse_index(const char *text, void *out)
{
    return read_integer(&text, '\0', 0, out) ? NULL : "a whole number, 0 or more";
}

const char *parse_count(const char *text, void *out)
{
    return read_integer(&text, '\0', 1, out) ? NULL : "a whole number, 1 or more";
}

const char *parse_amount(const char *text, void *out)
{
    double value;
    if (!read_real(&text, '\0', &value) || value < 0) {
        return "a number, 0 or more";
    }
    *(float *)out = (float)value;
    return NULL;
}

const char *parse_size(const char *text, void *out)
{
    uint32_t *size = out;
    const bool valid =
        read_integer(&text, 'x', 1, &size[0]) && read_integer(&text, '\0', 1, &size[1]);
    return valid ? NULL : "a width and a height, such as 1280x720";
}

const char *parse_point(const char *text, void *out)
{
    double *point = out;
    const bool valid = read_real(&text, ',', &point[0]) && read_real(&text, ',', &point[1]) &&
                       read_real(&text, '\0', &point[2]);
    return valid ? NULL : "three numbers, such as 0,1.5,-4";
}

option json_option(bool *json)
{
    return (option){.name = "--json", .help = "Print the result as one JSON object", .given = json};
}

static void print_help(const usage *use)
{
    printf("Usage: winnow %s %s [OPTIONS]\n\n%s\n\n"
           "INPUT is a model file, a baked .wnw, or a built-in scene NAME[:INSTANCES]:\n"
           "city, forest, cloud or statues.\n\nOptions:\n",
           use->command, use->input_is_optional ? "[INPUT]" : "INPUT", use->description);
    for (size_t i = 0; i < use->option_count; i++) {
        const option *o = &use->options[i];
        printf("  %s %-*s %s\n", o->name, 22 - (int)strlen(o->name),
               o->placeholder ? o->placeholder : "", o->help);
    }
}

static const option *find_option(const usage *use, const char *name, size_t length)
{
    for (size_t i = 0; i < use->option_count; i++) {
        const option *o = &use->options[i];
        if (strlen(o->name) == length && strncmp(o->name, name, length) == 0) {
            return o;
        }
    }
    return NULL;
}

/* Takes the option at argv[*at], and moves `at` on to its value if that is the next argument. */
static bool take_option(const usage *use, int argc, char **argv, int *at)
{
    const char *argument = argv[*at];
    const size_t name_length = strcspn(argument, "=");
    const char *value = argument[name_length] ? argument + name_length + 1 : NULL;
    const option *o = find_option(use, argument, name_length);
    if (!o) {
        return complain("unknown option '%s'; see 'winnow %s --help'", argument, use->command);
    }
    if (o->given) {
        *o->given = true;
    }
    if (!o->parse) {
        return !value || complain("%s takes no value", o->name);
    }
    if (!value && *at + 1 == argc) {
        return complain("%s needs a value: %s", o->name, o->placeholder);
    }
    value = value ? value : argv[++*at];
    const char *expected = o->parse(value, o->out);
    return !expected || complain("%s must be %s, not '%s'", o->name, expected, value);
}

status parse_arguments(const usage *use, int argc, char **argv, const char **input)
{
    *input = NULL;
    bool options_ended = false;
    for (int i = 0; i < argc; i++) {
        const char *argument = argv[i];
        if (options_ended || argument[0] != '-') {
            if (*input) {
                complain("%s takes one INPUT, not both '%s' and '%s'", use->command, *input,
                         argument);
                return STATUS_USAGE;
            }
            *input = argument;
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help(use);
            return STATUS_SHOWED_HELP;
        } else if (!take_option(use, argc, argv, &i)) {
            return STATUS_USAGE;
        }
    }
    if (!*input && !use->input_is_optional) {
        complain("%s needs an INPUT: a model file, or a built-in scene such as city", use->command);
        return STATUS_USAGE;
    }
    return STATUS_OK;
}
