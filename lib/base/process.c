#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/vector.h"

enum { READ_SIZE = 4096, MAX_OPEN_FOLDERS = 8 };

typedef OFZ_VECTOR(char) output_text;

offze_status ofz_path_format(ofz_path *path, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf(path->text, sizeof path->text, format, args);
    va_end(args);
    if (length < 0 || (size_t)length >= sizeof path->text)
        return ofz_fail(OFFZE_ERROR_FILE, "the path %.80s... is longer than %d bytes", path->text,
                        PATH_MAX - 1);
    return OFFZE_OK;
}

static bool is_executable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool ofz_process_find(const char *folders, const char *name, ofz_path *path)
{
    if (!folders)
        folders = ofz_env_text(OFZ_ENV_PATH);
    for (const char *next = folders ? folders : "/usr/bin:/bin"; *next; next += *next == ':') {
        int length = (int)strcspn(next, ":");
        if (length > 0 &&
            snprintf(path->text, sizeof path->text, "%.*s/%s", length, next, name) < PATH_MAX &&
            is_executable(path->text))
            return true;
        next += length;
    }
    path->text[0] = '\0';
    return false;
}

/* Gives an errno value. */
static int spawn(const char *const *argv, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (!error)
        error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error)
        error = posix_spawn(child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static offze_status start(const char *const *argv, pid_t *child, int *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return ofz_fail(OFFZE_ERROR_BUILD, "cannot run %s: %s", argv[0], strerror(errno));
    int error = spawn(argv, ends[1], child);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return ofz_fail(OFFZE_ERROR_BUILD, "cannot run %s: %s", argv[0], strerror(error));
    }
    *output = ends[0];
    return OFFZE_OK;
}

static offze_status read_to_end(int file, output_text *text)
{
    for (;;) {
        OFZ_TRY(ofz_vector_reserve(text, READ_SIZE + 1));
        ssize_t size = read(file, text->items + text->count, READ_SIZE);
        if (size > 0)
            text->count += (size_t)size;
        text->items[text->count] = '\0';
        if (size == 0 || (size < 0 && errno != EINTR))
            return OFFZE_OK;
    }
}

/* A program that ignores SIGCHLD is never told how a child ended. That counts as success here, and
 * a failure shows as a missing output file. */
static int wait_for(pid_t child)
{
    int ending = 0;
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR)
        continue;
    return ending;
}

static atomic_int interruption;
static _Atomic pid_t running;

void ofz_process_interrupt(int signal_number)
{
    pid_t child = running;
    interruption = signal_number;
    if (child)
        kill(child, SIGKILL);
}

int ofz_process_interruption(void)
{
    return interruption;
}

/* The stack that LLVM's programs print when they crash would tell a user nothing. */
static void cut_crash_report(char *log)
{
    static const char *const starts[] = {"PLEASE submit a bug report", "Stack dump"};
    for (size_t i = 0; i < OFZ_COUNT(starts); i++) {
        char *start = strstr(log, starts[i]);
        if (start)
            *start = '\0';
    }
}

static offze_status judge(const char *program, int ending, char *log)
{
    if (ending != 0)
        cut_crash_report(log);
    const char *colon = *log ? ":\n" : "";
    if (WIFSIGNALED(ending))
        return ofz_fail(OFFZE_ERROR_BUILD, "%s was ended by signal %d%s%s", program,
                        WTERMSIG(ending), colon, log);
    if (WEXITSTATUS(ending) != 0)
        return ofz_fail(OFFZE_ERROR_BUILD, "%s exited with status %d%s%s", program,
                        WEXITSTATUS(ending), colon, log);
    return OFFZE_OK;
}

offze_status ofz_process_run(const char *const *argv, char **log)
{
    if (log)
        *log = NULL;
    pid_t child;
    int output;
    OFZ_TRY(start(argv, &child, &output));

    output_text text = {0};
    running = child;
    if (interruption)
        kill(child, SIGKILL);
    offze_status status = read_to_end(output, &text);
    close(output);
    running = 0;
    int ending = wait_for(child);
    if (status == OFFZE_OK)
        status = judge(argv[0], ending, text.items);
    if (log && text.count > 0)
        *log = text.items;
    else
        free(text.items);
    return status;
}

offze_status ofz_scratch_create(ofz_scratch *scratch)
{
    const char *parent = ofz_env_text(OFZ_ENV_TMPDIR);
    if (!parent)
        parent = "/tmp";
    int length = snprintf(scratch->folder, sizeof scratch->folder, "%s/offze-XXXXXX", parent);
    errno = ENAMETOOLONG;
    if ((size_t)length >= sizeof scratch->folder || !mkdtemp(scratch->folder))
        return ofz_fail(OFFZE_ERROR_FILE, "cannot make a temporary folder in %s: %s", parent,
                        strerror(errno));
    return OFFZE_OK;
}

ofz_path ofz_scratch_path(const ofz_scratch *scratch, const char *name)
{
    ofz_path path;
    snprintf(path.text, sizeof path.text, "%s/%.*s", scratch->folder, NAME_MAX, name);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void ofz_scratch_remove(const ofz_scratch *scratch)
{
    nftw(scratch->folder, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

offze_status ofz_strings_add_all(ofz_strings *strings, const char *const *words)
{
    for (; *words; words++)
        OFZ_TRY(ofz_vector_push(strings, *words));
    return OFFZE_OK;
}
