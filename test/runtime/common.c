#include "runtime/common.h"

#include <errno.h>
#include <libgen.h>
#include <time.h>

void advance_on_host(uint32_t *data, uint32_t count, uint32_t addend)
{
    for (uint32_t i = 0; i < count; i++)
        data[i] = data[i] * 3 + addend;
}

void combine_on_host(const uint32_t *in, uint32_t *out, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        out[i] = out[i] * 5 + in[i];
}

uint32_t churn_on_host(uint32_t value, uint32_t rounds)
{
    for (uint32_t round = 0; round < rounds; round++)
        value = (value ^ value >> 15) * 2654435761u + round;
    return value;
}

offze_status call_advance(offze_queue *queue, offze_buffer *buffer, uint32_t count, uint32_t addend)
{
    const offze_arg args[] = {OFFZE_USE(buffer), OFFZE_VALUE(uint32_t, count),
                              OFFZE_VALUE(uint32_t, addend)};
    return offze_queue_call(queue, OFFZE_TASK(advance_on_host), args, COUNT_OF(args));
}

void randomize(void *data, size_t bytes)
{
    static uint64_t seed;
    for (size_t i = 0; i < bytes; i += sizeof seed) {
        uint64_t bits = random_bits(&seed);
        memcpy((char *)data + i, &bits, bytes - i < sizeof bits ? bytes - i : sizeof bits);
    }
}

static tracked *new_tracked(void)
{
    tracked *data = calloc(1, sizeof *data);
    if (!data)
        fail_now("out of memory");
    randomize(data->want, BYTES);
    memcpy(data->host, data->want, BYTES);
    return data;
}

tracked *new_tracked_buffer(void)
{
    tracked *data = new_tracked();
    data->buffer = new_buffer(
        OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT), .host = data->host, .name = "tracked"));
    return data;
}

tracked *new_tracked_memory(offze_queue *queue)
{
    tracked *data = new_tracked();
    data->memory = upload(queue, data->host, BYTES);
    return data;
}

void advance_tracked(offze_queue *queue, tracked *data, uint32_t addend)
{
    assert_ok(data->buffer ? advance_launch(queue, OVER(COUNT), data->buffer, COUNT, addend)
                           : advance_launch(queue, OVER(COUNT), data->memory, COUNT, addend));
    advance_on_host(data->want, COUNT, addend);
}

void combine_tracked(offze_queue *queue, tracked *in, tracked *out)
{
    assert_ok(in->buffer ? combine_launch(queue, OVER(COUNT), in->buffer, out->buffer, COUNT)
                         : combine_launch(queue, OVER(COUNT), in->memory, out->memory, COUNT));
    combine_on_host(in->want, out->want, COUNT);
}

void advance_with(offze_queue *queue, offze_kernel *kernel, tracked *data, uint32_t addend)
{
    const offze_arg args[] = {data->buffer ? OFFZE_USE(data->buffer) : OFFZE_POINTER(data->memory),
                              OFFZE_VALUE(uint32_t, COUNT), OFFZE_VALUE(uint32_t, addend)};
    assert_ok(offze_queue_launch(queue, kernel, OVER(COUNT), args, COUNT_OF(args)));
    advance_on_host(data->want, COUNT, addend);
}

void finish_tracked_buffer(tracked *data)
{
    assert_ok(offze_buffer_destroy(data->buffer));
    assert_memory_equal(data->host, data->want, BYTES);
    free(data);
}

void finish_tracked_memory(offze_queue *queue, tracked *data)
{
    assert_memory_holds(queue, data->memory, data->want, BYTES);
    assert_ok(offze_memory_free(data->memory));
    free(data);
}

void *upload(offze_queue *queue, const void *from, size_t bytes)
{
    void *memory = new_memory(offze_queue_get_device(queue), OFFZE_MEMORY_DEVICE, bytes);
    assert_ok(offze_queue_copy(queue, memory, from, bytes));
    assert_ok(offze_queue_wait(queue));
    return memory;
}

void download(offze_queue *queue, void *to, const void *from, size_t bytes)
{
    assert_ok(offze_queue_copy(queue, to, from, bytes));
    assert_ok(offze_queue_wait(queue));
}

void assert_buffer_holds(offze_buffer *buffer, const void *want)
{
    void *mapped;
    assert_ok(offze_buffer_map(buffer, OFFZE_READ, &mapped));
    assert_memory_equal(mapped, want, offze_buffer_get_info(buffer)->bytes);
    assert_ok(offze_buffer_unmap(buffer));
}

void assert_memory_holds(offze_queue *queue, const void *memory, const void *want, size_t bytes)
{
    void *got = malloc(bytes);
    download(queue, got, memory, bytes);
    assert_memory_equal(got, want, bytes);
    free(got);
}

void assert_queue_works(offze_queue *queue)
{
    tracked *data = new_tracked_memory(queue);
    advance_tracked(queue, data, 1);
    finish_tracked_memory(queue, data);
}

offze_program *program_of(offze_status (*get_program)(offze_program **))
{
    offze_program *program;
    assert_ok(get_program(&program));
    return program;
}

offze_kernel *kernel_named(offze_program *program, const char *name)
{
    offze_kernel *kernel;
    assert_ok(offze_program_find_kernel(program, name, &kernel));
    return kernel;
}

const offze_image *spirv_of(offze_program *program)
{
    const offze_image *image;
    assert_ok(offze_program_get_image(program, 0, &image));
    return image;
}

const char *common_bundle_path(void)
{
    static char path[PATH_MAX];
    return format_into(path, "%s/%s", dirname(own_path((char[PATH_MAX]){0})), COMMON_BUNDLE);
}

offze_program *new_common_program(void)
{
    offze_program *program;
    assert_ok(offze_program_load(common_bundle_path(), &program));
    return program;
}

static sem_t gate;

__attribute__((constructor)) static void close_gate(void)
{
    sem_init(&gate, 0, 0);
}

static int wait_at_gate(void)
{
    const struct timespec deadline = {
        .tv_sec = time(NULL) + (time_t)number_from_environment("OFFZE_TEST_PATIENCE", 60)};
    while (sem_timedwait(&gate, &deadline) != 0)
        if (errno != EINTR)
            return errno;
    return 0;
}

void hold_queue(offze_queue *queue)
{
    assert_ok(offze_queue_call(queue, OFFZE_TASK(wait_at_gate, .checked = true), NULL, 0));
}

void release_queue(void)
{
    sem_post(&gate);
}

static int give_up(int result)
{
    return result;
}

void fail_queue(offze_queue *queue, int result)
{
    assert_ok(offze_queue_call(queue, OFFZE_TASK(give_up, .checked = true),
                               &OFFZE_VALUE(int, result), 1));
}

static atomic_size_t uploaded, downloaded;

static void count_transfer(const offze_trace_record *record, void *user)
{
    (void)user;
    if (record->kind == OFFZE_TRACE_UPLOAD)
        uploaded += record->bytes;
    if (record->kind == OFFZE_TRACE_DOWNLOAD)
        downloaded += record->bytes;
}

int start_counting(void **state)
{
    take_transfers();
    assert_ok(offze_trace_subscribe(count_transfer, NULL));
    return open_queue(state);
}

int stop_counting(void **state)
{
    assert_ok(offze_trace_unsubscribe(count_transfer, NULL));
    return close_queue(state);
}

transfers take_transfers(void)
{
    return (transfers){atomic_exchange(&uploaded, 0), atomic_exchange(&downloaded, 0)};
}
