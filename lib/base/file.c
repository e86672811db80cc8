#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static offze_status cannot(const char *action, const char *path)
{
    if (errno == ENOMEM)
        return ofz_out_of_memory();
    return ofz_fail(OFFZE_ERROR_FILE, "cannot %s %s: %s", action, path, strerror(errno));
}

static const char *kind_name(mode_t mode)
{
    if (S_ISDIR(mode))
        return "a directory";
    return S_ISFIFO(mode) ? "a pipe" : "a device";
}

static offze_status read_exactly(int file, const char *path, char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = read(file, bytes + done, size - done);
        if (count == 0)
            return ofz_fail(OFFZE_ERROR_FILE, "cannot read %s: it ends after %zu of its %zu bytes",
                            path, done, size);
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return cannot("read", path);
    }
    return OFFZE_OK;
}

static offze_status read_open_file(int file, const char *path, size_t limit, void **bytes,
                                   size_t *size)
{
    struct stat info;
    if (fstat(file, &info) != 0)
        return cannot("read", path);
    if (!S_ISREG(info.st_mode))
        return ofz_fail(OFFZE_ERROR_FILE, "cannot read %s: it is %s, not a regular file", path,
                        kind_name(info.st_mode));
    size_t length = (size_t)info.st_size;
    if (length > limit)
        return ofz_fail(OFFZE_ERROR_TOO_LARGE, "%s is too large: %zu bytes, over the limit of %zu",
                        path, length, limit);
    char *content = malloc(length + 1);
    if (!content)
        return ofz_out_of_memory();
    offze_status status = read_exactly(file, path, content, length);
    if (status != OFFZE_OK) {
        free(content);
        return status;
    }
    content[length] = '\0';
    *bytes = content;
    *size = length;
    return OFFZE_OK;
}

offze_status ofz_file_read(const char *path, size_t limit, void **bytes, size_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return cannot("read", path);
    offze_status status = read_open_file(file, path, limit, bytes, size);
    close(file);
    return status;
}

/* Renaming would replace the special file or dangling link itself. A link under /dev or /proc
 * stands for an open descriptor, whose holder would not see a new file. */
static bool must_write_in_place(const char *path)
{
    struct stat info;
    if (lstat(path, &info) != 0)
        return false;
    if (S_ISLNK(info.st_mode) && (strncmp(path, "/dev/", 5) == 0 ||
                                  strncmp(path, "/proc/", 6) == 0 || stat(path, &info) != 0))
        return true;
    return !S_ISREG(info.st_mode);
}

/* Unlike mkstemp, this leaves the permissions to the umask. */
static offze_status open_temporary(ofz_output *output)
{
    static atomic_uint serial;
    enum { NAME_CAPACITY = 48 };
    const char *slash = strrchr(output->path, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - output->path) : 0;
    output->temporary = malloc(folder_length + NAME_CAPACITY);
    if (!output->temporary)
        return ofz_out_of_memory();
    memcpy(output->temporary, output->path, folder_length);
    do {
        snprintf(output->temporary + folder_length, NAME_CAPACITY, ".offze-%ld-%u.tmp",
                 (long)getpid(), atomic_fetch_add(&serial, 1));
        output->stream = fopen(output->temporary, "wxe");
    } while (!output->stream && errno == EEXIST);
    return output->stream ? OFFZE_OK : cannot("write", output->path);
}

static offze_status open_stream(const char *path, ofz_output *output)
{
    struct stat old;
    bool in_place = must_write_in_place(path), replaces = !in_place && stat(path, &old) == 0;
    output->path = replaces ? realpath(path, NULL) : strdup(path);
    if (!output->path || (replaces && access(path, W_OK) != 0))
        return cannot("write", path);
    if (in_place) {
        output->stream = fopen(path, "ae");
        return output->stream ? OFFZE_OK : cannot("write", path);
    }
    OFZ_TRY(open_temporary(output));
    if (replaces) /* Some file systems have no permissions to keep. */
        (void)fchmod(fileno(output->stream), old.st_mode & ACCESSPERMS);
    return OFFZE_OK;
}

static void free_names(ofz_output *output)
{
    free(output->path);
    free(output->temporary);
    *output = (ofz_output){0};
}

offze_status ofz_output_open(const char *path, ofz_output *output)
{
    *output = (ofz_output){0};
    offze_status status = open_stream(path, output);
    if (status != OFFZE_OK)
        free_names(output);
    return status;
}

offze_status ofz_output_commit(ofz_output *output)
{
    bool written = !ferror(output->stream);
    written &= fclose(output->stream) == 0;
    offze_status status = OFFZE_OK;
    if (!written || (output->temporary && rename(output->temporary, output->path) != 0)) {
        status = cannot("write", output->path);
        if (output->temporary)
            unlink(output->temporary);
    }
    free_names(output);
    return status;
}

void ofz_output_discard(ofz_output *output)
{
    fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free_names(output);
}

offze_status ofz_file_write(const char *path, const void *bytes, size_t size)
{
    ofz_output output;
    OFZ_TRY(ofz_output_open(path, &output));
    if (size > 0)
        fwrite(bytes, 1, size, output.stream);
    return ofz_output_commit(&output);
}
