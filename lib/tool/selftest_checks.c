#include "tool/selftest_checks.h"

#include <string.h>

#include "base/clock.h"
#include "base/vector.h"
#include "selftest.offze.h"

enum { COUNT = 1 << 16, GROUP = 64, BYTES = COUNT * sizeof(uint32_t) };

/* The buffer starts as `host`, and `expected` follows on the host what is done to it. */
struct ofz_trial {
    offze_queue *queue, *other;
    offze_buffer *data;
    offze_graph *graph;
    offze_event *event, *mark;
    void *memory[2];
    double figure;
    uint32_t host[COUNT], expected[COUNT];
};

#define OVER(count, ...)                                                                           \
    OFFZE_ND_RANGE(.global = OFFZE_RANGE(count), .local = OFFZE_RANGE(GROUP), __VA_ARGS__)

static offze_status compare(const char *what, const uint32_t *got, const uint32_t *expected,
                            size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (got[i] != expected[i])
            return ofz_fail(OFFZE_ERROR_DRIVER, "element %zu of %s is %u, and should be %u", i,
                            what, got[i], expected[i]);
    return OFFZE_OK;
}

static offze_status compare_buffer(const ofz_trial *trial)
{
    void *got;
    OFZ_TRY(offze_buffer_map(trial->data, OFFZE_READ, &got));
    offze_status status = compare("the buffer", got, trial->expected, COUNT);
    OFZ_TRY(offze_buffer_unmap(trial->data));
    return status;
}

static void advance_on_host(uint32_t *data, uint32_t count, uint32_t addend)
{
    for (size_t i = 0; i < count; i++)
        data[i] = data[i] * 3 + addend;
}

static offze_status advance(ofz_trial *trial, offze_queue *queue, uint32_t addend)
{
    advance_on_host(trial->expected, COUNT, addend);
    return advance_launch(queue, OVER(COUNT, ), trial->data, addend);
}

static offze_status allocate(ofz_trial *trial, size_t which, offze_memory_kind kind, size_t bytes)
{
    return offze_memory_alloc(offze_queue_get_device(trial->queue), kind, bytes,
                              &trial->memory[which]);
}

static offze_status check_launches(ofz_trial *trial)
{
    for (uint32_t i = 0; i < 100; i++)
        OFZ_TRY(advance(trial, trial->queue, i));
    advance_on_host(trial->expected, COUNT, 1);
    OFZ_TRY(advance_launch(
        trial->queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(64, 32, COUNT / 2048)), trial->data, 1));
    for (size_t i = 0; i < COUNT; i++) /* `host` is the buffer's now */
        if (i % GROUP < GROUP / 2) {
            uint32_t *low = &trial->expected[i], *high = &trial->expected[i ^ (GROUP - 1)],
                     was = *low;
            *low = *high;
            *high = was;
        }
    OFZ_TRY(mirror_launch(trial->queue, OVER(COUNT, ), trial->data,
                          OFFZE_LOCAL(GROUP * sizeof(uint32_t))));
    return compare_buffer(trial);
}

static offze_status check_buffers(ofz_trial *trial)
{
    for (uint32_t i = 0; i < 8; i++) {
        void *host;
        OFZ_TRY(advance(trial, trial->queue, i));
        OFZ_TRY(advance(trial, trial->other, i));
        OFZ_TRY(offze_buffer_map(trial->data, OFFZE_READ | OFFZE_WRITE, &host));
        ((uint32_t *)host)[i] = trial->expected[i] = i;
        OFZ_TRY(offze_buffer_unmap(trial->data));
    }
    return compare_buffer(trial);
}

static offze_status check_copies(ofz_trial *trial)
{
    OFZ_TRY(allocate(trial, 0, OFFZE_MEMORY_DEVICE, BYTES));
    OFZ_TRY(allocate(trial, 1, OFFZE_MEMORY_PINNED, BYTES));
    OFZ_TRY(offze_queue_copy(trial->queue, trial->memory[0], trial->expected, BYTES));
    OFZ_TRY(advance_launch(trial->queue, OVER(COUNT, ), trial->memory[0], 5));
    OFZ_TRY(offze_queue_copy(trial->queue, trial->memory[1], trial->memory[0], BYTES));
    OFZ_TRY(offze_queue_wait(trial->queue));
    advance_on_host(trial->expected, COUNT, 5);
    return compare("the copy", trial->memory[1], trial->expected, COUNT);
}

static offze_status check_fills(ofz_trial *trial)
{
    const uint32_t element = 0x01020304;
    OFZ_TRY(offze_queue_fill_buffer(trial->queue, trial->data, &element));
    for (size_t i = 0; i < COUNT; i++)
        trial->expected[i] = element;
    OFZ_TRY(advance(trial, trial->queue, 2));
    return compare_buffer(trial);
}

static offze_status check_events(ofz_trial *trial)
{
    double seconds;
    OFZ_TRY(allocate(trial, 0, OFFZE_MEMORY_PINNED, BYTES));
    uint32_t *data = memcpy(trial->memory[0], trial->expected, BYTES);
    OFZ_TRY(advance_launch(trial->queue, OVER(COUNT, .event = &trial->event), data, 1));
    OFZ_TRY(offze_queue_depend(trial->other, trial->event));
    OFZ_TRY(advance_launch(trial->other, OVER(COUNT, ), data, 2));
    OFZ_TRY(offze_queue_wait(trial->other));
    advance_on_host(trial->expected, COUNT, 1);
    advance_on_host(trial->expected, COUNT, 2);
    OFZ_TRY(compare("the memory", data, trial->expected, COUNT));
    OFZ_TRY(offze_event_get_duration(trial->event, &seconds));
    if (!(seconds > 0 && seconds < 10))
        return ofz_fail(OFFZE_ERROR_DRIVER, "a short launch took %g seconds", seconds);
    return OFFZE_OK;
}

/* A replay right after a timed launch is the hardest case for Intel's driver. */
static offze_status check_graphs(ofz_trial *trial)
{
    OFZ_TRY(offze_queue_begin_graph(trial->queue));
    OFZ_TRY(advance_launch(trial->queue, OVER(COUNT, ), trial->data, 0));
    OFZ_TRY(offze_queue_end_graph(trial->queue, &trial->graph));
    OFZ_TRY(advance_launch(trial->queue, OVER(COUNT, .event = &trial->event), trial->data, 9));
    advance_on_host(trial->expected, COUNT, 9);
    for (uint32_t i = 0; i < 20; i++) {
        OFZ_TRY(offze_graph_replay(trial->graph));
        advance_on_host(trial->expected, COUNT, i);
        OFZ_TRY(offze_graph_set_value(trial->graph, NULL, "addend", OFFZE_VALUE(uint32_t, i + 1)));
        if (i % 3 == 0)
            OFZ_TRY(advance(trial, trial->queue, 7));
    }
    return compare_buffer(trial);
}

static offze_status check_tasks(ofz_trial *trial)
{
    const offze_arg args[] = {OFFZE_USE(trial->data), OFFZE_VALUE(uint32_t, COUNT),
                              OFFZE_VALUE(uint32_t, 4)};
    OFZ_TRY(advance(trial, trial->queue, 3));
    OFZ_TRY(offze_queue_call(trial->queue, OFFZE_TASK(advance_on_host), args, OFZ_COUNT(args)));
    advance_on_host(trial->expected, COUNT, 4);
    OFZ_TRY(advance(trial, trial->queue, 5));
    return compare_buffer(trial);
}

static uint32_t expected_sum(const ofz_trial *trial)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < COUNT; i++)
        sum += trial->expected[i];
    return sum;
}

static offze_status check_reductions(ofz_trial *trial)
{
    uint32_t sum = 0;
    OFZ_TRY(advance(trial, trial->queue, 1));
    OFZ_TRY(offze_queue_reduce(trial->queue,
                               OFFZE_REDUCTION(uint32_t, .operation = OFFZE_SUM,
                                               .x = OFFZE_USE(trial->data), .result = &sum)));
    OFZ_TRY(offze_queue_wait(trial->queue));
    return compare("the sum", &sum, &(uint32_t){expected_sum(trial)}, 1);
}

static offze_status check_sub_groups(ofz_trial *trial)
{
    const uint32_t expected[] = {expected_sum(trial), expected_sum(trial)};
    OFZ_TRY(allocate(trial, 0, OFFZE_MEMORY_DEVICE, sizeof expected));
    OFZ_TRY(allocate(trial, 1, OFFZE_MEMORY_PINNED, sizeof expected));
    OFZ_TRY(offze_queue_fill(trial->queue, trial->memory[0], &(uint32_t){0}, sizeof(uint32_t), 2));
    OFZ_TRY(add_up_launch(trial->queue, OVER(COUNT, ), trial->data, trial->memory[0]));
    OFZ_TRY(offze_queue_copy(trial->queue, trial->memory[1], trial->memory[0], sizeof expected));
    OFZ_TRY(offze_queue_wait(trial->queue));
    return compare("the sums", trial->memory[1], expected, OFZ_COUNT(expected));
}

static double seconds_since(uint64_t start)
{
    return (double)(ofz_now() - start) / OFZ_NS_PER_SECOND;
}

/* A timed launch, and the many before it, must lie within the time that the host saw. */
static offze_status check_timestamps(ofz_trial *trial)
{
    enum { LAUNCHES = 200 };
    double own, between;
    const uint64_t start = ofz_now();
    OFZ_TRY(offze_queue_mark(trial->queue, &trial->mark));
    for (uint32_t i = 0; i < LAUNCHES; i++)
        OFZ_TRY(advance(trial, trial->queue, i));
    OFZ_TRY(advance_launch(trial->queue, OVER(COUNT, .event = &trial->event), trial->data, 1));
    advance_on_host(trial->expected, COUNT, 1);
    OFZ_TRY(advance(trial, trial->queue, 2));
    OFZ_TRY(offze_event_get_duration(trial->event, &own));
    OFZ_TRY(offze_event_get_elapsed(trial->mark, trial->event, &between));
    const double seen = seconds_since(start);
    if (!(own > 0 && own < between && between < 1.1 * seen))
        return ofz_fail(OFFZE_ERROR_DRIVER,
                        "the last of %d launches took %g s, all took %g s, and the host saw %g s",
                        LAUNCHES + 1, own, between, seen);
    return compare_buffer(trial);
}

/* Writes a column of an array in memory[0], and reads it to pinned memory many times over. Plain
 * copies then show that it is in the right place. */
static offze_status check_column(ofz_trial *trial, size_t width, size_t first_row)
{
    enum { ROWS = 256, ROUNDS = 300 };
    const offze_range range = OFFZE_RANGE(1, ROWS);
    const offze_place column = {.pointer = trial->memory[0],
                                .shape = OFFZE_RANGE(width, first_row + ROWS),
                                .offset = OFFZE_RANGE(width - 1, first_row)};
    OFZ_TRY(allocate(trial, 1, OFFZE_MEMORY_PINNED, ROWS * sizeof(uint32_t)));
    uint32_t *got = memset(trial->memory[1], 0, ROWS * sizeof *got);
    OFZ_TRY(
        offze_queue_copy_region(trial->queue, OFFZE_REGION(uint32_t, .range = range, .to = column,
                                                           .from.pointer = trial->expected)));
    for (int round = 0; round < ROUNDS; round++)
        OFZ_TRY(
            offze_queue_copy_region(trial->queue, OFFZE_REGION(uint32_t, .range = range,
                                                               .to.pointer = got, .from = column)));
    OFZ_TRY(offze_queue_wait(trial->queue));
    OFZ_TRY(compare("the column", got, trial->expected, ROWS));
    memset(got, 0, ROWS * sizeof *got);
    for (size_t row = 0; row < ROWS; row++)
        OFZ_TRY(offze_queue_copy(trial->queue, got + row,
                                 (uint32_t *)trial->memory[0] + (first_row + row + 1) * width - 1,
                                 sizeof *got));
    OFZ_TRY(offze_queue_wait(trial->queue));
    return compare("the array's column", got, trial->expected, ROWS);
}

static offze_status check_wide_regions(ofz_trial *trial)
{
    enum { WIDTH = 80000 };
    OFZ_TRY(allocate(trial, 0, OFFZE_MEMORY_DEVICE, sizeof(uint32_t[256][WIDTH])));
    return check_column(trial, WIDTH, 0);
}

#define GIB ((size_t)1 << 30)

/* It leaves half of the free memory, which may be the host's, to others. */
static offze_status allocate_if_room(ofz_trial *trial, size_t bytes)
{
    offze_device *device = offze_queue_get_device(trial->queue);
    size_t free_bytes;
    OFZ_TRY(offze_device_get_free_memory(device, &free_bytes));
    if (bytes > free_bytes / 2 || bytes > offze_device_get_info(device)->max_allocation_bytes)
        return ofz_fail(OFZ_NO_ROOM, "there is no room for %zu MiB in one allocation", bytes >> 20);
    return allocate(trial, 0, OFFZE_MEMORY_DEVICE, bytes);
}

static offze_status check_far_regions(ofz_trial *trial)
{
    enum { WIDTH = 1024 };
    OFZ_TRY(allocate_if_room(trial, 4 * GIB + sizeof(uint32_t[256][WIDTH])));
    return check_column(trial, WIDTH, 4 * GIB / sizeof(uint32_t[WIDTH]));
}

/* A count of bytes would wrap at 4 GiB, and one of words at 16. */
static offze_status check_large_fills(ofz_trial *trial)
{
    enum { SAMPLES = 64 };
    const uint32_t *element = trial->expected;
    const size_t size = 2 * sizeof *element;
    size_t bytes =
        offze_device_get_info(offze_queue_get_device(trial->queue))->is_gpu ? 17 * GIB : 0;
    offze_status status = bytes ? allocate_if_room(trial, bytes) : OFZ_NO_ROOM;
    OFZ_TRY(status == OFZ_NO_ROOM ? allocate_if_room(trial, bytes = 4 * GIB + GIB / 64) : status);
    OFZ_TRY(offze_queue_fill(trial->queue, trial->memory[0], element, size, bytes / size));
    for (size_t i = 1; i <= SAMPLES; i++) {
        uint32_t got[2];
        OFZ_TRY(offze_queue_copy(trial->queue, got,
                                 (char *)trial->memory[0] + bytes / SAMPLES * i - size, size));
        OFZ_TRY(offze_queue_wait(trial->queue));
        OFZ_TRY(compare("a sample of the fill", got, element, 2));
    }
    return OFFZE_OK;
}

/* Each measurement is of its second round, and counts only if the results are right. */
static offze_status measure_launches(ofz_trial *trial)
{
    enum { LAUNCHES = 5000 };
    for (int round = 0; round < 2; round++) {
        uint64_t start = ofz_now();
        for (uint32_t i = 0; i < LAUNCHES; i++)
            OFZ_TRY(advance_launch(trial->queue, OVER(GROUP, ), trial->data, i));
        OFZ_TRY(offze_queue_wait(trial->queue));
        trial->figure = seconds_since(start) * 1e6 / LAUNCHES;
        for (uint32_t i = 0; i < LAUNCHES; i++)
            advance_on_host(trial->expected, GROUP, i);
    }
    return compare_buffer(trial);
}

enum { LARGE_COUNT = 1 << 25, LARGE_BYTES = LARGE_COUNT * sizeof(uint32_t), PASSES = 4 };

static offze_status compare_end(ofz_trial *trial, uint32_t expected)
{
    uint32_t last = ~expected;
    OFZ_TRY(offze_queue_copy(trial->queue, &last, (uint32_t *)trial->memory[0] + LARGE_COUNT - 1,
                             sizeof last));
    OFZ_TRY(offze_queue_wait(trial->queue));
    return compare("the array's end", &last, &expected, 1);
}

static offze_status measure_bandwidth(ofz_trial *trial)
{
    uint32_t value = 1;
    OFZ_TRY(allocate(trial, 0, OFFZE_MEMORY_DEVICE, LARGE_BYTES));
    OFZ_TRY(offze_queue_fill(trial->queue, trial->memory[0], &value, sizeof value, LARGE_COUNT));
    for (int round = 0; round < 2; round++) {
        uint64_t start = ofz_now();
        for (uint32_t i = 0; i < PASSES; i++) {
            OFZ_TRY(advance_launch(trial->queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(LARGE_COUNT)),
                                   trial->memory[0], i));
            advance_on_host(&value, 1, i);
        }
        OFZ_TRY(offze_queue_wait(trial->queue));
        trial->figure = 2e-9 * PASSES * LARGE_BYTES / seconds_since(start);
    }
    return compare_end(trial, value);
}

static offze_status measure_uploads(ofz_trial *trial)
{
    OFZ_TRY(allocate(trial, 0, OFFZE_MEMORY_DEVICE, LARGE_BYTES));
    OFZ_TRY(allocate(trial, 1, OFFZE_MEMORY_PINNED, LARGE_BYTES));
    memset(trial->memory[1], 0x11, LARGE_BYTES);
    for (int round = 0; round < 2; round++) {
        uint64_t start = ofz_now();
        OFZ_TRY(offze_queue_copy(trial->queue, trial->memory[0], trial->memory[1], LARGE_BYTES));
        OFZ_TRY(offze_queue_wait(trial->queue));
        trial->figure = 1e-9 * LARGE_BYTES / seconds_since(start);
    }
    return compare_end(trial, 0x11111111);
}

const ofz_check ofz_checks[] = {
    {"launches", .run = check_launches},
    {"buffers", .run = check_buffers},
    {"copies", .run = check_copies},
    {"wide regions", .run = check_wide_regions},
    {"far regions", .run = check_far_regions},
    {"fills", .run = check_fills},
    {"large fills", .run = check_large_fills},
    {"events", .run = check_events},
    {"timestamps", .run = check_timestamps},
    {"graphs", .run = check_graphs},
    {"tasks", .run = check_tasks},
    {"reductions", .run = check_reductions},
    {"sub-groups", .run = check_sub_groups},
    {"launch cost", measure_launches, "us"},
    {"memory bandwidth", measure_bandwidth, "GB/s"},
    {"upload bandwidth", measure_uploads, "GB/s"},
};

static offze_status open_trial(ofz_trial *trial, offze_device *device)
{
    for (uint32_t i = 0; i < COUNT; i++)
        trial->host[i] = trial->expected[i] = i * 2654435761U + 1;
    OFZ_TRY(offze_queue_create(OFFZE_QUEUE(.device = device), &trial->queue));
    OFZ_TRY(offze_queue_create(OFFZE_QUEUE(.device = device), &trial->other));
    return offze_buffer_create(
        OFFZE_BUFFER(uint32_t, .host = trial->host, .range = OFFZE_RANGE(COUNT)), &trial->data);
}

/* It destroys everything, whatever fails. */
static bool close_trial(ofz_trial *trial)
{
    bool failed = offze_event_destroy(trial->event);
    failed |= offze_event_destroy(trial->mark) != OFFZE_OK;
    failed |= offze_graph_destroy(trial->graph) != OFFZE_OK;
    failed |= offze_buffer_destroy(trial->data) != OFFZE_OK;
    failed |= offze_queue_destroy(trial->other) != OFFZE_OK;
    failed |= offze_queue_destroy(trial->queue) != OFFZE_OK;
    for (size_t i = 0; i < OFZ_COUNT(trial->memory); i++)
        failed |= offze_memory_free(trial->memory[i]) != OFFZE_OK;
    return !failed;
}

offze_status ofz_check_run(const ofz_check *check, offze_device *device, double *figure)
{
    ofz_trial *trial = calloc(1, sizeof *trial);
    if (!trial)
        return ofz_out_of_memory();
    offze_status status = open_trial(trial, device);
    if (status == OFFZE_OK)
        status = check->run(trial);
    ofz_error first;
    ofz_error_save(&first);
    if (!close_trial(trial) && status == OFFZE_OK)
        status = offze_last_error()->status;
    else
        ofz_error_raise(&first);
    *figure = trial->figure;
    free(trial);
    return status;
}
