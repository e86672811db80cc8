/* A new thread inherits its creator's name, which makes the name a mark. */
#include "driver/strict/state/threads.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

#define MARK "offze-device"

enum { NAME_CAPACITY = 16 };

ze_result_t ofz_strict_mark_new_threads(ze_result_t (*function)(void))
{
    char name[NAME_CAPACITY] = "";
    prctl(PR_GET_NAME, name);
    prctl(PR_SET_NAME, MARK);
    ze_result_t result = function();
    prctl(PR_SET_NAME, name);
    return result;
}

bool ofz_strict_is_marked_thread(void)
{
    char name[NAME_CAPACITY] = "";
    prctl(PR_GET_NAME, name);
    return strcmp(name, MARK) == 0;
}

static bool is_marked(const char *thread)
{
    char path[sizeof "/proc/self/task//comm" + NAME_MAX], name[NAME_CAPACITY];
    snprintf(path, sizeof path, "/proc/self/task/%s/comm", thread);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool marked = fgets(name, sizeof name, file) && strcmp(name, MARK "\n") == 0;
    fclose(file);
    return marked;
}

size_t ofz_strict_count_program_threads(void)
{
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return SIZE_MAX;
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(threads));)
        count += entry->d_name[0] != '.' && !is_marked(entry->d_name);
    closedir(threads);
    return count;
}
