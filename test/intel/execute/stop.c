#include "stop.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STOPPED = 98 };

const char *run_folder(void)
{
    const char *folder = getenv("OFFZE_TEST_EXECUTE_FOLDER");
    if (!folder) {
        fputs("execute.sh: OFFZE_TEST_EXECUTE_FOLDER is gone from the environment\n", stderr);
        _exit(STOPPED);
    }
    return folder;
}

void leave_mark(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", run_folder(), name);
    close(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

void stop(const char *format, ...)
{
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "execute.sh: stopped: %s\n", reason);
    leave_mark("stopped");
    _exit(STOPPED);
}
