#include "cli/output.h"

#include "cli/print.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The functions here return 0, or the errno of what failed. */

static int write_and_close(FILE *file, bool to_disk, file_writer *writer, const void *contents)
{
    if (!file) {
        return errno;
    }
    errno = EIO; /* For a writer that fails without a system call. */
    const bool written = writer(file, contents) && fflush(file) == 0 && !ferror(file) &&
                         (!to_disk || fsync(fileno(file)) == 0);
    const int error = written ? 0 : errno;
    return fclose(file) != 0 && written ? errno : error;
}

/* The draft lies beside the file, since a rename is atomic only within a file system. */
static int replace(const char *path, mode_t mode, file_writer *writer, const void *contents)
{
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= (int)sizeof draft) {
        return ENAMETOOLONG;
    }
    const int descriptor = mkstemp(draft);
    if (descriptor < 0) {
        return errno;
    }
    (void)fchmod(descriptor, mode); /* Some file systems have no modes. */
    int error = write_and_close(fdopen(descriptor, "wb"), true, writer, contents);
    if (!error && rename(draft, path) != 0) {
        error = errno;
    }
    if (error) {
        (void)unlink(draft);
    }
    return error;
}

static mode_t default_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int write_anywhere(const char *path, file_writer *writer, const void *contents)
{
    struct stat old;
    if (stat(path, &old) != 0) {
        return replace(path, default_mode(), writer, contents);
    }
    if (!S_ISREG(old.st_mode)) { /* A pipe or a device is written to, never replaced. */
        return write_and_close(fopen(path, "wb"), false, writer, contents);
    }
    /* As a plain write would: respect a read-only file, and follow links. */
    char real[PATH_MAX];
    if (access(path, W_OK) != 0 || !realpath(path, real)) {
        return errno;
    }
    return replace(real, old.st_mode & 0777, writer, contents);
}

bool write_file(const char *path, file_writer *writer, const void *contents)
{
    const int error = write_anywhere(path, writer, contents);
    return !error || complain("cannot write %s: %s", path, strerror(error));
}
