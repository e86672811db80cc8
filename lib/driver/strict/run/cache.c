#include "driver/strict/run/cache.h"

#include <string.h>

#include "driver/strict/run/engine.h"

enum { MAX_LINES = 64, MAX_KERNEL_LINE_BYTES = 16 << 20 };

typedef struct line {
    uint64_t serial;
    const strict_allocation *allocation;
    strict_box box;
    strict_block block;      /* stands in for the bytes from box.start on */
    unsigned char *original; /* for a kernel, whose writes are the bytes that differ */
} line;

/* Oldest first. No two have a byte in common. */
static line lines[MAX_LINES];
static size_t line_count;

static void write_back(const line *held)
{
    for (size_t row = 0; row < strict_row_count(&held->box); row++) {
        size_t offset = strict_row_offset(&held->box, row);
        if (!held->original)
            memcpy(held->box.start + offset, held->block.start + offset, held->box.width);
        for (size_t at = offset; held->original && at < offset + held->box.width; at++)
            if (held->block.start[at] != held->original[at])
                held->box.start[at] = held->block.start[at];
    }
}

static void flush(size_t index)
{
    line *held = &lines[index];
    ofz_strict_finish();
    write_back(held);
    ofz_strict_unmap_block(&held->block);
    free(held->original);
    memmove(held, held + 1, (--line_count - index) * sizeof *held);
}

void ofz_strict_flush_writes_of(strict_set *jobs)
{
    for (size_t i = line_count; i-- > 0;)
        if (ofz_strict_set_has(jobs, lines[i].serial))
            flush(i);
}

void ofz_strict_flush_writes_to(const strict_allocation *allocation)
{
    for (size_t i = line_count; i-- > 0;)
        if (lines[i].allocation == allocation)
            flush(i);
}

static bool may_touch(const strict_command *command, const line *held)
{
    OFZ_EACH (access, &command->accesses)
        if (command->kernel ? access->allocation == held->allocation
                            : ofz_strict_boxes_meet(&access->box, &held->box))
            return true;
    return command->kernel && command->kernel->signature->follows_pointers;
}

void ofz_strict_flush_writes_for(const strict_command *command)
{
    for (size_t i = line_count; i-- > 0;)
        if (may_touch(command, &lines[i]))
            flush(i);
}

/* Other threads may be writing parts that the kernel leaves alone; those are never written back. */
__attribute__((no_sanitize("thread"))) static void
read_racing(unsigned char *to, const volatile unsigned char *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = from[i];
}

static void hold(const strict_job *job, const strict_access *access)
{
    const strict_allocation *allocation = access->allocation;
    bool is_kernel = job->command->kernel && allocation;
    line held = {.serial = job->serial,
                 .allocation = allocation,
                 .box = is_kernel ? strict_line(allocation->start, allocation->size) : access->box};
    size_t size = strict_span(&held.box);
    if (is_kernel && (size > MAX_KERNEL_LINE_BYTES || !(held.original = malloc(size))))
        return;
    if (!ofz_strict_map_block(&held.block, size, 0)) {
        free(held.original);
        return;
    }
    if (is_kernel) {
        ofz_strict_finish();
        read_racing(held.original, held.box.start, size);
        memcpy(held.block.start, held.original, size);
    }
    lines[line_count++] = held;
}

/* A kernel is sent to a copy of its memory only if the copy's address cannot outlast the launch. */
static bool may_keep_addresses(const strict_command *command)
{
    if (!command->kernel)
        return false;
    OFZ_EACH (access, &command->accesses)
        if (access->writes && access->parameter->may_hold_addresses)
            return true;
    return command->kernel->signature->follows_pointers;
}

static const line *line_for(const strict_job *job, const strict_access *access)
{
    for (size_t i = line_count; i-- > 0 && lines[i].serial == job->serial;)
        if (job->command->kernel ? lines[i].allocation == access->allocation : access->writes)
            return &lines[i];
    return NULL;
}

void ofz_strict_hold_writes(const strict_job *job)
{
    const strict_command *command = job->command;
    if (may_keep_addresses(command))
        return;
    while (line_count > 0 && line_count + command->accesses.count > MAX_LINES)
        flush(0);
    OFZ_EACH (access, &command->accesses) {
        bool on_device = access->allocation && access->allocation->type == ZE_MEMORY_TYPE_DEVICE;
        if (access->writes && !on_device && line_count < MAX_LINES && !line_for(job, access))
            hold(job, access);
    }
}

unsigned char *ofz_strict_address_for(const strict_job *job, const strict_access *access)
{
    const line *held = line_for(job, access);
    return held ? held->block.start + (access->box.start - held->box.start) : access->box.start;
}
