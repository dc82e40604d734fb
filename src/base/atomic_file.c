#include "base/atomic_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static spherule_status give_up(AtomicFile *file, int cause, spherule_error *error) {
    atomic_file_abandon(file);
    return FAIL(error, SPHERULE_IO_ERROR, "%s: cannot write: %s", file->path, strerror(cause));
}

static FILE *open_temporary(AtomicFile *file) {
    for (unsigned attempt = 0; attempt < 1000; attempt++) {
        char *name;
        if (asprintf(&name, "%s.%ld-%u.tmp", file->final_path, (long)getpid(), attempt) < 0)
            return NULL;
        FILE *stream = fopen(name, "wbxe");
        if (stream) {
            file->temporary_path = name;
            return stream;
        }
        free(name);
        if (errno != EEXIST)
            break;
    }
    return NULL;
}

spherule_status atomic_file_open(AtomicFile *file, const char *path, spherule_error *error) {
    *file = (AtomicFile){.path = path};
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
        /* A device or pipe is written to, never replaced. */
        file->stream = fopen(path, "wbe");
    } else {
        /* Through a symbolic link, replace the file and keep the link. */
        file->final_path = exists ? realpath(path, NULL) : strdup(path);
        file->stream = file->final_path ? open_temporary(file) : NULL;
        if (file->stream && exists)
            (void)fchmod(fileno(file->stream), existing.st_mode & 0777);
    }
    return file->stream ? SPHERULE_OK : give_up(file, errno, error);
}

spherule_status atomic_file_check(const char *path, spherule_error *error) {
    struct stat existing;
    if (stat(path, &existing) == 0 && S_ISFIFO(existing.st_mode))
        return SPHERULE_OK; /* opening and closing a pipe would end its reader */
    AtomicFile file;
    TRY(atomic_file_open(&file, path, error));
    atomic_file_abandon(&file);
    return SPHERULE_OK;
}

/* Makes the rename survive a power cut. Not every file system can, and the data is safe anyway. */
static void sync_folder(char *path) {
    const int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder);
        (void)close(folder);
    }
}

spherule_status atomic_file_commit(AtomicFile *file, bool durable, spherule_error *error) {
    const bool replaces = file->temporary_path != NULL;
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return give_up(file, errno ? errno : EIO, error);
    if (durable && replaces && fsync(fileno(file->stream)) != 0)
        return give_up(file, errno, error);
    FILE *stream = file->stream;
    file->stream = NULL;
    if (fclose(stream) != 0 || (replaces && rename(file->temporary_path, file->final_path) != 0))
        return give_up(file, errno, error);
    if (durable && replaces)
        sync_folder(file->final_path);
    free(file->temporary_path);
    free(file->final_path);
    *file = (AtomicFile){.path = file->path};
    return SPHERULE_OK;
}

void atomic_file_abandon(AtomicFile *file) {
    if (file->stream)
        (void)fclose(file->stream);
    if (file->temporary_path)
        (void)unlink(file->temporary_path);
    free(file->temporary_path);
    free(file->final_path);
    *file = (AtomicFile){.path = file->path};
}
