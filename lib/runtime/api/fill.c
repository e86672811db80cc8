/* Fills that the user asks for. */
#include "runtime/api_checks.h"
#include "runtime/memory/memory.h"
#include "runtime/queue/queue.h"
#include "runtime/range.h"

static offze_status submit(offze_queue *queue, ofz_fill fill, ofz_use *use)
{
    ofz_work work = {
        .command = {OFZ_COMMAND_FILL, .name = "fill", .fill = fill},
        .uses = use,
        .use_count = use != NULL,
        .kind = OFFZE_TRACE_FILL,
        .amount = fill.bytes,
    };
    return ofz_queue_submit(queue, &work, NULL);
}

offze_status offze_queue_fill(offze_queue *queue, void *to, const void *element,
                              size_t element_size, size_t count)
{
    OFZ_ENTER(queue);
    ofz_fill fill = {to, element, element_size, 0};
    OFZ_TRY(ofz_range_bytes("count", OFFZE_RANGE(count), element_size, &fill.bytes));
    if (count == 0)
        return OFFZE_OK;
    OFZ_REQUIRE(to);
    OFZ_REQUIRE(element);
    ofz_allocation allocation;
    bool registered;
    OFZ_TRY(ofz_memory_identify(queue->stream->device, to, &allocation, &registered));
    OFZ_TRY(ofz_allocation_check_reach(&allocation, to, queue->stream->device));
    OFZ_TRY(ofz_allocation_check_span(&allocation, to, fill.bytes));
    return submit(queue, fill, NULL);
}

offze_status offze_queue_fill_buffer(offze_queue *queue, offze_buffer *to, const void *element)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(to);
    OFZ_REQUIRE(element);
    ofz_fill fill = {NULL, element, to->info.type.size, to->info.bytes};
    ofz_use use;
    OFZ_TRY(ofz_buffer_use(to, queue->stream, OFFZE_WRITE | OFZ_OVERWRITE, false, &use, &fill.to));
    return fill.bytes ? submit(queue, fill, &use) : OFFZE_OK;
}
