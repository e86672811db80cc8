#include "driver/strict/run/conflict.h"

#include <limits.h>
#include <string.h>

#include "driver/strict/run/engine.h"
#include "driver/strict/state/guard.h"

/* Watching stops the engine and copies the allocation. A program that races does so early. */
enum { MAX_WATCHED_BYTES = 1 << 20, MAX_WATCHES = 32 };

/* One access of a job. */
typedef struct side {
    const strict_command *command;
    const strict_access *access;
    const unsigned char *changes;
} side;

/* Memory that the host can reach is not watched, since other threads may change it meanwhile. */
static bool deserves_watch(const strict_job *job, const strict_access *access)
{
    const strict_allocation *allocation = access->allocation;
    const strict_job *next = job->stream->first;
    bool has_company = job->stream->unfenced > 1 || (next && !next->command->follows_all);
    return access->writes && allocation->type == ZE_MEMORY_TYPE_DEVICE &&
           allocation->size <= MAX_WATCHED_BYTES && allocation->times_watched < MAX_WATCHES &&
           (allocation->is_contended || has_company);
}

static const unsigned char *contents_of(strict_allocation *allocation)
{
    ofz_strict_finish();
    ofz_strict_open_memory(allocation);
    return allocation->start;
}

/* Until the end of the watch, `changes` hold copies of the allocations. */
void ofz_strict_begin_watch(strict_job *job)
{
    for (size_t i = 0; job->command->kernel && i < job->command->accesses.count; i++) {
        const strict_access *access = &job->command->accesses.items[i];
        if (!deserves_watch(job, access))
            continue;
        access->allocation->times_watched++;
        job->changes[i] = malloc(access->allocation->size);
        if (job->changes[i])
            memcpy(job->changes[i], contents_of(access->allocation), access->allocation->size);
    }
}

void ofz_strict_end_watch(strict_job *job)
{
    for (size_t i = 0; i < job->command->accesses.count; i++) {
        strict_allocation *allocation = job->command->accesses.items[i].allocation;
        unsigned char *before = job->changes[i];
        if (!before)
            continue;
        const unsigned char *after = contents_of(allocation);
        job->changes[i] = calloc(allocation->size / CHAR_BIT + 1, 1);
        for (size_t at = 0; job->changes[i] && at < allocation->size; at++)
            if (before[at] != after[at])
                job->changes[i][at / CHAR_BIT] |= (unsigned char)(1U << at % CHAR_BIT);
        free(before);
        ofz_strict_close_all_memory();
    }
}

static bool changed_any(side writer, const unsigned char *start, size_t size)
{
    size_t first = (size_t)(start - writer.access->allocation->start);
    for (size_t at = first; at < first + size; at++)
        if (writer.changes[at / CHAR_BIT] >> at % CHAR_BIT & 1)
            return true;
    return false;
}

static bool changed_in_box(side writer, const strict_box *box)
{
    for (size_t row = 0; row < strict_row_count(box); row++)
        if (changed_any(writer, box->start + strict_row_offset(box, row), box->width))
            return true;
    return false;
}

static bool changed_every_element(side writer, const strict_access *reach)
{
    size_t step = reach->element_size;
    for (size_t at = 0; at < reach->box.width; at += step)
        if (!changed_any(writer, reach->box.start + at, OFZ_MIN(step, reach->box.width - at)))
            return false;
    return true;
}

static bool changed_same_byte(side a, side b)
{
    for (size_t i = 0; i <= a.access->allocation->size / CHAR_BIT; i++)
        if (a.changes[i] & b.changes[i])
            return true;
    return false;
}

static bool covers(const strict_box *box, const strict_box *line)
{
    return strict_row_count(box) == 1 && box->start <= line->start &&
           box->start + box->width >= line->start + line->width;
}

static bool writes_into(side writer, side other)
{
    const strict_box *box = &writer.access->box, *other_box = &other.access->box;
    if (!writer.access->writes)
        return false;
    if (!writer.command->kernel)
        return other.command->kernel ? covers(box, other_box)
                                     : ofz_strict_boxes_meet(box, other_box);
    if (!writer.changes)
        return false;
    if (!other.command->kernel)
        return changed_in_box(writer, other_box);
    if (writer.command->kernel->uses_atomics && other.command->kernel->uses_atomics)
        return false;
    return (other.changes && changed_same_byte(writer, other)) ||
           changed_every_element(writer, other.access);
}

static side side_of(const strict_job *job, size_t index)
{
    return (side){job->command, &job->command->accesses.items[index], job->changes[index]};
}

static void report(side writer, side other, bool is_done)
{
    const strict_allocation *allocation = writer.access->allocation;
    ofz_strict_report("%s writes bytes of %s that %s uses, %s",
                      ofz_strict_name_command(writer.command).text,
                      allocation ? allocation->object.name : "host memory",
                      ofz_strict_name_command(other.command).text,
                      is_done ? "and the event between them has no scope to flush them"
                              : "with no barrier or event between them");
    ofz_strict_fail_later(ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT);
}

bool ofz_strict_report_conflict(const strict_job *earlier, const strict_job *later, bool is_done)
{
    for (size_t i = 0; i < earlier->command->accesses.count; i++) {
        for (size_t j = 0; j < later->command->accesses.count; j++) {
            side first = side_of(earlier, i), second = side_of(later, j);
            if (first.access->allocation != second.access->allocation)
                continue;
            if (writes_into(first, second)) {
                report(first, second, is_done);
                return true;
            }
            if (!is_done && writes_into(second, first)) {
                report(second, first, is_done);
                return true;
            }
        }
    }
    return false;
}
