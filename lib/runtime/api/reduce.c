/* Reductions, as one or two launches of the kernels in kernels/reduce.cl. */
#include <string.h>

#include <offze/buffer.h>
#include <offze/memory.h>
#include <offze/queue.h>
#include <offze/reduce.h>

#include "base/vector.h"
#include "reduce.offze.h"
#include "reduce_shape.h"
#include "runtime/api_checks.h"
#include "runtime/queue/queue.h"
#include "runtime/range.h"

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
    offze_queue *queue;
    offze_device *device;
    offze_kernel *kernel;
    size_t group_size;
} plan;

typedef struct pass {
    offze_arg x, y, results;
    size_t count, share, groups;
    uint32_t mode;
} pass;

static const char *const labels[] = {
    [OFFZE_SUM] = "sum", [OFFZE_MIN] = "min", [OFFZE_MAX] = "max", [OFFZE_DOT] = "dot"};

static offze_status check_buffer(const offze_buffer_info *buffer, const char *role, offze_type type,
                                 size_t count)
{
    if (!buffer)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the reduction's %s is a null buffer", role);
    if (buffer->type.size != type.size || buffer->type.kind != type.kind)
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE, "the reduction is of %s, but its %s holds %s",
                        type.name, role, buffer->type.name);
    if (count > buffer->bytes / type.size)
        return ofz_fail(OFFZE_ERROR_OUT_OF_BOUNDS,
                        "the reduction needs %zu elements of its %s, which has %zu", count, role,
                        buffer->bytes / type.size);
    return OFFZE_OK;
}

static offze_status check_pointer(offze_device *device, const void *pointer, const char *role,
                                  size_t size, size_t count)
{
    if (count > SIZE_MAX / size)
        return ofz_fail(OFFZE_ERROR_OVERFLOW, "%zu elements of %zu bytes overflow a size_t", count,
                        size);
    if (!pointer || (uintptr_t)pointer % size != 0)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        "the reduction's %s, %p, is null or not aligned to %zu bytes", role,
                        pointer, size);
    return offze_memory_check(device, pointer, count * size);
}

static offze_status check_array(const plan *chosen, offze_arg array, const char *role, size_t count)
{
    offze_type type = chosen->asked->type;
    if (array.kind == OFFZE_ARG_BUFFER)
        return check_buffer(offze_buffer_get_info(array.data), role, type, count);
    if (array.kind != OFFZE_ARG_POINTER)
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE,
                        "the reduction's %s must be a buffer or a pointer", role);
    return count ? check_pointer(chosen->device, array.data, role, type.size, count) : OFFZE_OK;
}

static offze_status check_request(const plan *chosen)
{
    const offze_reduction *asked = chosen->asked;
    offze_type type = asked->type;
    if ((size_t)asked->operation >= OFZ_COUNT(labels))
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "%d is not an operation", asked->operation);
    if (type.kind < OFFZE_TYPE_SIGNED || type.kind > OFFZE_TYPE_FLOAT ||
        (type.size != 4 && type.size != 8))
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE,
                        "cannot reduce %s of %zu bytes: only float, double, and integers of 32 or "
                        "64 bits",
                        type.name, type.size);
    if (asked->operation != OFFZE_DOT && asked->y.kind != OFFZE_ARG_NONE)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "a %s takes no y", labels[asked->operation]);
    if (!asked->result == (asked->device_result.kind == OFFZE_ARG_NONE))
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "a reduction needs either result or device_result");
    if (!asked->result)
        return check_array(chosen, asked->device_result, "device_result", 1);
    if (chosen->queue->is_recording)
        return ofz_fail(OFFZE_ERROR_RECORDING,
                        "a reduction to the host cannot be recorded: use device_result");
    return OFFZE_OK;
}

static offze_status describe_input(const plan *chosen, pass *first)
{
    const offze_reduction *asked = chosen->asked;
    bool is_dot = asked->operation == OFFZE_DOT;
    uint32_t other_mode = asked->operation == OFFZE_SUM ? OFZ_REDUCE_SUM : OFZ_REDUCE_LEAST;
    *first = (pass){.x = asked->x,
                    .y = is_dot ? asked->y : OFFZE_POINTER(NULL),
                    .count = asked->count,
                    .mode = is_dot ? OFZ_REDUCE_PRODUCTS : other_mode};
    offze_arg whole = first->x.kind == OFFZE_ARG_BUFFER ? first->x : first->y;
    if (first->count == 0 && whole.kind == OFFZE_ARG_BUFFER && whole.data)
        first->count = offze_buffer_get_info(whole.data)->bytes / asked->type.size;
    OFZ_TRY(check_array(chosen, first->x, "x", first->count));
    return is_dot ? check_array(chosen, first->y, "y", first->count) : OFFZE_OK;
}

static offze_status choose_kernel(plan *chosen)
{
    static const char *const names[2][2] = {{"reduce_uint", "reduce_ulong"},
                                                             {"reduce_float", "reduce_double"}};
    offze_type type = chosen->asked->type;
    offze_program *program;
    OFZ_TRY(reduce_get_program(&program));
    OFZ_TRY(offze_program_find_kernel(program, names[type.kind == OFFZE_TYPE_FLOAT][type.size == 8],
                                      &chosen->kernel));
    size_t limit = 1;
    if (offze_device_get_info(chosen->device)->is_gpu)
        OFZ_TRY(offze_kernel_get_max_group_size(chosen->kernel, chosen->device, &limit));
    chosen->group_size = OFZ_REDUCE_MAX_GROUP_SIZE;
    while (chosen->group_size > OFZ_MAX(limit, 1))
        chosen->group_size /= 2;
    return OFFZE_OK;
}

/* Only the device, the type and the count may decide this, since it decides the result's bits. */
static void share_out(const plan *chosen, pass *step, bool is_last)
{
    const offze_device_info *device = offze_device_get_info(chosen->device);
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
    if (asked->type.kind == OFFZE_TYPE_SIGNED && (is_max || asked->operation == OFFZE_MIN))
        mask ^= UINT64_C(1) << (8 * asked->type.size - 1);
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
                                  .label = labels[asked->operation]};
    return offze_queue_launch(chosen->queue, chosen->kernel, &range, args, OFZ_COUNT(args));
}

/* `scratch` has room for a value from each group. */
static offze_status run_passes(const plan *chosen, pass step, void *scratch, offze_arg result)
{
    if (step.groups > 1) {
        step.results = OFFZE_POINTER(scratch);
        OFZ_TRY(launch(chosen, &step));
        step = (pass){.x = step.results,
                      .y = OFFZE_POINTER(NULL),
                      .count = step.groups,
                      .mode = step.mode == OFZ_REDUCE_LEAST ? OFZ_REDUCE_LEAST : OFZ_REDUCE_SUM};
        share_out(chosen, &step, true);
    }
    step.results = result;
    return launch(chosen, &step);
}

static offze_status enqueue(const plan *chosen, const pass *first, offze_arg result)
{
    void *scratch;
    OFZ_TRY(offze_queue_alloc(chosen->queue, first->groups * sizeof(element), &scratch));
    offze_status status = run_passes(chosen, *first, scratch, result);
    offze_status freed = offze_queue_free(chosen->queue, scratch);
    return status != OFFZE_OK ? status : freed;
}

/* The last pass writes to pinned memory, which saves a copy. */
static offze_status reduce_to_host(const plan *chosen, const pass *first)
{
    offze_queue *queue = chosen->queue;
    void *slot = atomic_exchange(&queue->spare_result, NULL);
    if (!slot)
        OFZ_TRY(offze_memory_alloc(chosen->device, OFFZE_MEMORY_PINNED, sizeof(element), &slot));
    ofz_check_forget(slot); /* it is no leak of the user's */
    offze_status status = enqueue(chosen, first, OFFZE_POINTER(slot));
    if (status == OFFZE_OK)
        status = offze_queue_wait(queue);
    if (status == OFFZE_OK)
        memcpy(chosen->asked->result, slot, chosen->asked->type.size);
    offze_status freed = offze_memory_free(atomic_exchange(&queue->spare_result, slot));
    return status != OFFZE_OK ? status : freed;
}

static offze_status reduce(offze_queue *queue, const offze_reduction *asked)
{
    plan chosen = {.asked = asked, .queue = queue, .device = offze_queue_get_device(queue)};
    pass first;
    OFZ_TRY(check_request(&chosen));
    OFZ_TRY(describe_input(&chosen, &first));
    OFZ_TRY(choose_kernel(&chosen));
    share_out(&chosen, &first, false);
    return asked->result ? reduce_to_host(&chosen, &first)
                         : enqueue(&chosen, &first, asked->device_result);
}

offze_status offze_queue_reduce(offze_queue *queue, const offze_reduction *reduction)
{
    OFZ_ENTER(queue);
    OFZ_READ_DESC(offze_reduction, reduction);
    return ofz_at(reduction->site, reduce(queue, reduction));
}
