#include "program.h"

#include "support/host.h"

enum { MAX_DEPTH = 4, EXPRESSION_DEPTH = 2, STATEMENTS_IN_FUNCTION = 16 };

typedef struct maker {
    program *program;
    uint64_t seed;
    scope function_scopes[MAX_FUNCTIONS]; /* who must call each together */
    uint32_t statements_left, loop_depth;
    const node *loops[MAX_LOOP_DEPTH];
    scope loop_scopes[MAX_LOOP_DEPTH]; /* who leaves each together */
    scope remaining;                   /* who is still together, after the returns so far */
} maker;

static uint32_t below(maker *self, uint32_t limit)
{
    return (uint32_t)random_below(&self->seed, limit);
}

static scope narrower(scope one, scope other)
{
    return one > other ? one : other;
}

static scope pick_scope(maker *self, scope widest, scope narrowest)
{
    const scope picked = widest + below(self, narrowest - widest + 1);
    return picked == SUB_GROUP && !self->program->has_sub_groups ? widest : picked;
}

static uint32_t pick_variable(maker *self, scope of)
{
    return of * VARIABLES_IN_SCOPE + below(self, VARIABLES_IN_SCOPE);
}

static node *add(maker *self, kind kind, uint32_t number)
{
    program *it = self->program;
    if (it->node_count == COUNT_OF(it->nodes))
        abort();
    it->nodes[it->node_count] = (node){.kind = kind, .number = number};
    return &it->nodes[it->node_count++];
}

static node *make_leaf(maker *self, scope of)
{
    const uint32_t choice = below(self, 8), loop = below(self, MAX_LOOP_DEPTH);
    if (choice == 0)
        return add(self, CONSTANT, below(self, below(self, 2) ? 40 : UINT32_MAX));
    if (choice == 1 && loop < self->loop_depth && self->loop_scopes[loop] <= of)
        return add(self, VARIABLE, FIRST_COUNTER + loop);
    if (choice > 3)
        return add(self, VARIABLE,
                   pick_variable(self, choice > 5 ? of : pick_scope(self, GROUP, of)));
    static const kind ids[SCOPE_COUNT][3] = {{GROUP_ID, GROUP_SIZE, GROUP_ID},
                                             {SUB_GROUP_ID, SUB_GROUP_ID, GROUP_ID},
                                             {LOCAL_X, LOCAL_LINEAR_ID, NEIGHBOUR}};
    const kind id = ids[of][below(self, 3)];
    return add(self, id, below(self, INPUTS - 2 * MAX_ITEMS));
}

static node *make_expression(maker *self, scope of, int depth)
{
    if (depth == 0 || below(self, 4) == 0)
        return make_leaf(self, of);
    const kind first = of == ITEM ? ELEMENT : SUM;
    node *made =
        add(self, below(self, 8) == 0 ? INPUT : first + below(self, CHOICE + 1 - first), 0);
    made->a = make_expression(self, of, depth - 1);
    if (made->kind >= SUM)
        made->b = make_expression(self, of, depth - 1);
    if (made->kind == CHOICE)
        made->c = make_expression(self, of, depth - 1);
    return made;
}

static node *add_with(maker *self, kind kind, uint32_t number, scope of_a)
{
    node *made = add(self, kind, number);
    made->a = make_expression(self, of_a, EXPRESSION_DEPTH);
    return made;
}

/* NULL if the one that it picks may not be here. */
static node *make_collective(maker *self, scope together)
{
    static const scope results[] = {[EXCHANGE] = ITEM,       [GROUP_SUM] = GROUP,
                                    [GROUP_SCAN] = ITEM,     [SUB_GROUP_MAX] = SUB_GROUP,
                                    [SUB_GROUP_SCAN] = ITEM, [BALLOT] = SUB_GROUP,
                                    [SHUFFLE] = ITEM};
    const program *it = self->program;
    const kind kind = EXCHANGE + below(self, SHUFFLE + 1 - EXCHANGE);
    const bool is_of_group = kind <= GROUP_SCAN;
    if (together > (is_of_group ? GROUP : SUB_GROUP) || (is_of_group && !it->has_barriers) ||
        ((kind == GROUP_SUM || !is_of_group) && !it->has_sub_groups))
        return NULL;
    node *made = add_with(self, kind, pick_variable(self, results[kind]), ITEM);
    made->b = make_expression(self, ITEM, 1);
    return made;
}

static node *make_call(maker *self, scope together)
{
    const uint32_t called = below(self, MAX_FUNCTIONS - 1);
    if (called >= self->program->function_count || together > self->function_scopes[called])
        return NULL;
    node *made = add_with(self, CALL, pick_variable(self, ITEM), GROUP);
    made->b = make_expression(self, ITEM, 1);
    made->target = &self->program->functions[called];
    return made;
}

/* A work-item may leave a loop only with those that its statements count on. */
static node *make_jump(maker *self, scope together)
{
    const uint32_t loop = below(self, self->loop_depth + 1);
    const bool returns = loop == self->loop_depth;
    if (self->loop_depth > 0 && together > self->loop_scopes[returns ? 0 : loop])
        return NULL;
    node *made = add(self, returns ? RETURN : BREAK + below(self, 2), 0);
    if (returns)
        self->remaining = narrower(self->remaining, together);
    else
        made->target = self->loops[loop];
    return made;
}

static const node *make_block(maker *self, scope together, int depth, bool may_jump);

static bool returns_at_end(const node *block)
{
    while (block && block->next)
        block = block->next;
    return block && block->kind == RETURN;
}

static node *make_branch(maker *self, scope together, int depth)
{
    const scope of = pick_scope(self, together, ITEM), before = self->remaining;
    const kind kind = below(self, 4) ? BRANCH : SWITCH;
    node *made = add_with(self, kind, 2 + below(self, 2), of);
    made->b = make_block(self, of, depth + 1, true);
    /* If all that enter it return, who returned early does not matter to what follows. */
    const scope after_first =
        returns_at_end(made->b) && self->loop_depth == 0 ? narrower(before, of) : self->remaining;
    self->remaining = before;
    made->c = below(self, 2) ? make_block(self, of, depth + 1, true) : NULL;
    self->remaining = narrower(self->remaining, after_first);
    return made;
}

static node *make_loop(maker *self, scope together, int depth)
{
    if (self->loop_depth == MAX_LOOP_DEPTH)
        return NULL;
    const scope of = pick_scope(self, together, ITEM);
    node *made =
        add_with(self, LOOP, FIRST_COUNTER + self->loop_depth, pick_scope(self, GROUP, of));
    self->loops[self->loop_depth] = made;
    self->loop_scopes[self->loop_depth++] = of;
    made->b = make_block(self, of, depth + 1, false);
    self->loop_depth--;
    return made;
}

static node *make_statement(maker *self, scope together, int depth)
{
    const uint32_t choice = below(self, 16);
    if (choice < 5)
        return make_collective(self, together);
    if (choice < 7)
        return make_call(self, together);
    if (choice < 11)
        return depth == MAX_DEPTH ? NULL
               : choice < 9       ? make_branch(self, together, depth)
                                  : make_loop(self, together, depth);
    if (choice < 14) {
        const scope of = pick_scope(self, together, ITEM);
        return add_with(self, ASSIGNMENT, pick_variable(self, of), of);
    }
    const kind kind = SET_ELEMENT + below(self, 3);
    node *made = add_with(self, kind, below(self, STORED_ROWS), ITEM);
    made->b = make_expression(self, ITEM, 1);
    return made;
}

static const node *make_block(maker *self, scope together, int depth, bool may_jump)
{
    const node *first = NULL, **link = &first;
    for (uint32_t left = depth == 0 ? UINT32_MAX : 1 + below(self, 3);
         left > 0 && self->statements_left > 0;) {
        node *made = make_statement(self, narrower(together, self->remaining), depth);
        if (!made)
            continue;
        left--;
        self->statements_left -= self->statements_left > 0;
        *link = made;
        link = &made->next;
    }
    if (may_jump && below(self, 3) == 0)
        *link = make_jump(self, together);
    return first;
}

void make_program(uint64_t seed, program *made)
{
    maker self = {.program = made, .seed = seed};
    made->seed = seed;
    made->has_barriers = seed % 8 != 0 && seed % 8 != 1;
    made->has_sub_groups = seed % 8 % 3 != 0;
    made->function_count = made->node_count = 0;
    for (uint32_t i = 0, count = 1 + below(&self, MAX_FUNCTIONS); i < count; i++) {
        const bool is_last = i + 1 == count;
        self.remaining = self.function_scopes[i] = is_last ? GROUP : pick_scope(&self, GROUP, ITEM);
        self.statements_left = is_last ? STATEMENTS_IN_FUNCTION : STATEMENTS_IN_FUNCTION / 3;
        made->functions[i] = (node){.number = i, .a = make_block(&self, GROUP, 0, false)};
        made->function_count++;
    }
}
