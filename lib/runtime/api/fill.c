/* Fills that the user asks for. */
#include "runtime/device/fill.h"
#include "runtime/api_checks.h"
#include "runtime/queue/submit.h"
#include "runtime/range.h"

typedef struct fill_command {
    ofz_command command;
    ofz_fill fill;
} fill_command;

static const ofz_fill *fill_of(const ofz_command *command)
{
    return &((const fill_command *)command)->fill;
}

static offze_status append(const ofz_command *command, ofz_list *list, ze_event_handle_t signal)
{
    return ofz_fill_append(fill_of(command), list, signal);
}

static size_t element_bytes(const ofz_command *command)
{
    return fill_of(command)->element_size;
}

static void attach_element(ofz_command *clone, void *room)
{
    ofz_fill *fill = &((fill_command *)clone)->fill;
    fill->element = memcpy(room, fill->element, fill->element_size);
}

static void describe(const ofz_command *command, offze_trace_record *record)
{
    record->bytes = fill_of(command)->bytes;
}

static const ofz_command_type fill_type = {
    .name = "fill",
    .size = sizeof(fill_command),
    .flags = OFZ_COMMAND_RECORDS | OFZ_COMMAND_IS_UNTIMED, /* it may take several appends */
    .traced_as = OFFZE_TRACE_FILL,
    .append = append,
    .attached_bytes = element_bytes,
    .attach = attach_element,
    .describe = describe,
};

/* `buffer` may be NULL. */
static offze_status submit(offze_queue *queue, ofz_fill fill, offze_buffer *buffer, offze_site site)
{
    fill_command command = {{.type = &fill_type}, fill};
    ofz_use use = {buffer, OFFZE_WRITE | OFZ_OVERWRITE, .target = &command.fill.to};
    return ofz_submit(queue, &(ofz_submission){&command.command, &use, .use_count = buffer != NULL,
                                               .site = site});
}

static offze_status fill_bytes(offze_queue *queue, void *to, const void *element,
                               size_t element_size, size_t count, offze_site site)
{
    ofz_fill fill = {to, element, element_size, 0};
    OFZ_TRY(ofz_range_bytes("count", &OFFZE_RANGE(count), element_size, &fill.bytes));
    if (count == 0)
        return OFFZE_OK;
    OFZ_REQUIRE(to);
    OFZ_REQUIRE(element);
    OFZ_TRY(offze_memory_check(queue->stream->device, to, fill.bytes));
    ofz_registry_note_users(to, ofz_stream_bit(queue->stream), &(ofz_allocation){0});
    return submit(queue, fill, NULL, site);
}

offze_status offze_queue_fill_at(offze_queue *queue, void *to, const void *element,
                                 size_t element_size, size_t count, offze_site site)
{
    OFZ_ENTER(queue);
    return ofz_at(site, fill_bytes(queue, to, element, element_size, count, site));
}

offze_status(offze_queue_fill)(offze_queue *queue, void *to, const void *element,
                               size_t element_size, size_t count)
{
    return offze_queue_fill_at(queue, to, element, element_size, count, (offze_site){0});
}

static offze_status fill_buffer(offze_queue *queue, offze_buffer *to, const void *element,
                                offze_site site)
{
    OFZ_ENTER(to);
    OFZ_REQUIRE(element);
    ofz_fill fill = {NULL, element, to->info.type.size, to->info.bytes};
    OFZ_TRY(ofz_view_check_access(to, OFFZE_WRITE));
    return fill.bytes ? submit(queue, fill, to, site) : OFFZE_OK;
}

offze_status offze_queue_fill_buffer_at(offze_queue *queue, offze_buffer *to, const void *element,
                                        offze_site site)
{
    OFZ_ENTER(queue);
    return ofz_at(site, fill_buffer(queue, to, element, site));
}

offze_status(offze_queue_fill_buffer)(offze_queue *queue, offze_buffer *to, const void *element)
{
    return offze_queue_fill_buffer_at(queue, to, element, (offze_site){0});
}
