#include "driver/strict/run/history.h"

#include "driver/strict/run/conflict.h"

static strict_job *window[STRICT_WINDOW];
static strict_set unseen;   /* the jobs that still hold their uses */
static strict_set touching; /* the jobs that access memory */
static strict_order host;

static void count_uses(strict_job *job, bool holds)
{
    if (job->holds_uses == holds)
        return;
    job->holds_uses = holds;
    size_t change = holds ? 1 : (size_t)-1;
    OFZ_EACH (object, &job->command->objects)
        (*object)->uses += change;
    job->command->origin->uses += change;
    job->stream->owner->uses += change;
    job->stream->owner->context->uses += change;
}

static void note_contention(const strict_job *job)
{
    OFZ_EACH (access, &job->command->accesses) {
        strict_allocation *allocation = access->allocation;
        if (!allocation)
            continue;
        bool is_newcomer = allocation->last_stream != job->stream;
        allocation->is_contended =
            allocation->object.uses > 0 && (allocation->is_contended || is_newcomer);
        allocation->last_stream = job->stream;
    }
}

strict_job *ofz_strict_new_job(strict_command *command, strict_stream *stream)
{
    strict_job *job = calloc(1, sizeof *job + command->accesses.count * sizeof *job->changes);
    if (!job)
        return NULL;
    job->command = command;
    job->stream = stream;
    job->order = host;
    command->references++;
    stream->owner->references++;
    note_contention(job);
    /* Nothing could tell the host of the end of a bare barrier, and nothing depends on it. */
    count_uses(job, command->objects.count > 0 || command->accesses.count > 0);
    return job;
}

static void forget(strict_job *job)
{
    count_uses(job, false);
    for (size_t i = 0; i < job->command->accesses.count; i++)
        free(job->changes[i]);
    ofz_strict_release_command(job->command);
    ofz_strict_release(job->stream->owner);
    free(job);
}

void ofz_strict_remember(strict_job *job)
{
    job->serial = ofz_strict_next_serial();
    strict_job **slot = &window[job->serial % STRICT_WINDOW];
    if (*slot)
        forget(*slot);
    *slot = job;
    ofz_strict_set_add(&unseen, job->serial);
    ofz_strict_set_add(&job->stream->own, job->serial);
    ofz_strict_set_add(&job->order.done, job->serial);
    if (job->command->accesses.count > 0)
        ofz_strict_set_add(&touching, job->serial);
}

static strict_job *job_at(int word, uint64_t bits)
{
    return window[word * 64 + __builtin_ctzll(bits)];
}

void ofz_strict_find_conflict(strict_job *job)
{
    strict_order *order = &job->order;
    ofz_strict_set_refresh(&touching);
    ofz_strict_set_refresh(&order->flushed);
    for (int i = 0; i < STRICT_SET_WORDS && job->command->accesses.count > 0; i++) {
        uint64_t safe =
            order->flushed.words[i] | (order->done.words[i] & job->stream->own.words[i]);
        for (uint64_t bits = touching.words[i] & ~safe; bits; bits &= bits - 1) {
            const strict_job *earlier = job_at(i, bits);
            bool is_done = ofz_strict_set_has(&order->done, earlier->serial);
            if (ofz_strict_report_conflict(earlier, job, is_done))
                return;
        }
    }
}

strict_order *ofz_strict_host_order(void)
{
    return &host;
}

void ofz_strict_host_learns(strict_order *order)
{
    strict_order_join(&host, order);
    ofz_strict_set_refresh(&unseen);
    for (int i = 0; i < STRICT_SET_WORDS; i++) {
        for (uint64_t bits = unseen.words[i] & host.done.words[i]; bits; bits &= bits - 1)
            count_uses(job_at(i, bits), false);
        unseen.words[i] &= ~host.done.words[i];
    }
}
