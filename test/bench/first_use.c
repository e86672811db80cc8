/* What a process waits for when it first uses one of the libraries' own kernels. */
#include <stdio.h>
#include <string.h>

#include <offze/algorithms.h>

#include "base/clock.h"
#include "bench.h"

enum { COUNT = 1 << 16 }; /* enough for every pass, and too few to take time */

static offze_status enqueue(const char *name, uint32_t *values)
{
    const offze_arg all = OFFZE_POINTER(values);
    if (strcmp(name, "sort") == 0)
        return offze_queue_sort(bench.queue, OFFZE_SORT(uint32_t, .keys = all, .count = COUNT));
    if (strcmp(name, "scan") == 0)
        return offze_queue_scan(bench.queue, OFFZE_SCAN(uint32_t, .from = all, .count = COUNT));
    if (strcmp(name, "reduce") != 0)
        bench_fail("--first-use takes reduce, scan or sort, and not \"%s\"", name);
    return offze_queue_reduce(bench.queue,
                              OFFZE_REDUCTION(uint32_t, .x = all, .count = COUNT,
                                              .device_result = OFFZE_POINTER(values + COUNT)));
}

static bool is_right(const char *name, const uint32_t *values)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        sum += COUNT - i;
        if ((strcmp(name, "sort") == 0 && values[i] != i + 1) ||
            (strcmp(name, "scan") == 0 && values[i] != sum))
            return false;
    }
    return strcmp(name, "reduce") != 0 || values[COUNT] == sum;
}

void bench_time_first_use(const char *name)
{
    void *memory;
    bench_open_device();
    BENCH_CHECK(offze_memory_alloc(bench.device, OFFZE_MEMORY_PINNED,
                                   (COUNT + 1) * sizeof(uint32_t), &memory));
    uint32_t *values = memory;
    for (uint32_t i = 0; i <= COUNT; i++)
        values[i] = COUNT - i;

    const uint64_t start = ofz_now();
    BENCH_CHECK(enqueue(name, values));
    BENCH_CHECK(offze_queue_wait(bench.queue));
    printf("first %s: %.1f ms\n", name, (double)(ofz_now() - start) / 1e6);
    if (!is_right(name, values))
        bench_fail("the first %s gave a wrong result", name);
    BENCH_CHECK(offze_memory_free(memory));
}
