/* Writing a file whole or not at all. */
#ifndef WINNOW_CLI_OUTPUT_H
#define WINNOW_CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* Returns false, with errno set, on failure. Errors on `file` itself need no checking. */
typedef bool file_writer(FILE *file, const void *contents);

/* Replaces `path` only once all of the new file is on disk, so a failure leaves the old one. */
bool write_file(const char *path, file_writer *writer, const void *contents);

/* Whether both paths lead to one regular file, which need not exist yet. */
bool would_overwrite(const char *path, const char *other);

#endif
