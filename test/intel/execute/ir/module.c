#include "ir/module.h"

#include <string.h>

#include "ir/constant.h"

/* Enough for any type, and a kernel that reads a little too far sees no other variable. */
enum { VARIABLE_ALIGNMENT = 4096 };

/* Leaves the cursor at the initializer. */
static const type *read_variable_type(module *module, cursor *at)
{
    while (!is_one_of(take(at), "global constant"))
        continue;
    return read_type(module, at);
}

static const variable *same_in_earlier(const module *module, token name, token definition)
{
    const variable *old = module->earlier ? meaning_of(&module->earlier->variables, name) : NULL;
    return old && are_same(old->definition, definition) ? old : NULL;
}

static void add_variable(module *module, cursor at)
{
    const token name = bare(take(&at));
    if (starts_with(name.start, "llvm."))
        return;
    variable *added = NEW(&module->arena, variable, 1);
    const cursor metadata = find_in_line(at, ", !");
    added->definition = (token){at, (size_t)((metadata ? metadata : next_line(at)) - at)};
    define_name(&module->variables, name, added);
    PUSH(&module->all_variables, added);

    const cursor space = find_in_line(at, " addrspace(");
    if (starts_with(at, " = external") || (space && starts_with(space, " addrspace(3)")))
        return;
    const variable *old = same_in_earlier(module, name, added->definition);
    if (old) {
        added->memory = old->memory;
        added->is_borrowed = true;
    } else {
        const size_t size = round_up(read_variable_type(module, &at)->size + 1, VARIABLE_ALIGNMENT);
        uint8_t *bytes = arena_allocate(&module->arena, size + VARIABLE_ALIGNMENT);
        bytes += round_up((uintptr_t)bytes, VARIABLE_ALIGNMENT) - (uintptr_t)bytes;
        added->memory = (region){(uintptr_t)bytes, size, bytes};
        add_region(added->memory);
    }
    added->address = added->memory.address;
}

static void initialize(module *module, const variable *variable)
{
    cursor at = variable->definition.start;
    const type *whole = read_variable_type(module, &at);
    if (accept(&at, "zeroinitializer"))
        return;
    word *scalars = allocate(whole->scalar_count * sizeof *scalars);
    read_constant(module, &at, whole, scalars);
    for (size_t i = 0, offset; i < whole->scalar_count; i++) {
        const type *scalar = scalar_at(whole, i, &offset);
        memcpy(variable->memory.bytes + offset, &scalars[i], scalar->size);
    }
    free(scalars);
}

static void index_line(module *module, cursor line)
{
    cursor at = line;
    if (*line == '%' || *line == '!') {
        const token name = take(&at);
        expect(&at, "=");
        define_name(*line == '%' ? &module->types : &module->nodes, name, (void *)at);
        if (starts_with(at, " !{!\"FuncMD\""))
            module->function_notes = at;
        module->allows_fusion |= starts_with(at, " !{!\"MadEnable\", i1 true}");
    } else if (starts_with(line, "define ")) {
        while (*peek(at).start != '@')
            take(&at);
        define_name(&module->functions, bare(peek(at)), (void *)line);
    } else if (*line == '@') {
        add_variable(module, line);
    }
}

module *read_module(char *text, module *earlier)
{
    module *self = allocate(sizeof *self);
    self->text = text;
    self->earlier = earlier;
    arena_open(&self->arena);
    for (cursor line = text; *line; line = next_line(line))
        index_line(self, line);
    OFZ_EACH (each, &self->all_variables) /* only now, since one may point to a later one */
        if ((*each)->memory.size && !(*each)->is_borrowed)
            initialize(self, *each);
    return self;
}

void free_module(module *module)
{
    if (!module)
        return;
    OFZ_EACH (each, &module->all_variables)
        if ((*each)->memory.size && !(*each)->is_borrowed)
            remove_region((*each)->address);
    free_module(module->earlier);
    ofz_vector_free(&module->all_variables);
    forget_names(&module->types);
    forget_names(&module->functions);
    forget_names(&module->nodes);
    forget_names(&module->variables);
    arena_close(&module->arena);
    free(module->text);
    free(module);
}

region variable_memory(const module *module, const char *name)
{
    for (; module; module = module->earlier) {
        const variable *found = meaning_of(&module->variables, (token){name, strlen(name)});
        if (found)
            return found->memory;
    }
    return (region){0};
}
