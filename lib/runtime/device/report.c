#include "runtime/device/report.h"

#include <stdlib.h>
#include <string.h>

enum { REPORTS_PER_CHUNK = 64, RECORD_ALIGNMENT = 128 };

struct ofz_report_chunk {
    struct ofz_report_chunk *next;
    ofz_report reports[REPORTS_PER_CHUNK];
};

static offze_status add_chunk(ofz_report_pool *pool)
{
    const ze_host_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    const size_t bytes = (size_t)REPORTS_PER_CHUNK * OFZ_RECORD_BYTES;
    void *records;
    struct ofz_report_chunk *chunk = malloc(sizeof *chunk);
    if (!chunk)
        return ofz_out_of_memory();
    offze_status status = OFZ_ZE(pool->context->ze, zeMemAllocHost, pool->context->handle, &desc,
                                 bytes, RECORD_ALIGNMENT, &records);
    if (status != OFFZE_OK) {
        free(chunk);
        return status;
    }
    uint64_t *record = memset(records, 0, bytes);
    for (size_t i = 0; i < REPORTS_PER_CHUNK; i++, record += OFZ_RECORD_BYTES / sizeof *record) {
        chunk->reports[i] = (ofz_report){record, pool, .next = pool->spares};
        pool->spares = &chunk->reports[i];
    }
    chunk->next = pool->chunks;
    pool->chunks = chunk;
    return OFFZE_OK;
}

static void add_last(ofz_reports *reports, ofz_report *report)
{
    report->next = NULL;
    *(reports->first ? &reports->last->next : &reports->first) = report;
    reports->last = report;
    reports->count++;
}

offze_status ofz_report_take(ofz_report_pool *pool, ofz_reports *reports, ofz_report **report)
{
    ofz_lock_take(&pool->lock);
    offze_status status = pool->spares ? OFFZE_OK : add_chunk(pool);
    ofz_report *taken = pool->spares;
    if (taken)
        pool->spares = taken->next;
    ofz_lock_release(&pool->lock);
    if (!taken)
        return status;
    *taken = (ofz_report){taken->record, .pool = pool};
    add_last(reports, *report = taken);
    return OFFZE_OK;
}

ofz_report *ofz_reports_move_first(ofz_reports *from, ofz_reports *to)
{
    ofz_report *moved = from->first;
    from->first = moved->next;
    from->count--;
    add_last(to, moved);
    return moved;
}

/* Only the first failure is explained, and every record is cleared. */
static bool read_record(const ofz_report *report, bool has_failed)
{
    if (!*report->record)
        return has_failed;
    if (!has_failed)
        report->explain(report);
    memset(report->record, 0, OFZ_RECORD_BYTES);
    return true;
}

bool ofz_report_read(const ofz_report *report)
{
    bool has_failed = read_record(report, false);
    for (const ofz_report *part = report->parts ? report->parts->first : NULL; part;
         part = part->next)
        has_failed = read_record(part, has_failed);
    return has_failed;
}

void ofz_reports_give_back(ofz_reports *reports)
{
    if (!reports->first)
        return;
    ofz_report_pool *pool = reports->first->pool;
    ofz_lock_take(&pool->lock);
    reports->last->next = pool->spares;
    pool->spares = reports->first;
    ofz_lock_release(&pool->lock);
    *reports = (ofz_reports){0};
}
