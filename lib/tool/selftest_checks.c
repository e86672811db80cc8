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
    offze_event *event;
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
    {"fills", .run = check_fills},
    {"events", .run = check_events},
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
