#include "ir/metadata.h"

/* The compiler sets a high bit of an offset, so that no local variable's address is null. */
enum { LOCAL_OFFSETS = 1 << 28 };

/* Takes the opening of a node, up to and with its key. */
static token open_node(cursor *node)
{
    expect(node, "!");
    expect(node, "{");
    const token key = take(node);
    return (token){key.start + 2, key.length - 3};
}

/* Gives an opened node's next child, opened, or NULL after the last. */
static cursor next_child(const module *module, cursor *parent, token *key)
{
    if (!*parent || !accept(parent, ","))
        return NULL;
    cursor child = meaning_of(&module->nodes, take(parent));
    if (!child)
        stop_at(*parent, "a node of metadata is missing");
    *key = open_node(&child);
    return child;
}

static cursor child_named(const module *module, cursor parent, const char *name)
{
    token key;
    for (cursor rest = parent, child; (child = next_child(module, &rest, &key));)
        if (is(key, name))
            return child;
    if (parent)
        stop_at(parent, "the metadata has an unknown shape");
    return NULL;
}

static long number_named(const module *module, cursor parent, const char *name)
{
    cursor at = child_named(module, parent, name);
    expect(&at, ",");
    take(&at); /* its type */
    return (long)take_number(&at);
}

/* The function or variable that a node holds. One that has been deleted has an empty name. */
static token symbol_in(cursor node)
{
    const cursor symbol = find_in_line(node, "@");
    return symbol ? bare(peek(symbol)) : (token){node, 0};
}

/* Each function's node is followed by that of its notes. Gives NULL if it has none. */
static cursor notes_of(const module *module, token function)
{
    cursor list = module->function_notes;
    if (list)
        open_node(&list);
    token key;
    for (cursor owner; (owner = next_child(module, &list, &key));) {
        const cursor notes = next_child(module, &list, &key);
        if (are_same(symbol_in(owner), function))
            return notes;
    }
    return NULL;
}

implicit_parameters implicit_parameters_of(const module *module, token function)
{
    implicit_parameters found = {0};
    cursor list = child_named(module, notes_of(module, function), "implicitArgInfoList");
    if (!list)
        stop_at(function.start, "a kernel has no metadata");
    token key;
    for (cursor each; (each = next_child(module, &list, &key));)
        PUSH(&found, (implicit_parameter){number_named(module, each, "explicitArgNum"),
                                          number_named(module, each, "structArgOffset")});
    return found;
}

void place_local_variables(module *module, token function)
{
    cursor list = child_named(module, notes_of(module, function), "localOffsets");
    token key;
    for (cursor each; (each = next_child(module, &list, &key));) {
        variable *placed =
            meaning_of(&module->variables, symbol_in(child_named(module, each, "m_Var")));
        if (placed)
            placed->address =
                tagged(TAG_LOCAL, (size_t)number_named(module, each, "m_Offset") % LOCAL_OFFSETS);
    }
}
