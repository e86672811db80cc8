#include "driver/cpu/cores.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/process.h"
#include "base/rank.h"

static uint32_t count_cores(const ofz_core_set *set)
{
    return (uint32_t)CPU_COUNT_S(sizeof *set, set->parts);
}

static void add_cores_of_thread(pid_t thread, ofz_core_set *set)
{
    ofz_core_set own;
    if (sched_getaffinity(thread, sizeof own, own.parts) == 0)
        CPU_OR_S(sizeof own, set->parts, set->parts, own.parts);
}

/* OpenMP binds the main thread to one of its places, perhaps before main() has started. The places
 * together are what the process had. */
static void add_places_of_openmp(void *library, ofz_core_set *set)
{
    int (*count_places)(void), (*count_cores_of)(int);
    void (*get_cores_of)(int, int *);
    memcpy(&count_places, &(void *){dlsym(library, "omp_get_num_places")}, sizeof count_places);
    memcpy(&count_cores_of, &(void *){dlsym(library, "omp_get_place_num_procs")},
           sizeof count_cores_of);
    memcpy(&get_cores_of, &(void *){dlsym(library, "omp_get_place_proc_ids")}, sizeof get_cores_of);
    for (int place = count_places && count_cores_of && get_cores_of ? count_places() : 0;
         place-- > 0;) {
        int cores[OFZ_MAX_CORES], count = count_cores_of(place);
        if (count > OFZ_MAX_CORES)
            continue;
        get_cores_of(place, cores);
        while (count-- > 0)
            CPU_SET_S((size_t)cores[count], sizeof *set, set->parts);
    }
}

static void find_own_cores(ofz_core_set *set)
{
    static const char *const runtimes[] = {"libgomp.so.1", "libomp.so", "libomp.so.5",
                                           "libiomp5.so"};
    add_cores_of_thread(0, set);
    add_cores_of_thread(getpid(), set);
    add_places_of_openmp(RTLD_DEFAULT, set);
    /* A plug-in's runtime is not among the program's own symbols. */
    for (size_t i = 0; i < OFZ_COUNT(runtimes); i++) {
        void *library = dlopen(runtimes[i], RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        add_places_of_openmp(library, set);
        dlclose(library);
    }
}

/* Those that the job was given on this node, which no thread can leave. */
static uint32_t count_cores_of_job(void)
{
    ofz_core_set own, all;
    memset(&all, 0xff, sizeof all);
    if (sched_getaffinity(0, sizeof own, own.parts) != 0 ||
        sched_setaffinity(0, sizeof all, all.parts) != 0)
        return OFZ_MAX_CORES;
    sched_getaffinity(0, sizeof all, all.parts);
    sched_setaffinity(0, sizeof own, own.parts);
    return count_cores(&all);
}

static uint64_t read_limit(const char *folder, const char *name)
{
    char text[64] = "", *end;
    ofz_path path;
    FILE *file = ofz_path_format(&path, "/sys/fs/cgroup%s/%s", folder, name) == OFFZE_OK
                     ? fopen(path.text, "re")
                     : NULL;
    if (!file)
        return UINT64_MAX;
    const bool has_number = fgets(text, sizeof text, file) && isdigit((unsigned char)*text);
    fclose(file);
    const uint64_t limit = strtoull(text, &end, 10), divisor = strtoull(end, NULL, 10);
    return !has_number ? UINT64_MAX : divisor ? (limit + divisor - 1) / divisor : limit;
}

uint64_t ofz_read_control_group_limit(const char *name)
{
    static const char unified[] = "0::";
    char line[PATH_MAX] = "";
    uint64_t least = UINT64_MAX;
    FILE *file = fopen("/proc/self/cgroup", "re");
    while (file && strncmp(line, unified, strlen(unified)) != 0 && fgets(line, sizeof line, file))
        continue;
    if (file)
        fclose(file);
    if (strncmp(line, unified, strlen(unified)) != 0)
        return least;
    char *folder = line + strlen(unified);
    for (char *end = folder + strcspn(folder, "\n"); end; end = strrchr(folder, '/')) {
        *end = '\0';
        const uint64_t limit = read_limit(folder, name);
        least = OFZ_MIN(least, limit);
    }
    return least;
}

offze_status ofz_cpu_find_cores(ofz_cpu_cores *cores)
{
    const char *chosen = ofz_env_text(OFZ_ENV_CPU_THREADS);
    char *end = "";
    int ranks = 1;
    *cores = (ofz_cpu_cores){0};
    find_own_cores(&cores->set);
    uint64_t count = count_cores(&cores->set), shared = ofz_read_control_group_limit("cpu.max");
    /* Ranks that are bound to cores of their own keep those, and others share the job's. */
    if (ofz_local_rank_count(&ranks) && ranks > 1) {
        const uint32_t of_job = count_cores_of_job();
        shared = OFZ_MIN(shared, of_job) / (uint32_t)ranks;
    }
    count = chosen ? strtoull(chosen, &end, 10) : OFZ_MAX(OFZ_MIN(count, shared), 1);
    if (chosen &&
        (!isdigit((unsigned char)*chosen) || *end || count < 1 || count > OFZ_MAX_THREADS))
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "OFFZE_CPU_THREADS is \"%.100s\", but must be a number from 1 to %d",
                        chosen, OFZ_MAX_THREADS);
    cores->thread_count = (uint32_t)OFZ_MIN(count, OFZ_MAX_THREADS);
    cores->has_one_each = cores->thread_count == count_cores(&cores->set);
    return OFFZE_OK;
}

int ofz_core_at(const ofz_core_set *set, uint32_t place)
{
    for (size_t core = 0; core < OFZ_MAX_CORES; core++)
        if (CPU_ISSET_S(core, sizeof *set, set->parts) && place-- == 0)
            return (int)core;
    return -1;
}

void ofz_move_to_core(const ofz_core_set *set, int core)
{
    ofz_core_set one = {0};
    CPU_SET_S((size_t)core, sizeof one, one.parts);
    sched_setaffinity(0, sizeof one, one.parts);
    sched_setaffinity(0, sizeof *set, set->parts);
}
