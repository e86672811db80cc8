/* Running other programs, without a shell, and a private folder for the files that they pass on. */
#ifndef OFZ_BASE_PROCESS_H
#define OFZ_BASE_PROCESS_H

#include <limits.h>

#include "base/vector.h"

typedef struct ofz_path {
    char text[PATH_MAX];
} ofz_path;

/* Fails with FILE if the result is longer than a path may be. */
OFZ_PRINTF(2) offze_status ofz_path_format(ofz_path *path, const char *format, ...);

/* Looks for an executable in a colon-separated list of folders, or in PATH if that is NULL. */
bool ofz_process_find(const char *folders, const char *name, ofz_path *path);

/* Runs the program at the path argv[0] and waits for it; `argv` ends with NULL. Unless it exits
 * with 0, this fails with BUILD and a message that ends with the start of its output. If `log` is
 * not NULL it gets all the output, of both streams, the caller's to free() whatever the status; or
 * NULL if there is none. */
offze_status ofz_process_run(const char *const *argv, char **log);

/* For a signal handler: ends the program that is running, and makes every later run fail. */
void ofz_process_interrupt(int signal_number);

/* The signal that ofz_process_interrupt was given, or 0. */
int ofz_process_interruption(void);

#define OFZ_RUN(...) ofz_process_run((const char *[]){__VA_ARGS__, NULL}, NULL)

/* The words of a command. */
typedef OFZ_VECTOR(const char *) ofz_strings;

/* `words` ends with NULL, which is not added. */
offze_status ofz_strings_add_all(ofz_strings *strings, const char *const *words);

#define ofz_strings_add(strings, ...)                                                              \
    ofz_strings_add_all(strings, (const char *[]){__VA_ARGS__, NULL})

/* A folder under TMPDIR that only this user can enter. */
typedef struct ofz_scratch {
    char folder[PATH_MAX - NAME_MAX - 1];
} ofz_scratch;

offze_status ofz_scratch_create(ofz_scratch *scratch);

/* The path of a file in the folder. */
ofz_path ofz_scratch_path(const ofz_scratch *scratch, const char *name);

/* Removes the folder and all that it holds, and leaves the last error alone. */
void ofz_scratch_remove(const ofz_scratch *scratch);

#endif
