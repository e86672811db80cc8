/* Our side: buffers and generated stubs, as a user would write it. */
#include <string.h>

#include "bench.h"
#include "kernels.offze.h"

void bench_open_device(void)
{
    if (bench.queue)
        return;
    BENCH_CHECK(offze_queue_create(NULL, &bench.queue));
    bench.device = offze_queue_get_device(bench.queue);
    bench.info = offze_device_get_info(bench.device);
}

static const char *start(const char *device_name)
{
    (void)device_name;
    bench_open_device();
    return NULL;
}

static void *upload(const void *host, bench_element element, size_t count)
{
    const offze_type types[] = {OFFZE_TYPE(uint32_t), OFFZE_TYPE(float), OFFZE_TYPE(double)};
    offze_buffer_desc desc = *OFFZE_BUFFER(char, .range = OFFZE_RANGE(count));
    offze_buffer *buffer;
    void *contents;
    desc.type = types[element];
    BENCH_CHECK(offze_buffer_create(&desc, &buffer));
    BENCH_CHECK(offze_buffer_map(buffer, OFFZE_WRITE, &contents));
    memcpy(contents, host, count * desc.type.size);
    BENCH_CHECK(offze_buffer_unmap(buffer));
    return buffer;
}

static void collect(void *array, void *host, size_t bytes)
{
    void *contents;
    if (host) {
        BENCH_CHECK(offze_buffer_map(array, OFFZE_READ, &contents));
        memcpy(host, contents, bytes);
        BENCH_CHECK(offze_buffer_unmap(array));
    }
    BENCH_CHECK(offze_buffer_destroy(array));
}

static void tick(const bench_job *job, bool waits)
{
    enum { GROUP_SIZE = 64 };
    offze_buffer *out = job->out, *a = job->a;
    const offze_nd_range *range =
        OFFZE_ND_RANGE(.global = OFFZE_RANGE(job->n), .local = OFFZE_RANGE(GROUP_SIZE));
    for (uint32_t repeat = 0; repeat < job->repeats; repeat++) {
        BENCH_CHECK(tick_launch(bench.queue, range, out, a, BENCH_FACTOR, repeat));
        if (waits)
            BENCH_CHECK(offze_queue_wait(bench.queue));
    }
}

static offze_status enqueue(bench_workload workload, bench_job *job)
{
    offze_queue *queue = bench.queue;
    offze_buffer *out = job->out, *a = job->a, *b = job->b;
    const offze_nd_range *line = OFFZE_ND_RANGE(.global = OFFZE_RANGE(job->n));
    switch (workload) {
    case BENCH_COPY:
        return copy_launch(queue, line, out, a);
    case BENCH_MUL:
        return mul_launch(queue, line, out, a, BENCH_SCALAR);
    case BENCH_ADD:
        return add_launch(queue, line, out, a, b);
    case BENCH_TRIAD:
        return triad_launch(queue, line, out, a, b, BENCH_SCALAR);
    case BENCH_DOT:
        return offze_queue_reduce(queue,
                                  OFFZE_REDUCTION(double, .operation = OFFZE_DOT, .x = OFFZE_USE(a),
                                                  .y = OFFZE_USE(b), .result = &job->result));
    case BENCH_MATH:
        return math_launch(queue, line, out, a);
    case BENCH_STENCIL:
        return stencil_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(job->n, job->n)), out, a,
                              BENCH_CENTRE_WEIGHT, BENCH_NEIGHBOUR_WEIGHT);
    default:
        return bench.info->is_gpu ? nbody_8_launch(queue, line, out, a, BENCH_SOFTENING)
                                  : nbody_16_launch(queue, line, out, a, BENCH_SOFTENING);
    }
}

static void run(bench_workload workload, bench_job *job)
{
    if (workload <= BENCH_LAUNCH_SPREAD)
        tick(job, workload != BENCH_LAUNCH);
    else
        for (uint32_t repeat = 0; repeat < job->repeats; repeat++)
            BENCH_CHECK(enqueue(workload, job));
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

const bench_contestant bench_offze = {start, upload, collect, run};
