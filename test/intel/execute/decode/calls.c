/* Calls, of the module's own functions and of intrinsics. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "decode/decoder.h"
#include "machine/actions.h"

typedef OFZ_VECTOR(value) values;

/* These change nothing that a kernel can compute. The machine has no caches to order or to fill. */
static const char *const without_effect[] = {"assume",
                                             "dbg_",
                                             "lifetime_",
                                             "invariant_",
                                             "experimental_noalias_",
                                             "donothing",
                                             "memoryfence",
                                             "LSCFence",
                                             "systemmemoryfence",
                                             "typedmemoryfence",
                                             "LSCPrefetch",
                                             "wavebarrier",
                                             "dummyInst",
                                             "eu_thread_pause",
                                             "source_value",
                                             "CatchAllDebugLine",
                                             "assume_uniform"};

/* Such as i32, f64, p1 and v4f32. */
static bool is_type_suffix(const char *part)
{
    return strchr("ifpv", part[0]) && isdigit((unsigned char)part[1]) &&
           strspn(part, "ifpv0123456789") == strcspn(part, ".");
}

/* llvm.genx.GenISA.ftof.rtz.f16.f32 becomes ftof_rtz. */
static void shorten(token callee, char *name, size_t room)
{
    const size_t prefix = starts_with(callee.start, "llvm.genx.GenISA.")
                              ? strlen("llvm.genx.GenISA.")
                          : starts_with(callee.start, "llvm.") ? strlen("llvm.")
                                                               : 0;
    snprintf(name, room, "%.*s", (int)(callee.length - prefix), callee.start + prefix);
    for (char *dot; (dot = strchr(name, '.'));)
        *dot = is_type_suffix(dot + 1) ? '\0' : '_';
}

static bool has_effect(const char *name)
{
    for (size_t i = 0; i < OFZ_COUNT(without_effect); i++)
        if (starts_with(name, without_effect[i]))
            return false;
    return true;
}

static value call_function(decoder *self, token name, const type *result, const values *arguments)
{
    arena *arena = &self->module->arena;
    call *made = NEW(arena, call, 1);
    made->callee = callee_named(self, name);
    OFZ_EACH (argument, arguments)
        obstack_grow(arena, argument->scalars, argument->type->scalar_count * sizeof(operand));
    made->arguments = obstack_finish(arena);
    PUSH(&self->steps, (step){do_call, register_operand(self->made.register_count), .call = made});
    return new_registers(self, result);
}

/* The kernel may well never get there. */
static value stop_if_reached(decoder *self, token name, const type *result)
{
    static const char format[] = "it calls %.*s, which the harness cannot execute";
    const size_t room = sizeof format + name.length;
    char *reason = NEW(&self->module->arena, char, room);
    snprintf(reason, room, format, SPELLED(name));
    PUSH(&self->steps, (step){do_stop, .text = reason});
    return new_registers(self, result);
}

value decode_call(decoder *self, token opcode, cursor *at)
{
    value result = {read_type(self->module, at), NULL};
    if (is(peek(*at), "(")) /* the parameters of a variadic function */
        skip(at);
    if (*peek(*at).start != '@')
        stop_at(opcode.start, "inline assembly and indirect calls are not supported");
    const token callee = bare(take(at));
    const bool is_defined = meaning_of(&self->module->functions, callee);
    char name[128];
    shorten(callee, name, sizeof name);
    if (!is_defined && !has_effect(name))
        return new_registers(self, result.type);

    values arguments = {0};
    for (expect(at, "("); !accept(at, ")"); accept(at, ","))
        PUSH(&arguments, read_typed_value(self, at));
    if (is_defined)
        result = call_function(self, callee, result.type, &arguments);
    else if (!decode_payload(self, name, &result) &&
             !decode_intrinsic(self, name, arguments.items, arguments.count, &result))
        result = stop_if_reached(self, callee, result.type);
    ofz_vector_free(&arguments);
    return result;
}
