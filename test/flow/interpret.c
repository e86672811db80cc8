/* Runs a program for one group at a time, and each statement for all work-items that reach it. */
#include <string.h>

#include "program.h"

typedef struct group {
    launch *run;
    uint32_t id, size;
} group;

/* A work-item's state in one function. */
typedef struct frame {
    uint32_t variables[VARIABLE_COUNT], array[ARRAY_LENGTH];
    const node *jump; /* that it is in the middle of */
} frame;

typedef struct members {
    bool has[MAX_ITEMS];
} members;

#define EACH_OF(who)                                                                               \
    for (uint32_t item = 0; item < self->size; item++)                                             \
        if ((who).has[item])

static uint32_t *output(const group *self, uint32_t row, uint32_t item)
{
    return &self->run->out[(row * GROUPS + self->id) * self->size + item];
}

static uint32_t evaluate(const group *self, const node *it, const frame *frames, uint32_t item)
{
    if (!it)
        return 0;
    const uint32_t a = evaluate(self, it->a, frames, item), b = evaluate(self, it->b, frames, item);
    switch (it->kind) {
    case VARIABLE:
        return frames[item].variables[it->number];
    case GROUP_ID:
        return self->id;
    case GROUP_SIZE:
        return self->size;
    case SUB_GROUP_ID:
        return *output(self, SUB_GROUP_ROW, item);
    case LOCAL_X:
        return item % self->run->width;
    case LOCAL_LINEAR_ID:
        return item;
    case INPUT:
        return self->run->in[a % INPUTS];
    case NEIGHBOUR:
        return self->run->in[item % self->run->width * (it->number % 3) + it->number];
    case ELEMENT:
        return frames[item].array[a % ARRAY_LENGTH];
    case SUM:
        return a + b;
    case DIFFERENCE:
        return a - b;
    case PRODUCT:
        return a * b;
    case QUOTIENT:
        return a / (b % 64 + 1);
    case EXCLUSIVE_OR:
        return a ^ b;
    case SHIFT:
        return a >> b % 32;
    case LESS:
        return (int32_t)a < (int32_t)b;
    case CHOICE:
        return a & 1 ? b : evaluate(self, it->c, frames, item);
    default:
        return it->number;
    }
}

/* `values` has the operand of every work-item that takes part. */
static uint32_t collect(const group *self, kind kind, const uint32_t *values, uint32_t item,
                        uint32_t source)
{
    const uint32_t *sub_groups = output(self, SUB_GROUP_ROW, 0), *lanes = output(self, LANE_ROW, 0);
    uint32_t result = 0, size = 0, by_lane[MAX_ITEMS] = {0};
    if (kind == EXCHANGE)
        return values[source % self->size];
    if (kind == GROUP_SUM || kind == GROUP_SCAN) {
        for (uint32_t i = 0; i < (kind == GROUP_SUM ? self->size : item + 1); i++)
            result += values[i];
        return result;
    }
    for (uint32_t i = 0; i < self->size; i++)
        if (sub_groups[i] == sub_groups[item])
            by_lane[lanes[i] % MAX_ITEMS] = values[i], size++;
    for (uint32_t lane = 0; lane < size; lane++) {
        if ((kind == SUB_GROUP_MAX && by_lane[lane] > result) ||
            (kind == SHUFFLE && lane == source % size))
            result = by_lane[lane];
        else if (kind == SUB_GROUP_SCAN && lane <= lanes[item])
            result += by_lane[lane];
        else if (kind == BALLOT && lane < 32)
            result |= (by_lane[lane] & 1) << lane;
    }
    return result;
}

static void run_block(const group *self, const node *first, frame *frames, members active);

/* This follows declare_variables and hash in language.h. */
static void call(const group *self, const node *function, members active, const uint32_t *of_group,
                 const uint32_t *of_item, uint32_t *results)
{
    frame frames[MAX_ITEMS];
    const uint32_t *in = self->run->in;
    EACH_OF(active)
    frames[item] = (frame){.variables = {of_group[item], in[1], 2, of_group[item] + 3, in[4], 5,
                                         of_item[item], of_item[item] * 7, 8}};
    run_block(self, function->a, frames, active);
    EACH_OF(active)
    {
        const frame *own = &frames[item];
        results[item] = own->array[own->variables[6] % ARRAY_LENGTH];
        for (uint32_t i = 0; i < FIRST_COUNTER; i++)
            results[item] += (2 * i + 1) * own->variables[i];
    }
}

static void run_loop(const group *self, const node *loop, frame *frames, members active,
                     const uint32_t *turns)
{
    for (uint32_t turn = 0; turn < 4; turn++) {
        EACH_OF(active)
        {
            frames[item].variables[loop->number] = turn;
            active.has[item] = turn < turns[item] % 5;
        }
        run_block(self, loop->b, frames, active);
        EACH_OF(active)
        {
            const node *jump = frames[item].jump;
            active.has[item] = !jump || (jump->target == loop && jump->kind == CONTINUE);
            if (jump && jump->target == loop)
                frames[item].jump = NULL;
        }
    }
}

static void run_branch(const group *self, const node *it, frame *frames, members active,
                       const uint32_t *conditions)
{
    members first = {0}, second = {0};
    EACH_OF(active)
    {
        const uint32_t rest = conditions[item] % (it->kind == SWITCH ? 3 : it->number);
        first.has[item] = rest == 0;
        second.has[item] = it->kind == SWITCH ? rest == 2 : rest != 0;
    }
    run_block(self, it->b, frames, first);
    run_block(self, it->c, frames, second);
}

static void run_statement(const group *self, const node *it, frame *frames, members active)
{
    uint32_t a[MAX_ITEMS] = {0}, b[MAX_ITEMS] = {0}, results[MAX_ITEMS] = {0};
    EACH_OF(active)
    {
        a[item] = evaluate(self, it->a, frames, item);
        b[item] = it->kind < BRANCH ? evaluate(self, it->b, frames, item) : 0;
    }
    if (it->kind == CALL)
        call(self, it->target, active, a, b, results);
    else if (it->kind == LOOP)
        run_loop(self, it, frames, active, a);
    else if (it->kind == BRANCH || it->kind == SWITCH)
        run_branch(self, it, frames, active, a);
    EACH_OF(active)
    {
        frame *own = &frames[item];
        if (it->kind <= CALL)
            own->variables[it->number] = it->kind == CALL ? results[item] : a[item];
        else if (it->kind <= SHUFFLE)
            own->variables[it->number] = collect(self, it->kind, a, item, b[item]);
        else if (it->kind == SET_ELEMENT)
            own->array[a[item] % ARRAY_LENGTH] = b[item];
        else if (it->kind == STORE)
            *output(self, it->number, item) += a[item];
        else if (it->kind == RETRY)
            self->run->total += a[item];
        else if (it->kind >= BREAK)
            own->jump = it;
    }
}

static void run_block(const group *self, const node *first, frame *frames, members active)
{
    for (const node *each = first; each && memchr(active.has, true, self->size);
         each = each->next) {
        run_statement(self, each, frames, active);
        EACH_OF(active)
        active.has[item] = !frames[item].jump;
    }
}

void interpret_program(const program *it, launch *run)
{
    for (group self = {run, 0, run->width * run->height}; self.id < GROUPS; self.id++) {
        uint32_t of_group[MAX_ITEMS];
        members all;
        for (uint32_t item = 0; item < MAX_ITEMS; item++)
            all.has[item] = true, of_group[item] = run->in[self.id];
        call(&self, &it->functions[it->function_count - 1], all, of_group, run->in + 9,
             output(&self, RESULT_ROW, 0));
    }
}
