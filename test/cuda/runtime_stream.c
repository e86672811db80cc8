/* The order of streams, host functions and events. */
#include <time.h>

#include "cuda/runtime_common.h"
#include "runtime_kernels.offze.h"
#include "support/threads.h"

static cudaStream_t new_stream(unsigned flags)
{
    cudaStream_t stream;
    assert_cuda(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

static cudaEvent_t new_event(unsigned flags)
{
    cudaEvent_t event;
    assert_cuda(cudaEventCreateWithFlags(&event, flags));
    return event;
}

static void the_legacy_stream_orders_with_blocking_ones_both_ways(void **state)
{
    (void)state;
    tracked data = new_tracked();
    const cudaStream_t streams[] = {new_stream(0), new_stream(0), cudaStreamPerThread};
    for (uint32_t step = 0; step < 30; step++) {
        cudaStream_t blocking = streams[step % 3], legacy = step % 2 ? cudaStreamLegacy : 0;
        if (step < 3)
            delay_stream(blocking);
        advance_on(blocking, &data, step);
        advance_on(legacy, &data, 100);
        if (step < 3)
            delay_stream(legacy);
        advance_on(legacy, &data, 200);
    }
    advance_on(streams[0], &data, 1);
    assert_holds(data.memory, data.want, BYTES);
}

static void so_does_work_that_offze_enqueues_on_a_stream(void **state)
{
    (void)state;
    tracked data = new_tracked();
    cudaStream_t stream = new_stream(0);
    offze_queue *legacy;
    advance_on(stream, &data, 1);
    assert_cuda(cudaStreamSynchronize(0));
    assert_ok(offze_queue_call(stream, OFFZE_TASK(usleep), &OFFZE_VALUE(unsigned, 30000), 1));
    assert_ok(advance_launch(stream, OFFZE_ND_RANGE(.global = OFFZE_RANGE(COUNT)), data.memory, 2));
    assert_cuda(offze_cuda_get_queue(0, &legacy));
    assert_ok(advance_launch(legacy, OFFZE_ND_RANGE(.global = OFFZE_RANGE(COUNT)), data.memory, 3));
    advance_want(&data, 2);
    advance_want(&data, 3);
    advance_on(stream, &data, 4);
    assert_holds(data.memory, data.want, BYTES);
}

static void other_streams_do_not_wait_for_each_other(void **state)
{
    (void)state;
    tracked data = new_tracked();
    cudaStream_t held = new_stream(0), queue = new_queue(NULL);
    const cudaStream_t free_ones[] = {new_stream(0), new_stream(cudaStreamNonBlocking), queue};
    for (size_t i = 0; i < COUNT_OF(free_ones); i++) {
        hold_stream(i == 0 ? held : 0);
        advance_on(free_ones[i], &data, 1);
        assert_cuda(cudaStreamSynchronize(free_ones[i]));
        release_stream();
        assert_cuda(cudaDeviceSynchronize());
    }
    for (size_t i = 1; i < COUNT_OF(free_ones); i++) {
        hold_stream(free_ones[i]);
        assert_holds(data.memory, data.want, BYTES);
        assert_gives(cudaStreamQuery(free_ones[i]), cudaErrorNotReady);
        release_stream();
        assert_cuda(cudaDeviceSynchronize());
        assert_cuda(cudaStreamQuery(free_ones[i]));
    }
    assert_ok(offze_queue_destroy(queue));
}

static void streams_tell_their_flags_and_priority(void **state)
{
    (void)state;
    cudaStream_t stream, queue = new_queue(NULL);
    int least, greatest, priority;
    unsigned flags;
    assert_cuda(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    assert_true(greatest < least);
    assert_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest - 10));
    assert_cuda(cudaStreamGetPriority(stream, &priority));
    assert_int_equal(priority, greatest);
    const cudaStream_t streams[] = {0, cudaStreamPerThread, new_stream(0), stream, queue};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        assert_cuda(cudaStreamGetFlags(streams[i], &flags));
        assert_int_equal(flags, i < 3 ? cudaStreamDefault : cudaStreamNonBlocking);
    }
    assert_error(cudaStreamCreateWithFlags(&stream, 2), cudaErrorInvalidValue, "0x2");
    assert_error(cudaStreamDestroy(0), cudaErrorInvalidResourceHandle, "not a live stream");
    assert_error(cudaStreamDestroy(queue), cudaErrorInvalidResourceHandle, "not a live stream");
    assert_cuda(cudaStreamDestroy(stream));
    assert_error(cudaStreamDestroy(stream), cudaErrorInvalidResourceHandle, "not a live stream");
    assert_ok(offze_queue_destroy(queue));
}

static void many_streams_come_and_go(void **state)
{
    (void)state;
    tracked data = new_tracked();
    cudaStream_t streams[70];
    for (uint32_t i = 0; i < COUNT_OF(streams); i++) {
        advance_on(streams[i] = new_stream(0), &data, i);
        advance_on(0, &data, 1);
    }
    for (uint32_t i = 0; i < COUNT_OF(streams); i++) {
        advance_on(streams[i], &data, i);
        assert_cuda(cudaStreamDestroy(streams[i]));
    }
    assert_holds(data.memory, data.want, BYTES);
}

typedef struct heard {
    cudaStream_t stream;
    cudaError_t status, synchronized;
} heard;

static void note_call(cudaStream_t stream, cudaError_t status, void *result)
{
    *(heard *)result = (heard){stream, status, cudaDeviceSynchronize()};
}

static void a_callback_gets_its_stream_and_cannot_wait(void **state)
{
    (void)state;
    cudaStream_t stream = new_stream(0);
    heard result = {.status = cudaErrorUnknown};
    assert_cuda(cudaStreamAddCallback(stream, note_call, &result, 0));
    assert_cuda(cudaStreamSynchronize(stream));
    assert_ptr_equal(result.stream, stream);
    assert_cuda(result.status);
    assert_gives(result.synchronized, cudaErrorNotPermitted);
}

static void a_wait_is_for_the_recording_that_was_latest(void **state)
{
    (void)state;
    tracked data = new_tracked();
    cudaStream_t first = new_stream(cudaStreamNonBlocking),
                 then = new_stream(cudaStreamNonBlocking);
    cudaEvent_t event = new_event(cudaEventDisableTiming);
    assert_cuda(cudaEventQuery(event));
    assert_cuda(cudaEventSynchronize(event));
    assert_cuda(cudaStreamWaitEvent(then, event, 0));
    delay_stream(first);
    advance_on(first, &data, 1);
    assert_cuda(cudaEventRecord(event, first));
    assert_cuda(cudaStreamWaitEvent(then, event, 0));
    hold_stream(first);
    assert_cuda(cudaEventRecord(event, first));
    advance_on(then, &data, 2);
    assert_cuda(cudaStreamSynchronize(then));
    assert_gives(cudaEventQuery(event), cudaErrorNotReady);
    release_stream();
    assert_cuda(cudaEventSynchronize(event));
    assert_holds(data.memory, data.want, BYTES);
    assert_cuda(cudaEventDestroy(event));
}

static double now_in_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static void events_measure_milliseconds(void **state)
{
    (void)state;
    cudaEvent_t start = new_event(0), end = new_event(0), untimed = new_event(2);
    float forward, backward;
    assert_error(cudaEventElapsedTime(&forward, start, end), cudaErrorInvalidResourceHandle,
                 "not been recorded");
    const double began = now_in_ms();
    assert_cuda(cudaEventRecord(start, 0));
    assert_cuda(cudaEventSynchronize(start));
    usleep(20000);
    hold_stream(0);
    assert_cuda(cudaEventRecord(end, 0));
    assert_cuda(cudaEventRecord(untimed, 0));
    assert_gives(cudaEventElapsedTime(&forward, start, end), cudaErrorNotReady);
    release_stream();
    assert_cuda(cudaEventSynchronize(end));
    const double taken = now_in_ms() - began;
    assert_cuda(cudaEventElapsedTime(&forward, start, end));
    assert_cuda(cudaEventElapsedTime(&backward, end, start));
    assert_true(forward > 19 && forward < taken * 1.05 && backward == -forward);
    assert_error(cudaEventElapsedTime(&forward, start, untimed), cudaErrorInvalidResourceHandle,
                 "cudaEventDisableTiming");
    assert_error(cudaEventRecord(NULL, 0), cudaErrorInvalidResourceHandle, "NULL");
    assert_error(cudaEventCreateWithFlags(&end, 6), cudaErrorNotSupported, "processes");
    assert_cuda(cudaEventDestroy(end));
    assert_cuda(cudaEventDestroy(start));
    assert_cuda(cudaEventDestroy(untimed));
}

static void a_stream_can_record_a_graph_of_offze(void **state)
{
    (void)state;
    tracked data = new_tracked();
    cudaStream_t stream = new_stream(0);
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(stream));
    advance_on(stream, &data, 5);
    assert_error(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported, "recording");
    assert_ok(offze_queue_end_graph(stream, &graph));
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_graph_replay(graph));
    advance_want(&data, 5);
    assert_holds(data.memory, data.want, BYTES);
    assert_ok(offze_graph_destroy(graph));
}

#define expect_cuda(self, call)                                                                    \
    expect(self, (call) == cudaSuccess, "%s: %s", #call, offze_cuda_last_message())

static void work_alone(worker *self)
{
    for (uint32_t round = 0; round < 20; round++) {
        uint32_t *memory, got, addend = round + (uint32_t)self->index;
        cudaStream_t own;
        expect_cuda(self, cudaStreamCreate(&own));
        expect_cuda(self, cudaMalloc((void **)&memory, BYTES));
        expect_cuda(self, cudaMemcpyAsync(memory, &round, 4, cudaMemcpyHostToDevice, 0));
        const cudaStream_t order[] = {own, 0, cudaStreamPerThread};
        for (size_t i = 0; i < COUNT_OF(order); i++)
            expect_cuda(self,
                        launch(&advance_kernel, DIM(1), DIM(1), 0, order[i], &memory, &addend));
        expect_cuda(self, cudaMemcpy(&got, memory, 4, cudaMemcpyDeviceToHost));
        expect(self, got == 27 * round + 13 * addend, "round %u gave %u", round, got);
        expect_cuda(self, cudaStreamDestroy(own));
        expect_cuda(self, cudaFree(memory));
    }
}

static void threads_share_the_legacy_stream(void **state)
{
    (void)state;
    run_workers(4, work_alone, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cuda_test(the_legacy_stream_orders_with_blocking_ones_both_ways),
        cuda_test(so_does_work_that_offze_enqueues_on_a_stream),
        cuda_test(other_streams_do_not_wait_for_each_other),
        cuda_test(streams_tell_their_flags_and_priority),
        cuda_test(many_streams_come_and_go),
        cuda_test(a_callback_gets_its_stream_and_cannot_wait),
        cuda_test(a_wait_is_for_the_recording_that_was_latest),
        cuda_test(events_measure_milliseconds),
        cuda_test(a_stream_can_record_a_graph_of_offze),
        cuda_test(threads_share_the_legacy_stream),
    };
    register_kernels();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
