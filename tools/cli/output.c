#define _GNU_SOURCE /* NOLINT: the C library's own name, for O_TMPFILE. */
#include "cli/output.h"

#include "cli/print.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The functions that write return 0, or the errno of what failed. */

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

/* A file beside `path` that has no name yet, so that even a kill leaves nothing behind. Gives -1
 * where the system has no such files, or no way to name one later. */
static int open_nameless(const char *path)
{
#ifdef O_TMPFILE
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    if (access("/proc/self/fd", X_OK) == 0) {
        return open(dirname(copy), O_TMPFILE | O_WRONLY, 0600);
    }
#endif
    (void)path;
    return -1;
}

/* A link cannot replace a file, so it too goes by way of a draft, whose name mkstemp chooses. */
static int give_name(int nameless, char *draft)
{
    char handle[32];
    (void)snprintf(handle, sizeof handle, "/proc/self/fd/%d", nameless);
    const int placeholder = mkstemp(draft);
    const bool named = placeholder >= 0 && close(placeholder) == 0 && unlink(draft) == 0 &&
                       linkat(AT_FDCWD, handle, AT_FDCWD, draft, AT_SYMLINK_FOLLOW) == 0;
    return named ? 0 : errno;
}

/* The draft lies beside the file, since a rename is atomic only within a file system. */
static int replace(const char *path, mode_t mode, file_writer *writer, const void *contents)
{
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= (int)sizeof draft) {
        return ENAMETOOLONG;
    }
    const int nameless = open_nameless(path);
    const int descriptor = nameless >= 0 ? dup(nameless) : mkstemp(draft);
    if (descriptor < 0) {
        return errno;
    }
    (void)fchmod(descriptor, mode); /* Some file systems have no modes. */
    int error = write_and_close(fdopen(descriptor, "wb"), true, writer, contents);
    if (nameless >= 0) {
        error = error ? error : give_name(nameless, draft);
        (void)close(nameless);
        if (error) {
            return error;
        }
    }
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

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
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
    /* Nor is the log that /dev/stdout may lead to, which would lose all else that is in it. */
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        struct stat log;
        if (fstat(stream, &log) == 0 && same_inode(&log, &old)) {
            return write_and_close(fdopen(dup(stream), "wb"), false, writer, contents);
        }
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

/* A file that exists is known by its inode, and one to come by its folder's and a name. */
typedef struct place {
    struct stat inode;
    char name[PATH_MAX];
} place;

static bool locate(const char *path, place *out) /* NOLINT(misc-no-recursion): once a link. */
{
    out->name[0] = '\0';
    if (stat(path, &out->inode) == 0) {
        return S_ISREG(out->inode.st_mode);
    }
    if (errno != ENOENT) { /* That includes a loop of links, so the recursion ends. */
        return false;
    }
    const char *slash = strrchr(path, '/');
    const int folder_length = slash ? (int)(slash + 1 - path) : 0;
    char link[PATH_MAX] = {0};
    char next[2 * PATH_MAX];
    if (readlink(path, link, sizeof link - 1) > 0) {
        (void)snprintf(next, sizeof next, "%.*s%s", link[0] == '/' ? 0 : folder_length, path, link);
        return locate(next, out);
    }
    (void)snprintf(out->name, sizeof out->name, "%s", path + folder_length);
    (void)snprintf(next, sizeof next, "%.*s.", folder_length, path);
    return stat(next, &out->inode) == 0;
}

bool would_overwrite(const char *path, const char *other)
{
    place a;
    place b;
    return locate(path, &a) && locate(other, &b) && same_inode(&a.inode, &b.inode) &&
           strcmp(a.name, b.name) == 0;
}
