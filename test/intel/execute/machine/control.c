/* Running steps in order, and the steps that change the order. */
#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "machine/actions.h"
#include "machine/state.h"
#include "stop.h"

/* A sub-group that spins, waiting for another, must let that one run. */
enum { TURNS_BEFORE_PAUSE = 1 << 14 };

enum { MAX_CALL_DEPTH = 10000 };

void stop_lane(const sub_group *self, unsigned lane, const char *format, ...)
{
    char what[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    const launch *launch = self->grid->launch;
    stop("kernel %s, group (%u, %u, %u), work-item %u: %s", launch->kernel->name, self->group_id[0],
         self->group_id[1], self->group_id[2], self->index * launch->width + lane, what);
}

void resume(sub_group *self)
{
    self->turns_left = TURNS_BEFORE_PAUSE;
    for (self->progress = RUNNING; self->progress == RUNNING;) {
        const step *step = self->next++;
        step->action(self, step);
    }
}

void do_operation(sub_group *self, const step *step)
{
    const int first = __builtin_ctz(self->active);
    const int count = MAX_LANES - __builtin_clz(self->active) - first;
    const lane_set shifted = self->active >> first;
    const bool has_gaps = shifted & (shifted + 1);
    const word *in[MAX_INPUTS];
    for (int i = 0; i < MAX_INPUTS; i++)
        in[i] = lanes_of(self, step->in[i]) + first;
    word *out = lanes_of(self, step->out), results[MAX_LANES];

    if (step->rounding != FE_TONEAREST)
        fesetround(step->rounding);
    step->operation((has_gaps ? results : out) + first, in, count, step->bits, step->input_bits);
    if (step->rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);
    EACH_LANE (lane, has_gaps ? self->active : 0)
        out[lane] = results[lane];
}

static frame *top_frame(const sub_group *self)
{
    return &self->frames.items[self->frames.count - 1];
}

static void use_top_frame(sub_group *self)
{
    const frame *top = top_frame(self);
    self->rows[0] = self->registers.items + top->first_register;
    self->rows[1] = (row *)top->function->constants;
    self->registers.count = top->first_register + top->function->register_count;
    self->private_size = top->private_start + top->function->private_size;
}

/* Addresses of private memory are offsets, so its bytes may move. */
static void reserve_private(sub_group *self, size_t size)
{
    if (size <= self->private_room)
        return;
    uint8_t *bytes = allocate(MAX_LANES * size);
    memset(bytes, 0xa5, MAX_LANES * size); /* so that reading what was never written shows */
    for (size_t lane = 0; lane < MAX_LANES && self->private_size; lane++)
        memcpy(bytes + lane * size, self->private_bytes + lane * self->private_room,
               self->private_size);
    free(self->private_bytes);
    self->private_bytes = bytes;
    self->private_room = size;
}

void enter(sub_group *self, const function *function, const step *call)
{
    if (self->frames.count == MAX_CALL_DEPTH)
        stop_lane(self, __builtin_ctz(self->active), "calls are nested %d deep", MAX_CALL_DEPTH);
    const size_t private_start = round_up(self->private_size, MAX_ALIGNMENT);
    reserve_private(self, private_start + function->private_size);
    RESERVE(&self->registers, self->registers.count + function->register_count);
    PUSH(&self->frames, (frame){.function = function,
                                .call = call,
                                .entered = self->active,
                                .live = self->active,
                                .first_register = self->registers.count,
                                .private_start = private_start});
    use_top_frame(self);
    self->next = function->steps;
}

static void go_to(sub_group *self, uint32_t place)
{
    const function *function = top_frame(self)->function;
    const step *target = &function->steps[function->places[place]];
    if (target < self->next && --self->turns_left == 0)
        self->progress = PAUSED;
    self->next = target;
}

static void go_to_lowest_place(sub_group *self)
{
    const frame *top = top_frame(self);
    uint32_t lowest = UINT32_MAX;
    EACH_LANE (lane, top->live)
        lowest = OFZ_MIN(lowest, top->places[lane]);
    lane_set there = 0;
    EACH_LANE (lane, top->live)
        there |= (lane_set)(top->places[lane] == lowest) << lane;
    self->active = there;
    go_to(self, lowest);
}

void do_jump(sub_group *self, const step *step)
{
    frame *top = top_frame(self);
    const word *places = lanes_of(self, step->in[0]);
    const word first = places[__builtin_ctz(self->active)];
    word differences = 0;
    EACH_LANE (lane, self->active)
        differences |= places[lane] ^ first;
    if (!differences && self->active == top->live) {
        go_to(self, (uint32_t)first);
        return;
    }
    EACH_LANE (lane, self->active)
        top->places[lane] = (uint32_t)places[lane];
    go_to_lowest_place(self);
}

void do_call(sub_group *self, const step *step)
{
    const function *callee = step->call->callee;
    RESERVE(&self->registers, self->registers.count + callee->register_count);
    use_top_frame(self);
    row *parameters = self->registers.items + self->registers.count + callee->result_count;
    for (size_t i = 0; i < callee->parameter_count; i++)
        memcpy(&parameters[i], lanes_of(self, step->call->arguments[i]), sizeof(row));
    enter(self, callee, step);
}

void do_return(sub_group *self, const step *step)
{
    (void)step;
    frame *left = top_frame(self);
    left->live &= ~self->active;
    if (left->live) {
        go_to_lowest_place(self);
        return;
    }
    if (--self->frames.count == 0) {
        self->registers.count = self->private_size = 0;
        self->progress = FINISHED;
        return;
    }
    const row *results = self->rows[0];
    use_top_frame(self);
    self->active = left->entered;
    self->next = left->call + 1;
    for (size_t i = 0; i < left->function->result_count; i++)
        EACH_LANE (lane, self->active)
            lanes_of(self, left->call->out + register_operand(i))[lane] = results[i].lanes[lane];
}

void do_barrier(sub_group *self, const step *step)
{
    (void)step;
    self->progress = AT_BARRIER;
}

void do_stop(sub_group *self, const step *step)
{
    stop_lane(self, __builtin_ctz(self->active), "%s", step->text);
}
