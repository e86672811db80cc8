#include "trace/history.h"

#include <string.h>

#include "base/vector.h"

/* FNV-1a. */
#define HASH_START UINT64_C(0xcbf29ce484222325)

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static uint64_t hash_node(const ofz_dot_node *node)
{
    uint64_t hash = hash_bytes(HASH_START, node->label, strlen(node->label));
    hash = hash_bytes(hash, &node->queue, sizeof node->queue);
    for (const ofz_dot_use *use = node->uses; use < node->uses + node->use_count; use++) {
        const uint64_t fields[] = {use->root, use->begin, use->end, use->access};
        hash = hash_bytes(hash, fields, sizeof fields);
    }
    return hash;
}

static uint64_t hash_loop(const ofz_step *loop)
{
    uint64_t hash = hash_bytes(HASH_START, &loop->repeats, sizeof loop->repeats);
    for (size_t i = 0; i < loop->length; i++)
        hash = hash_bytes(hash, &loop->body[i].hash, sizeof loop->body[i].hash);
    return hash;
}

static void free_step(ofz_step *step)
{
    for (size_t i = 0; i < step->length; i++)
        free_step(&step->body[i]);
    free(step->body);
    free(step->node);
}

static uint64_t count_commands(const ofz_step *step)
{
    uint64_t count = step->node ? 1 : 0;
    for (size_t i = 0; i < step->length; i++)
        count += count_commands(&step->body[i]) * step->repeats;
    return count;
}

/* Compares from the end, where a difference is likeliest. */
static bool are_same(const ofz_step *a, const ofz_step *b, size_t length)
{
    while (length > 0 && a[length - 1].hash == b[length - 1].hash)
        length--;
    return length == 0;
}

static bool may_nest(const ofz_step *steps, size_t length)
{
    while (length > 0 && steps[length - 1].depth < OFZ_HISTORY_MAX_DEPTH)
        length--;
    return length == 0;
}

/* Counts the last steps as one more repeat of the loop before them. */
static void repeat_loop(ofz_history *history, size_t period)
{
    for (size_t i = 0; i < period; i++) {
        ofz_step *last = &history->steps[--history->length];
        history->nodes -= last->nodes;
        free_step(last);
    }
    ofz_step *loop = &history->steps[history->length - 1];
    loop->repeats++;
    loop->hash = hash_loop(loop);
}

/* Makes a loop of the last steps and of the equal ones before them. */
static offze_status start_loop(ofz_history *history, size_t period)
{
    ofz_step loop = {.body = malloc(period * sizeof *loop.body), .length = period, .repeats = 1};
    if (!loop.body)
        return ofz_out_of_memory();
    ofz_step *first = history->steps + history->length - 2 * period;
    for (size_t i = 0; i < period; i++) {
        loop.body[i] = first[i];
        loop.nodes += first[i].nodes;
        loop.depth = OFZ_MAX(loop.depth, first[i].depth + 1);
    }
    *first = loop;
    memmove(first + 1, first + period, period * sizeof *first);
    history->length -= period - 1;
    repeat_loop(history, period);
    return OFFZE_OK;
}

/* Folds the shortest repeat at the end, and so on while that completes a repeat of an outer loop.
 */
static offze_status fold(ofz_history *history)
{
    for (size_t period = 1; period < history->length; period++) {
        const ofz_step *tail = history->steps + history->length - period, *before = tail - 1;
        if (before->length == period && are_same(before->body, tail, period))
            repeat_loop(history, period);
        else if (2 * period <= history->length && are_same(tail - period, tail, period) &&
                 may_nest(tail, period))
            OFZ_TRY(start_loop(history, period));
        else
            continue;
        period = 0;
    }
    return OFFZE_OK;
}

static void drop_oldest(ofz_history *history)
{
    history->dropped += count_commands(history->steps);
    history->nodes -= history->steps->nodes;
    free_step(history->steps);
    memmove(history->steps, history->steps + 1, --history->length * sizeof *history->steps);
}

offze_status ofz_history_add(ofz_history *history, ofz_dot_node *node)
{
    node->serial = ++history->commands;
    history->steps[history->length++] =
        (ofz_step){.hash = hash_node(node), .node = node, .nodes = 1};
    history->nodes++;
    offze_status status = fold(history);
    if (history->nodes > OFZ_HISTORY_WINDOW)
        drop_oldest(history);
    return status;
}

void ofz_history_free(ofz_history *history)
{
    for (size_t i = 0; i < history->length; i++)
        free_step(&history->steps[i]);
}
