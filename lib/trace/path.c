#include "trace/path.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/rank.h"

/* Room for a number and its dot. */
enum { NUMBER_CAPACITY = 16 };

bool ofz_path_is_stream(const char *path)
{
    /* These name an open descriptor, whatever it leads to. */
    if (strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0)
        return true;
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static void insert_before_extension(char *path, int rank)
{
    char number[NUMBER_CAPACITY];
    size_t length = (size_t)snprintf(number, sizeof number, ".%d", rank);
    char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *place = strrchr(name, '.');
    if (!place || place == name)
        place = name + strlen(name);
    memmove(place + length, place, strlen(place) + 1);
    memcpy(place, number, length);
}

offze_status ofz_trace_path(const char *pattern, char path[PATH_MAX])
{
    int rank = 0;
    ofz_world_rank(&rank);
    bool names_rank = false;
    size_t length = 0;
    for (const char *next = pattern; *next; next++) {
        if (length >= PATH_MAX - 2 * NUMBER_CAPACITY)
            return ofz_fail(OFFZE_ERROR_FILE, "the path \"%.40s...\" is longer than %d bytes",
                            pattern, PATH_MAX - 2 * NUMBER_CAPACITY);
        if (next[0] != '%' || !next[1] || !strchr("pr%", next[1])) {
            path[length++] = *next;
        } else if (*++next == '%') {
            path[length++] = '%';
        } else {
            names_rank |= *next == 'r';
            length += (size_t)snprintf(path + length, NUMBER_CAPACITY, "%d",
                                       *next == 'r' ? rank : getpid());
        }
    }
    path[length] = '\0';
    /* %p is not enough, since ranks on two nodes can have one pid. */
    if (rank > 0 && !names_rank && !ofz_path_is_stream(path))
        insert_before_extension(path, rank);
    return OFFZE_OK;
}
