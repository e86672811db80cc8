#include "runtime/queue/submission.h"

void ofz_submission_describe(const ofz_submission *submission, const ofz_stream *stream,
                             uint64_t id, uint64_t time, offze_trace_callback callback, void *user)
{
    const ofz_command *command = submission->command;
    for (size_t i = 0; i < submission->use_count; i++) {
        const ofz_use *use = &submission->uses[i];
        offze_trace_record access =
            ofz_trace_record(OFFZE_TRACE_BUFFER_ACCESS, stream, &use->buffer->traced);
        access.site = submission->site;
        access.time = time;
        access.command = id;
        access.access = use->access & (OFFZE_READ | OFFZE_WRITE);
        access.on_host = ofz_command_is(command, OFZ_COMMAND_WORKS_ON_HOST);
        callback(&access, user);
    }
    offze_trace_record record = ofz_trace_record(command->type->traced_as, stream, NULL);
    record.site = submission->site;
    record.time = time;
    record.command = id;
    record.name = command->name;
    record.label = submission->label;
    record.direction = submission->direction;
    if (command->type->describe)
        command->type->describe(command, &record);
    callback(&record, user);
}

static int compare(const void *left, const void *right)
{
    const offze_buffer *a = ((const ofz_use *)left)->buffer, *b = ((const ofz_use *)right)->buffer;
    if (a->storage != b->storage)
        return (uintptr_t)a->storage < (uintptr_t)b->storage ? -1 : 1;
    return (a->info.id > b->info.id) - (a->info.id < b->info.id);
}

/* A launch has a few, for which qsort's own cost is most of the whole. A graph may have many. */
void ofz_uses_sort(ofz_use *uses, size_t count)
{
    enum { FEW = 8 };
    if (count > FEW) {
        qsort(uses, count, sizeof *uses, compare);
        return;
    }
    for (size_t sorted = 1; sorted < count; sorted++) {
        const ofz_use next = uses[sorted];
        size_t place = sorted;
        for (; place > 0 && compare(&next, &uses[place - 1]) < 0; place--)
            uses[place] = uses[place - 1];
        uses[place] = next;
    }
}

static bool starts_storage(const ofz_use *sorted, size_t index)
{
    return index == 0 || sorted[index].buffer->storage != sorted[index - 1].buffer->storage;
}

void ofz_uses_lock(const ofz_use *sorted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (starts_storage(sorted, i))
            ofz_lock_take(&sorted[i].buffer->storage->lock);
}

void ofz_uses_unlock(const ofz_use *sorted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (starts_storage(sorted, i))
            ofz_lock_release(&sorted[i].buffer->storage->lock);
}
