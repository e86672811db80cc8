/* One file of IR that Intel's compiler has written. Its variables get their memory at once, and
 * everything else is only indexed, to be read when a kernel needs it. */
#ifndef EXECUTE_IR_MODULE_H
#define EXECUTE_IR_MODULE_H

#include "ir/text.h"
#include "machine/memory.h"
#include "storage.h"

typedef struct variable {
    token definition;
    word address;  /* of a local one, that in the kernel being decoded, or else 0 */
    region memory; /* empty for a local one */
    bool is_borrowed;
} variable;

typedef struct module {
    char *text;
    arena arena;
    names types, functions, nodes; /* each name means a cursor at its definition */
    names variables;
    OFZ_VECTOR(variable *) all_variables;
    cursor function_notes; /* see metadata.h */
    bool allows_fusion;    /* of a product and a sum */
    struct module *earlier;
} module;

/* Takes the text and `earlier`. That is NULL, or the compiler's earlier attempt at the same
 * program, whose variables the new module shares. */
module *read_module(char *text, module *earlier);
void free_module(module *module);

/* The memory of a global or constant variable. It is empty if there is none of that name. */
region variable_memory(const module *module, const char *name);

#endif
