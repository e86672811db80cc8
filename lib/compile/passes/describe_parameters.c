/* Turns the calls of offze/kernel/rewritten.h that describe a kernel's parameters into the strings
 * that the reader of signatures knows: "kernel_arg_base_type.KERNEL.uint,," for the built-in types
 * behind typedefs, and "kernel_arg_layout.KERNEL.,SIZE:ALIGNMENT," for structs. */
#include <offze/kernel/rewritten.h>

#include "compile/passes/pass.h"

/* From version 21 on, clang has a kernel's body in a function with this before the kernel's name.
 */
#define BODY_PREFIX "__clang_ocl_kern_imp_"

enum { TYPE, SIZE, ALIGNMENT };

static uint64_t argument(const ofz_inst *call, size_t position)
{
    return call->call->arguments[position]->constant->bits;
}

static const char *name_type(ofz_arena *arena, uint64_t code)
{
#define NAME(scalar) #scalar,
    static const char *const scalars[] = {OFFZE_DETAIL_SCALARS(NAME)};
#undef NAME
    const uint64_t scalar = code / OFFZE_DETAIL_PER_SCALAR - 1,
                   length = code % OFFZE_DETAIL_PER_SCALAR;
    if (scalar >= OFZ_COUNT(scalars))
        return code == OFFZE_DETAIL_TYPE_UNKNOWN ? "struct ?" : "";
    return ofz_arena_format(arena, "%s%.0u", scalars[scalar], (unsigned)length);
}

static void describe(const ofz_program *program, ofz_inst *function)
{
    ofz_arena *arena = program->arena;
    const char *types = "", *layouts = "", *name = ofz_name_of(function);
    OFZ_EACH_WITHIN (call, function) {
        if (!ofz_calls_declared(call, "offze_detail_describe"))
            continue;
        types = ofz_arena_format(arena, "%s%s,", types, name_type(arena, argument(call, TYPE)));
        layouts = argument(call, TYPE) != OFFZE_DETAIL_TYPE_OTHER
                      ? ofz_arena_format(arena, "%s,", layouts)
                      : ofz_arena_format(arena, "%s%zu:%zu,", layouts, (size_t)argument(call, SIZE),
                                         (size_t)argument(call, ALIGNMENT));
        ofz_remove(call);
    }
    if (!*types)
        return;
    name += ofz_starts_with(name, BODY_PREFIX) ? strlen(BODY_PREFIX) : 0;
    const char *suffix = program->files.items[function->module].suffix;
    ofz_declare_text(program->draft, SpvOpString,
                     ofz_arena_format(arena, "kernel_arg_base_type.%s%s.%s", name, suffix, types));
    ofz_declare_text(program->draft, SpvOpString,
                     ofz_arena_format(arena, "kernel_arg_layout.%s%s.%s", name, suffix, layouts));
}

void ofz_describe_parameters(ofz_program *program)
{
    OFZ_EACH_CHILD (function, &program->draft->functions)
        describe(program, function);
}
