/* A small tool: it follows the life of a buffer and of its two halves. */
#include <inttypes.h>

#include "example.h"
#include "subscriber.offze.h"

enum { N = 1000, HALF = N / 2 };

typedef struct tally {
    int constructed, destructed, associated, released, kernel_accesses, host_accesses;
} tally;

static void follow(const offze_trace_record *record, void *user)
{
    tally *seen = user;
    const offze_buffer_info *buffer = record->buffer;
    switch (record->kind) {
    case OFFZE_TRACE_BUFFER_CONSTRUCT:
        seen->constructed++;
        printf("%s: buffer %" PRIu64 ", %zu of %s, from line %d\n", buffer->name, buffer->id,
               offze_range_count(buffer->range), buffer->type.name, buffer->site.line);
        if (record->parent)
            printf("%s: starts at element %zu of buffer %" PRIu64 "\n", buffer->name,
                   buffer->offset, record->parent);
        break;
    case OFFZE_TRACE_BUFFER_ASSOCIATE:
        seen->associated++;
        printf("%s: gets %zu bytes on %s\n", buffer->name, record->bytes,
               offze_device_get_info(record->device)->name);
        break;
    case OFFZE_TRACE_BUFFER_ACCESS:
        *(record->on_host ? &seen->host_accesses : &seen->kernel_accesses) += 1;
        printf("%s: %s by %s at line %d\n", buffer->name,
               record->access & OFFZE_WRITE ? "written" : "read",
               record->on_host ? "the host" : "a kernel", record->site.line);
        break;
    case OFFZE_TRACE_UPLOAD:
    case OFFZE_TRACE_DOWNLOAD:
        printf("%s: %zu bytes move to the %s for a %s\n", buffer->name, record->bytes,
               record->kind == OFFZE_TRACE_UPLOAD ? "device" : "host", record->cause);
        break;
    case OFFZE_TRACE_BUFFER_RELEASE:
        seen->released++;
        break;
    case OFFZE_TRACE_BUFFER_DESTRUCT:
        seen->destructed++;
        printf("%s: destroyed\n", buffer->name);
        break;
    default:
        break;
    }
}

int main(void)
{
    tally seen = {0};
    check(offze_trace_subscribe(follow, &seen));

    static int values[N];
    const offze_range all = OFFZE_RANGE(N), half = OFFZE_RANGE(HALF);
    offze_queue *queue;
    offze_buffer *whole, *low, *high;
    check(offze_queue_create(NULL, &queue));
    check(offze_buffer_create(OFFZE_BUFFER(int, .name = "whole", .range = all, .host = values),
                              &whole));
    check(offze_buffer_create_sub(whole, OFFZE_SUB_BUFFER(.name = "low", .range = half), &low));
    check(offze_buffer_create_sub(
        whole, OFFZE_SUB_BUFFER(.name = "high", .range = half, .offset = half), &high));

    check(add_launch(queue, OFFZE_ND_RANGE(.global = half), low, 1));
    check(add_launch(queue, OFFZE_ND_RANGE(.global = half), high, 2));
    check(add_launch(queue, OFFZE_ND_RANGE(.global = all), whole, 10));

    void *mapped;
    int wrong = 0;
    check(offze_buffer_map(whole, OFFZE_READ, &mapped));
    for (int i = 0; i < N; i++)
        wrong += ((const int *)mapped)[i] != (i < HALF ? 11 : 12);
    check(offze_buffer_unmap(whole));

    check(offze_buffer_destroy(low));
    check(offze_buffer_destroy(high));
    check(offze_buffer_destroy(whole));
    check(offze_queue_destroy(queue));
    check(offze_trace_unsubscribe(follow, &seen));
    return verdict(wrong == 0 && seen.constructed == 3 && seen.destructed == 3 &&
                   seen.associated > 0 && seen.released == seen.associated &&
                   seen.kernel_accesses == 3 && seen.host_accesses == 1);
}
