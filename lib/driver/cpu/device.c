/* The one device, which is all the cores that the process may use. */
#include <cpuid.h>
#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/environment.h"
#include "driver/cpu/parts.h"
#include "driver/strict/strict.h"

/* Long enough for the loop over a group's items to run as fast as any other loop, and enough groups
 * for each core that an uneven share costs little. */
enum { BEST_GROUP_SIZE = 1024, GROUPS_PER_CORE = 4 };

enum { LOCAL_BYTES = 2 << 20, ARGUMENT_BYTES = 4096, LEAST_MEMORY = 1 << 20 };

static ofz_backend_device the_device;

static offze_status find_memory(uint64_t *bytes)
{
    static const char units[] = "KMGT";
    const char *chosen = ofz_env_text(OFZ_ENV_CPU_MEMORY);
    if (!chosen) {
        const uint64_t present =
            (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
        const uint64_t limit = ofz_read_control_group_limit("memory.max");
        *bytes = OFZ_MIN(present, limit);
        return OFFZE_OK;
    }
    char *end;
    const uint64_t count = strtoull(chosen, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    const unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    *bytes = count << shift;
    if (!isdigit((unsigned char)*chosen) || end[unit != NULL] ||
        count > (uint64_t)INT64_MAX >> shift || *bytes < LEAST_MEMORY)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "OFFZE_CPU_MEMORY is \"%.100s\", but must be a size of 1M or more, such as "
                        "512M or 4G",
                        chosen);
    return OFFZE_OK;
}

static void read_name(char name[ZE_MAX_DEVICE_NAME])
{
    const unsigned first_leaf = 0x80000002;
    unsigned words[3][4] = {{0}};
    char brand[sizeof words + 1] = "";
    for (unsigned i = 0; i < OFZ_COUNT(words); i++)
        __get_cpuid(first_leaf + i, &words[i][0], &words[i][1], &words[i][2], &words[i][3]);
    memcpy(brand, words, sizeof words);
    for (char *end = strchr(brand, '\0'); end > brand && end[-1] == ' ';)
        *--end = '\0';
    snprintf(name, ZE_MAX_DEVICE_NAME, "%s", *brand ? brand + strspn(brand, " ") : "CPU");
}

static uint32_t read_clock_mhz(void)
{
    static const char key[] = "cpu MHz";
    char line[256] = "";
    FILE *file = fopen("/proc/cpuinfo", "re");
    while (file && strncmp(line, key, strlen(key)) != 0 && fgets(line, sizeof line, file))
        continue;
    if (file)
        fclose(file);
    const char *colon = strncmp(line, key, strlen(key)) == 0 ? strchr(line, ':') : NULL;
    return colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
}

/* Sub-groups of one are fastest for a kernel that works alone. No GPU has them, and so strict mode
 * does not. */
static void list_sub_group_sizes(ofz_device_description *is)
{
    if (!the_device.is_strict)
        is->sub_group_sizes[is->sub_group_size_count++] = 1;
    for (uint32_t size = OFZ_CPU_NARROWEST_GANG; size <= OFZ_CPU_WIDEST_GANG; size *= 2)
        is->sub_group_sizes[is->sub_group_size_count++] = size;
}

offze_status ofz_cpu_discover(ofz_device_description *devices, uint32_t *count)
{
    OFZ_TRY(ofz_cpu_find_cores(&the_device.cores));
    OFZ_TRY(find_memory(&the_device.memory_bytes));
    the_device.is_strict = ofz_strict_sub_group_size() != 0;
    the_device.sub_group_size =
        the_device.is_strict ? ofz_strict_sub_group_size() : OFZ_CPU_WIDEST_GANG;
    const long last_cache = sysconf(_SC_LEVEL3_CACHE_SIZE),
               own_cache = sysconf(_SC_LEVEL2_CACHE_SIZE);
    *devices = (ofz_device_description){
        .device = &the_device,
        .type = ZE_DEVICE_TYPE_CPU,
        .uuid = {{'o', 'f', 'f', 'z', 'e', '-', 'c', 'p', 'u', '-', 'd', 'e', 'v', 'i', 'c', 'e'}},
        .features = OFFZE_FEATURE_FP64 | OFFZE_FEATURE_FP16 | OFFZE_FEATURE_INT64_ATOMICS,
        .is_integrated = true,
        .compute_units = the_device.cores.thread_count,
        .simd_width = OFZ_CPU_GANG_WIDTH,
        .clock_mhz = read_clock_mhz(),
        .memory_bus_bits = 64, /* of one channel; nothing says how many there are */
        .shares_concurrently = true,
        .memory_bytes = the_device.memory_bytes,
        .max_allocation_bytes = the_device.memory_bytes,
        .cache_bytes = (uint64_t)OFZ_MAX(OFZ_MAX(last_cache, own_cache), 0),
        .local_bytes = LOCAL_BYTES,
        .argument_bytes = ARGUMENT_BYTES,
        .fill_pattern_bytes = OFZ_MAX_FILL_PATTERN,
        .max_group_size = OFZ_CPU_MAX_GROUP_SIZE,
        .max_group_extent = {OFZ_CPU_MAX_GROUP_SIZE, OFZ_CPU_MAX_GROUP_SIZE,
                             OFZ_CPU_MAX_GROUP_SIZE},
        .max_group_count = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
        .best_group_size = BEST_GROUP_SIZE,
        .best_group_count = the_device.cores.thread_count * GROUPS_PER_CORE,
    };
    read_name(devices->name);
    list_sub_group_sizes(devices);
    *count = 1;
    return OFFZE_OK;
}

ze_result_t ofz_cpu_read_clock(ofz_backend_device *device, uint64_t *time)
{
    (void)device;
    *time = ofz_now();
    return ZE_RESULT_SUCCESS;
}
