#include "runtime/device/report.h"

#include <stdlib.h>
#include <string.h>

enum { REPORTS_PER_CHUNK = 64, RECORD_ALIGNMENT = 128 };

struct ofz_report_chunk {
    struct ofz_report_chunk *next;
    ofz_report reports[REPORTS_PER_CHUNK];
};

offze_status ofz_report_pool_grow(ofz_report_pool *pool)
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

ofz_reports ofz_reports_take_until(ofz_reports *reports, uint64_t sequence)
{
    ofz_reports taken = {.first = reports->first};
    ofz_report *next = reports->first;
    for (; next && next->sequence <= sequence; next = next->next, taken.count++)
        taken.last = next;
    if (!taken.last)
        return (ofz_reports){0};
    taken.last->next = NULL;
    reports->first = next;
    reports->count -= taken.count;
    return taken;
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
