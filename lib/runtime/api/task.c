/* Host tasks: calls of the user's functions through libffi. */
#include <ffi.h>

#include <offze/task.h>

#include "base/intern.h"
#include "runtime/api_checks.h"
#include "runtime/memory/registry.h"
#include "runtime/queue/submit.h"
#include "runtime/type.h"

enum { MAX_TASK_ARGS = 64, MAX_REFERENCE_BYTES = 1 << 20, REFERENCE_ALIGNMENT = 64 };

/* It never changes once it is submitted, so commands share it. */
typedef struct task_call {
    atomic_size_t holders;
    offze_task desc;
    ffi_cif cif;
    size_t count;
    ffi_type *types[MAX_TASK_ARGS];
    uint64_t values[MAX_TASK_ARGS]; /* each holds a number or a pointer at its start */
    char *copies;                   /* of what is passed by reference */
    size_t copied_bytes;
} task_call;

typedef struct task_command {
    ofz_command command;
    task_call *call;
} task_command;

static offze_status find_number_type(unsigned kind, size_t size, ffi_type **type)
{
    static ffi_type *const integers[2][9] = {
        {[1] = &ffi_type_sint8,
         [2] = &ffi_type_sint16,
         [4] = &ffi_type_sint32,
         [8] = &ffi_type_sint64},
        {[1] = &ffi_type_uint8,
         [2] = &ffi_type_uint16,
         [4] = &ffi_type_uint32,
         [8] = &ffi_type_uint64},
    };
    *type = NULL;
    if (kind == OFFZE_TYPE_FLOAT && (size == sizeof(float) || size == sizeof(double)))
        *type = size == sizeof(float) ? &ffi_type_float : &ffi_type_double;
    if ((kind == OFFZE_TYPE_SIGNED || kind == OFFZE_TYPE_UNSIGNED) && size < OFZ_COUNT(integers[0]))
        *type = integers[kind == OFFZE_TYPE_UNSIGNED][size];
    if (!*type)
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE,
                        "%s of %zu bytes cannot go by value: use OFFZE_REFERENCE or OFFZE_POINTER",
                        ofz_type_kind_name(kind), size);
    return OFFZE_OK;
}

static offze_status run(const ofz_command *command)
{
    task_call *self = ((const task_command *)command)->call;
    void *addresses[MAX_TASK_ARGS];
    for (size_t i = 0; i < self->count; i++)
        addresses[i] = &self->values[i];
    union {
        ffi_sarg integer;
        double room;
    } result = {0};
    ffi_call(&self->cif, self->desc.function, &result, addresses);
    if (self->desc.result) /* a narrower integer is widened, and its low bytes come first */
        memcpy(self->desc.result, &result, self->cif.rtype->size);
    if (!self->desc.checked || (int)result.integer == 0)
        return OFFZE_OK;
    return ofz_at(self->desc.site, ofz_fail(OFFZE_ERROR_TASK_FAILED, "host task %s returned %d",
                                            self->desc.name, (int)result.integer));
}

static void release(task_call *self)
{
    if (--self->holders != 0)
        return;
    free((char *)self->desc.name);
    free(self->copies);
    free(self);
}

static void attach(ofz_command *clone, void *room)
{
    (void)room;
    ((task_command *)clone)->call->holders++;
}

static void detach(ofz_command *clone)
{
    release(((task_command *)clone)->call);
}

static const ofz_command_type task_type = {
    .name = "task",
    .size = sizeof(task_command),
    .flags = OFZ_COMMAND_RUNS_USER_CODE | OFZ_COMMAND_RECORDS | OFZ_COMMAND_WORKS_ON_HOST,
    .traced_as = OFFZE_TRACE_TASK,
    .run = run,
    .attach = attach,
    .detach = detach,
};

static size_t room_for(size_t bytes)
{
    return (bytes / REFERENCE_ALIGNMENT + 1) * REFERENCE_ALIGNMENT;
}

static offze_status allocate_copies(task_call *self, const offze_arg *args)
{
    size_t bytes = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (args[i].kind != OFFZE_ARG_REFERENCE)
            continue;
        if (args[i].size > MAX_REFERENCE_BYTES)
            return ofz_fail(OFFZE_ERROR_TOO_LARGE,
                            "argument %zu has %zu bytes, and the limit is %d", i, args[i].size,
                            MAX_REFERENCE_BYTES);
        bytes += room_for(args[i].size);
    }
    if (bytes && !(self->copies = aligned_alloc(REFERENCE_ALIGNMENT, bytes)))
        return ofz_out_of_memory();
    return OFFZE_OK;
}

static offze_status use_buffer(const offze_arg *arg, ofz_submission *submission, void *target)
{
    offze_buffer *buffer = (offze_buffer *)arg->data;
    offze_access access = arg->access ? arg->access : OFFZE_READ | OFFZE_WRITE;
    OFZ_TRY(ofz_check_access_mode(access));
    OFZ_TRY(ofz_view_check_access(buffer, access));
    submission->uses[submission->use_count++] = (ofz_use){buffer, access, .target = target};
    return OFFZE_OK;
}

static offze_status set_argument(task_call *self, size_t index, const offze_arg *arg,
                                 ofz_submission *submission)
{
    char *address = (char *)arg->data;
    if (arg->kind == OFFZE_ARG_NONE || arg->kind == OFFZE_ARG_LOCAL ||
        arg->kind > OFFZE_ARG_REFERENCE)
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE,
                        "expected a buffer, pointer, value or reference");
    if (arg->kind != OFFZE_ARG_POINTER && !arg->data)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "it is NULL");
    if (arg->kind == OFFZE_ARG_VALUE) {
        OFZ_TRY(find_number_type(arg->type, arg->size, &self->types[index]));
        memcpy(&self->values[index], arg->data, arg->size);
        return OFFZE_OK;
    }
    if (arg->kind == OFFZE_ARG_BUFFER)
        OFZ_TRY(use_buffer(arg, submission, &self->values[index]));
    if (arg->kind == OFFZE_ARG_REFERENCE) {
        address = memcpy(self->copies + self->copied_bytes, arg->data, arg->size);
        self->copied_bytes += room_for(arg->size);
    }
    self->types[index] = &ffi_type_pointer;
    self->values[index] = (uintptr_t)address;
    return OFFZE_OK;
}

static offze_status find_result_type(const offze_task *task, ffi_type **type)
{
    *type = task->checked ? &ffi_type_sint : &ffi_type_void;
    if (!task->result || (task->checked && !task->result_type.size))
        return OFFZE_OK;
    if (task->checked && ofz_type_key(task->result_type.kind, task->result_type.size) !=
                             ofz_type_key(OFFZE_TYPE_SIGNED, sizeof(int)))
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE, "a checked task returns an int");
    offze_status status = find_number_type(task->result_type.kind, task->result_type.size, type);
    if (status != OFFZE_OK)
        return ofz_fail(status, ".result needs a .result_type that is an integer, float or double");
    return OFFZE_OK;
}

static offze_status prepare_and_submit(offze_queue *queue, task_call *self, const offze_arg *args)
{
    ofz_use uses[MAX_TASK_ARGS];
    task_command command = {{&task_type, .name = self->desc.name}, self};
    ofz_submission submission = {&command.command, uses, .site = self->desc.site};
    OFZ_TRY(allocate_copies(self, args));
    for (size_t i = 0; i < self->count; i++) {
        if (args[i].kind == OFFZE_ARG_POINTER)
            ofz_registry_note_users(args[i].data, ofz_stream_bit(queue->stream),
                                    &(ofz_allocation){0});
        offze_status status = set_argument(self, i, &args[i], &submission);
        if (status != OFFZE_OK) {
            ofz_error_prefix("argument %zu", i);
            return status;
        }
    }
    ffi_type *result_type;
    OFZ_TRY(find_result_type(&self->desc, &result_type));
    if (ffi_prep_cif(&self->cif, FFI_DEFAULT_ABI, (unsigned)self->count, result_type,
                     self->types) != FFI_OK)
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE, "libffi cannot make this call");
    return ofz_submit(queue, &submission);
}

static offze_status call(offze_queue *queue, const offze_task *task, const char *name,
                         const offze_arg *args, size_t count)
{
    if (count > MAX_TASK_ARGS)
        return ofz_fail(OFFZE_ERROR_ARGUMENT_COUNT, "it has %zu arguments, and the limit is %d",
                        count, MAX_TASK_ARGS);
    task_call *self = malloc(sizeof *self);
    if (!self)
        return ofz_out_of_memory();
    *self = (task_call){.holders = 1, .desc = *task, .count = count};
    self->desc.site.file = ofz_intern(task->site.file);
    offze_status status = ofz_copy_name(name, &self->desc.name);
    if (status == OFFZE_OK)
        status = prepare_and_submit(queue, self, args);
    release(self);
    return status;
}

offze_status offze_queue_call(offze_queue *queue, const offze_task *task, const offze_arg *args,
                              size_t count)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE_DESC(task);
    OFZ_REQUIRE(task->function);
    if (count)
        OFZ_REQUIRE(args);
    const char *name = task->name ? task->name : "unnamed";
    offze_status status = call(queue, task, name, args, count);
    if (status != OFFZE_OK)
        ofz_error_prefix("host task %s", name);
    return ofz_at(task->site, status);
}
