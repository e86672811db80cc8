/* What tests need of the host: seeded numbers, a temporary folder, files and child processes. */
#ifndef OFZ_TEST_SUPPORT_HOST_H
#define OFZ_TEST_SUPPORT_HOST_H

#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/test.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Formats into storage that lasts to the end of the block. */
#define text_of(...) format_into((char[PATH_MAX]){0}, __VA_ARGS__)

__attribute__((format(printf, 2, 3))) static inline char *format_into(char text[PATH_MAX],
                                                                      const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(text, PATH_MAX, format, args);
    va_end(args);
    return text;
}

/* SplitMix64: any value is a good seed. */
static inline uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline size_t random_below(uint64_t *seed, size_t limit)
{
    return random_bits(seed) % limit;
}

static inline uint64_t number_from_environment(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 0) : fallback;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    return remove(path);
}

static inline const char *scratch_folder(void);

static inline void remove_scratch_folder(void)
{
    nftw(scratch_folder(), remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* A folder that is removed, with all in it, when the process exits. */
static inline const char *scratch_folder(void)
{
    static char folder[PATH_MAX];
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        assert_non_null(mkdtemp(format_into(folder, "%s/offze-XXXXXX", parent ? parent : "/tmp")));
        atexit(remove_scratch_folder);
    }
    return folder;
}

#define scratch_path(name) text_of("%s/%s", scratch_folder(), name)

static inline void write_whole_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        fail_now("cannot write %s", path);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

/* The file's bytes and a terminating 0, the caller's to free(). `size` may be NULL. */
static inline char *read_whole_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        fail_now("cannot read %s", path);
    char *bytes = calloc((size_t)status.st_size + 1, 1);
    assert_non_null(bytes);
    assert_int_equal(fread(bytes, 1, (size_t)status.st_size, file), status.st_size);
    fclose(file);
    if (size)
        *size = (size_t)status.st_size;
    return bytes;
}

/* The child's exit status, or 128 plus the signal that ended it. */
static inline int wait_for_child(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static inline char *own_path(char path[PATH_MAX])
{
    assert_non_null(realpath("/proc/self/exe", path));
    return path;
}

/* Runs this executable again with one argument, and with `setting` ("NAME=value") overriding the
 * environment. Gives what wait_for_child does. */
static inline int run_self(const char *setting, const char *argument)
{
    const char *command[] = {"env", setting, own_path((char[PATH_MAX]){0}), argument, NULL};
    pid_t child;
    fflush(NULL);
    assert_int_equal(posix_spawnp(&child, "env", NULL, NULL, (char **)command, environ), 0);
    return wait_for_child(child);
}

#endif
