#include "runtime/program/step.h"

#include "runtime/program/run.h"
#include "runtime/stream/checkpoint.h"

enum {
    FEWEST_DISPATCHES = 3, /* appending a list costs about as much as two launches */
    PATTERNS = 16,
    INSTANCES = 4, /* a list cannot be changed or appended while it runs */
    FEW_REPLAYS = 8
};

typedef struct instance {
    ofz_batch batch;
    ofz_dispatch_run run; /* what the list holds; empty if it cannot be used */
    uint64_t *ids;
    uint64_t sequence; /* of its latest replay */
} instance;

/* The runs that one list can be changed into. */
typedef struct pattern {
    uint64_t hash, last_seen;
    /* A free makes the lists useless, since one of them may refer to what has gone. So a list is
     * built only once the pattern has been seen more than `patience` times without one. */
    uint64_t frees, sightings, patience;
    instance instances[INSTANCES];
} pattern;

struct ofz_step {
    ofz_dispatch_run held;
    uint64_t first, last; /* its commands */
    ofz_changes changes;
    pattern patterns[PATTERNS];
};

offze_status ofz_step_create(const ofz_stream *stream, ofz_step **step)
{
    *step = NULL;
    if (!ofz_stream_appends_lists(stream) || !stream->device->changes_ranges)
        return OFFZE_OK;
    return (*step = calloc(1, sizeof **step)) ? OFFZE_OK : ofz_out_of_memory();
}

static void forget_pattern(pattern *self)
{
    for (instance *each = self->instances; each < self->instances + INSTANCES; each++) {
        ofz_batch_destroy(&each->batch);
        ofz_run_free(&each->run);
        free(each->ids);
    }
    *self = (pattern){0};
}

void ofz_step_destroy(ofz_step *step)
{
    if (!step)
        return;
    for (size_t i = 0; i < PATTERNS; i++)
        forget_pattern(&step->patterns[i]);
    ofz_run_free(&step->held);
    ofz_vector_free(&step->changes);
    free(step);
}

static pattern *find_pattern(ofz_step *step)
{
    for (pattern *each = step->patterns; each < step->patterns + PATTERNS; each++)
        if (each->last_seen && each->hash == step->held.hash)
            return each;
    return NULL;
}

/* It takes the place of the one that was seen longest ago, if that is idle. */
static pattern *add_pattern(ofz_stream *stream, ofz_step *step)
{
    pattern *oldest = step->patterns;
    for (pattern *each = oldest + 1; each < step->patterns + PATTERNS; each++)
        oldest = each->last_seen < oldest->last_seen ? each : oldest;
    for (size_t i = 0; i < INSTANCES; i++)
        if (oldest->instances[i].sequence > stream->completed) {
            ofz_checkpoint_poll(stream);
            return NULL;
        }
    forget_pattern(oldest);
    oldest->hash = step->held.hash;
    return oldest;
}

/* Lists that hardly served make the next ones wait twice as long. */
static void note_free(pattern *self, uint64_t frees)
{
    if (self->sightings > self->patience + 1 && self->sightings < 2 * self->patience + FEW_REPLAYS)
        self->patience = 2 * self->patience + FEW_REPLAYS;
    for (size_t i = 0; i < INSTANCES; i++)
        ofz_run_clear(&self->instances[i].run);
    self->frees = frees;
    self->sightings = 0;
}

/* NULL unless the held run has a pattern that is worth a list. */
static pattern *recognize(ofz_stream *stream, ofz_step *step)
{
    const uint64_t frees = stream->device->context->frees;
    pattern *found = find_pattern(step);
    if (!found && !(found = add_pattern(stream, step)))
        return NULL;
    if (found->frees != frees)
        note_free(found, frees);
    found->last_seen = step->last;
    return found->sightings++ > found->patience ? found : NULL;
}

/* The idle instance in which the fewest pointers move; but rather than move any, one that is empty.
 * Buffers that take turns thus get an instance for each turn. */
static instance *choose_instance(const ofz_stream *stream, pattern *self,
                                 const ofz_dispatch_run *run, bool *is_empty)
{
    instance *best = NULL, *empty = NULL;
    size_t fewest = SIZE_MAX;
    for (instance *each = self->instances; each < self->instances + INSTANCES && fewest; each++) {
        if (each->sequence > stream->completed)
            continue;
        const size_t moves = ofz_run_count_moves(&each->run, run);
        if (moves == SIZE_MAX && !empty)
            empty = each;
        best = moves < fewest ? each : best;
        fewest = OFZ_MIN(moves, fewest);
    }
    *is_empty = fewest && empty;
    return *is_empty ? empty : best;
}

static offze_status encode(instance *self, const ofz_dispatch_run *run, offze_device *device)
{
    free(self->ids);
    if (!(self->ids = calloc(run->dispatches.count, sizeof *self->ids)))
        return ofz_out_of_memory();
    OFZ_TRY(ofz_batch_open(&self->batch, device, NULL, true));
    OFZ_TRY(ofz_run_append(run, &self->batch.list, self->ids));
    return ofz_batch_close(&self->batch);
}

/* Intel's mutable lists refuse some kernels. That is no error of the caller's, whose launches can
 * still be appended. */
__attribute__((noinline)) static bool build(instance *self, const ofz_dispatch_run *run,
                                            offze_device *device)
{
    ofz_error before;
    ofz_error_save(&before);
    const bool is_built = encode(self, run, device) == OFFZE_OK;
    ofz_error_raise(&before);
    return is_built;
}

static bool is_running(const ofz_stream *stream, const pattern *self)
{
    for (size_t i = 0; i < INSTANCES; i++)
        if (self->instances[i].sequence > stream->completed)
            return true;
    return false;
}

/* An instance whose list is the held run, or NULL. */
static instance *prepare(ofz_stream *stream, ofz_step *step)
{
    pattern *found = recognize(stream, step);
    bool is_empty;
    if (!found)
        return NULL;
    if (is_running(stream, found))
        ofz_checkpoint_poll(stream);
    instance *chosen =
        stream->broken ? NULL : choose_instance(stream, found, &step->held, &is_empty);
    if (!chosen)
        return NULL;
    if (is_empty ? build(chosen, &step->held, stream->device)
                 : ofz_run_update(&chosen->run, &step->held, &chosen->batch.list, chosen->ids,
                                  &step->changes) == OFFZE_OK)
        return chosen;
    ofz_run_clear(&chosen->run);
    found->patience = 2 * found->sightings + FEW_REPLAYS;
    return NULL;
}

static offze_status replay(ofz_stream *stream, ofz_step *step, instance *chosen)
{
    const ofz_dispatch_run spent = chosen->run;
    chosen->run = step->held;
    step->held = spent;
    chosen->sequence = step->last;
    return ofz_checkpoint_append_batch(stream, &chosen->batch, step->last);
}

static offze_status issue_run(ofz_stream *stream, ofz_step *step)
{
    const bool may_replay = step->held.dispatches.count >= FEWEST_DISPATCHES &&
                            ofz_vector_reserve(&stream->pending, 2) == OFFZE_OK;
    instance *chosen = may_replay ? prepare(stream, step) : NULL;
    if (chosen)
        return replay(stream, step, chosen);
    return stream->broken ? OFFZE_OK : ofz_run_append(&step->held, &stream->list, NULL);
}

static void flush(ofz_stream *stream)
{
    ofz_step *step = stream->step;
    stream->flush = NULL;
    if (!stream->broken && issue_run(stream, step) != OFFZE_OK)
        ofz_stream_fail(stream, step->first, true);
    ofz_run_clear(&step->held);
}

bool ofz_step_hold(ofz_stream *stream, const ofz_dispatch *dispatch, uint64_t sequence)
{
    ofz_step *step = stream->step;
    OFZ_ASSERT_HELD(&stream->lock);
    if (!ofz_run_add(&step->held, dispatch)) {
        ofz_stream_flush(stream);
        return false;
    }
    step->first = stream->flush ? step->first : sequence;
    step->last = sequence;
    stream->flush = flush;
    return true;
}

uint64_t ofz_step_find_blocker(ofz_stream *stream)
{
    const pattern *found = stream->flush ? find_pattern(stream->step) : NULL;
    uint64_t oldest = found ? UINT64_MAX : 0;
    for (size_t i = 0; found && i < INSTANCES; i++)
        oldest = OFZ_MIN(oldest, found->instances[i].sequence);
    return oldest > stream->completed ? oldest : 0;
}
