/* Reductions, as one or two launches of the kernels in kernels/reduce.cl. */
#include <string.h>

#include <offze/buffer.h>
#include <offze/memory.h>
#include <offze/queue.h>
#include <offze/reduce.h>

#include "base/vector.h"
#include "call/call.h"
#include "call/numbers.h"
#include "reduce.offze.h"
#include "reduce_shape.h"
#include "runtime/api_checks.h"
#include "runtime/program/own_kernel.h"
#include "runtime/queue/queue.h"

enum {
    MAX_GROUPS = 8192,
    /* Several waves of the groups that fit a compute unit at once, be that 3, 4, 6 or 8. */
    GPU_GROUPS_PER_UNIT = 48,
    /* Less is not worth waking another thread, or a second launch. */
    CPU_MIN_SHARE = (256 << 10) / OFZ_REDUCE_VECTOR_BYTES
};

typedef union element {
    float f32;
    double f64;
    uint64_t bits;
} element;

/* What stays the same from one pass to the next. */
typedef struct plan {
    const offze_reduction *asked;
    ofz_call *call;
    ofz_own_kernel *kernels; /* for the first pass, and for the second */
    size_t group_size;
} plan;

typedef struct pass {
    offze_kernel *kernel;
    offze_arg x, y, results;
    size_t count, share, groups;
    uint32_t mode;
} pass;

static const char *const labels[] = {
    [OFFZE_SUM] = "sum", [OFFZE_MIN] = "min", [OFFZE_MAX] = "max", [OFFZE_DOT] = "dot"};

static offze_status check_request(const ofz_call *call, const offze_reduction *asked)
{
    const char *variant;
    OFZ_TRY(ofz_call_check_operation(call, asked->operation, asked->y));
    OFZ_TRY(ofz_call_check_number(call, asked->type, &variant));
    if (!asked->result == (asked->device_result.kind == OFFZE_ARG_NONE))
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_ARGUMENT,
                             " needs either result or device_result");
    if (!asked->result)
        OFZ_TRY(ofz_call_check_array(call, "device_result", asked->device_result, asked->type, 1));
    return ofz_call_check_host_result(call, asked->result);
}

static offze_status describe_input(const plan *chosen, pass *first)
{
    const offze_reduction *asked = chosen->asked;
    bool is_dot = asked->operation == OFFZE_DOT;
    uint32_t other_mode = asked->operation == OFFZE_SUM ? OFZ_REDUCE_SUM : OFZ_REDUCE_LEAST;
    *first = (pass){.x = asked->x,
                    .y = is_dot ? asked->y : OFFZE_POINTER(NULL),
                    .mode = is_dot ? OFZ_REDUCE_PRODUCTS : other_mode};
    first->count = asked->count;
    OFZ_TRY(ofz_call_settle_count(chosen->call, &first->count, first->x, first->y));
    OFZ_TRY(ofz_call_check_array(chosen->call, "x", first->x, asked->type, first->count));
    return is_dot ? ofz_call_check_array(chosen->call, "y", first->y, asked->type, first->count)
                  : OFFZE_OK;
}

#define OWN(kernel) reduce_get_program, .name = #kernel

static offze_status choose_kernel(plan *chosen, pass *first)
{
    static ofz_own_kernel kernels[][2] = {{{OWN(reduce_uint)}, {OWN(reduce_uint)}},
                                          {{OWN(reduce_ulong)}, {OWN(reduce_ulong)}},
                                          {{OWN(reduce_float)}, {OWN(reduce_float)}},
                                          {{OWN(reduce_double)}, {OWN(reduce_double)}}};
    const offze_type type = chosen->asked->type;
    ofz_binding *binding;
    chosen->kernels = kernels[2 * (type.kind == OFFZE_TYPE_FLOAT) + (type.size == 8)];
    OFZ_TRY(ofz_own_kernel_get(&chosen->kernels[0], &first->kernel));
    OFZ_TRY(ofz_kernel_blame(first->kernel,
                             ofz_queue_bind(chosen->call->queue, first->kernel, &binding)));
    const size_t limit = chosen->call->device->is_gpu ? binding->max_group_size : 1;
    chosen->group_size =
        limit ? ofz_power_of_two_down(OFZ_MIN(limit, OFZ_REDUCE_MAX_GROUP_SIZE)) : 1;
    return OFFZE_OK;
}

/* Only the device, the type and the count may decide this, since it decides the result's bits. */
static void share_out(const plan *chosen, pass *step, bool is_last)
{
    const offze_device_info *device = chosen->call->device;
    size_t vectors = OFZ_MAX(step->count * chosen->asked->type.size / OFZ_REDUCE_VECTOR_BYTES, 1);
    size_t tile = device->is_gpu ? chosen->group_size * OFZ_REDUCE_UNROLL : CPU_MIN_SHARE;
    size_t most = device->is_gpu ? (size_t)device->compute_units * GPU_GROUPS_PER_UNIT : MAX_GROUPS;
    most = is_last ? 1 : OFZ_MIN(OFZ_MAX(most, 1), MAX_GROUPS);
    step->share = ofz_divide_up(ofz_divide_up(vectors, tile), most) * tile;
    step->groups = ofz_divide_up(vectors, step->share);
}

/* A factor or a mask that maps the wanted order onto that of the floating or unsigned minimum. */
static element choose_flip(const offze_reduction *asked)
{
    bool is_max = asked->operation == OFFZE_MAX;
    if (asked->type.kind == OFFZE_TYPE_FLOAT)
        return asked->type.size == 4 ? (element){.f32 = is_max ? -1.0f : 1.0f}
                                     : (element){.f64 = is_max ? -1.0 : 1.0};
    uint64_t mask = is_max ? UINT64_MAX : 0;
    if (is_max || asked->operation == OFFZE_MIN)
        mask ^= ofz_sign_bit(asked->type);
    return (element){.bits = mask};
}

static offze_status launch(const plan *chosen, const pass *step)
{
    const offze_reduction *asked = chosen->asked;
    const element flip = choose_flip(asked);
    const offze_arg args[] = {step->x,
                              step->y,
                              OFFZE_VALUE(uint64_t, step->count),
                              OFFZE_VALUE(uint64_t, step->share),
                              OFFZE_VALUE(uint32_t, step->mode),
                              {.kind = OFFZE_ARG_VALUE, .size = asked->type.size, .data = &flip},
                              step->results};
    const offze_nd_range range = {.struct_size = sizeof range,
                                  .site = asked->site,
                                  .global = OFFZE_RANGE(step->groups * chosen->group_size),
                                  .local = OFFZE_RANGE(chosen->group_size),
                                  .sealed = true,
                                  .label = labels[asked->operation]};
    return offze_queue_launch(chosen->call->queue, step->kernel, &range, args, OFZ_COUNT(args));
}

static offze_status enqueue(const plan *chosen, pass step, offze_arg result)
{
    if (step.groups > 1) {
        offze_kernel *second;
        OFZ_TRY(ofz_own_kernel_get(&chosen->kernels[1], &second));
        OFZ_TRY(ofz_call_take_scratch(chosen->call, step.groups * sizeof(element), &step.results));
        OFZ_TRY(launch(chosen, &step));
        step = (pass){.kernel = second,
                      .x = step.results,
                      .y = OFFZE_POINTER(NULL),
                      .count = step.groups,
                      .mode = step.mode == OFZ_REDUCE_LEAST ? OFZ_REDUCE_LEAST : OFZ_REDUCE_SUM};
        share_out(chosen, &step, true);
    }
    step.results = result;
    return launch(chosen, &step);
}

/* The last pass writes to pinned memory, which saves a copy. */
static offze_status reduce_to_host(const plan *chosen, const pass *first)
{
    offze_queue *queue = chosen->call->queue;
    void *slot = atomic_exchange(&queue->spare_result, NULL);
    if (!slot)
        OFZ_TRY((offze_memory_alloc)(queue->stream->device, OFFZE_MEMORY_PINNED, sizeof(element),
                                     &slot));
    ofz_check_forget(slot); /* it is no leak of the user's */
    offze_status status = enqueue(chosen, *first, OFFZE_POINTER(slot));
    if (status == OFFZE_OK)
        status = offze_queue_wait(queue);
    if (status == OFFZE_OK)
        memcpy(chosen->asked->result, slot, chosen->asked->type.size);
    offze_status freed = offze_memory_free(atomic_exchange(&queue->spare_result, slot));
    return status != OFFZE_OK ? status : freed;
}

static offze_status reduce(ofz_call *call, const void *desc)
{
    const offze_reduction *asked = desc;
    plan chosen = {.asked = asked, .call = call};
    pass first;
    OFZ_TRY(check_request(call, asked));
    OFZ_TRY(describe_input(&chosen, &first));
    OFZ_TRY(choose_kernel(&chosen, &first));
    share_out(&chosen, &first, false);
    return asked->result ? reduce_to_host(&chosen, &first)
                         : enqueue(&chosen, first, asked->device_result);
}

offze_status offze_queue_reduce(offze_queue *queue, const offze_reduction *reduction)
{
    OFZ_ENTER(queue);
    return ofz_call_run("reduction", queue, reduction, sizeof *reduction, reduce);
}
