/* The variables of a program that the host may use. */
#include <offze/interop.h>

#include "runtime/api_checks.h"
#include "runtime/program/program.h"
#include "runtime/queue/queue.h"
#include "spirv/spirv.h"

/* Variants may each have a copy of a table, and C++ gives one in a namespace another name. Gives
 * the symbol after `previous`, which is NULL at first; or NULL after the last. */
static const char *next_copy(const offze_program *program, const char *name, const char *previous)
{
    const offze_program *described = program->source ? program->source : program;
    if (previous == name)
        return NULL;
    const char *next = ofz_spirv_next_table(&described->bundle.spirv, name, previous);
    return next || previous ? next : name;
}

/* Intel's driver also finds a constant that is no table, though kernels may never read it again. */
static bool may_be_table(const offze_program *program, const char *symbol)
{
    const ofz_spirv *module = &(program->source ? program->source : program)->bundle.spirv;
    OFZ_EACH (table, &module->tables)
        if (strcmp(*table, symbol) == 0)
            return true;
    return !module->words && *symbol;
}

static offze_status find(offze_program *program, offze_device *device, const char *name,
                         void **memory, size_t *bytes)
{
    ze_module_handle_t module;
    OFZ_TRY(offze_program_get_ze(program, device, &module));
    ze_result_t result = may_be_table(program, name)
                             ? device->ze->zeModuleGetGlobalPointer(module, name, bytes, memory)
                             : ZE_RESULT_ERROR_INVALID_GLOBAL_NAME;
    /* Intel's drivers give the second for a name that they lack. */
    if (result == ZE_RESULT_ERROR_INVALID_GLOBAL_NAME || result == ZE_RESULT_ERROR_INVALID_ARGUMENT)
        return ofz_fail(
            OFFZE_ERROR_NOT_FOUND,
            "%s has no table \"%s\": a table is not static, and is global or OFFZE_SETTABLE",
            program->info.name, name);
    return ofz_ze_check(result, "zeModuleGetGlobalPointer");
}

offze_status offze_program_get_table(offze_program *program, offze_device *device, const char *name,
                                     void **memory, size_t *bytes)
{
    OFZ_ENTER(program);
    OFZ_REQUIRE(name);
    OFZ_REQUIRE(memory);
    OFZ_REQUIRE(bytes);
    const char *first = next_copy(program, name, NULL), *second = next_copy(program, name, first);
    if (second)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND,
                        "each variant of %s has a table \"%s\" of its own: ask for one of those, "
                        "such as \"%s\" or \"%s\"",
                        program->info.name, name, first, second);
    return find(program, device, first, memory, bytes);
}

/* A copy that is shorter than another gets the values that it has room for. */
offze_status offze_queue_set_table(offze_queue *queue, offze_program *program, const char *name,
                                   const void *from, size_t bytes)
{
    OFZ_ENTER(queue);
    OFZ_ENTER(program);
    OFZ_REQUIRE(name);
    offze_device *device = offze_queue_get_device(queue);
    void *table;
    size_t size, largest = 0;
    for (const char *copy = NULL; (copy = next_copy(program, name, copy));) {
        OFZ_TRY(find(program, device, copy, &table, &size));
        largest = OFZ_MAX(largest, size);
    }
    if (bytes > largest)
        return ofz_fail(OFFZE_ERROR_OUT_OF_BOUNDS,
                        "%zu bytes do not fit the table %s, which has %zu", bytes, name, largest);
    for (const char *copy = NULL; (copy = next_copy(program, name, copy));) {
        OFZ_TRY(find(program, device, copy, &table, &size));
        OFZ_TRY(offze_queue_copy_at(queue, table, from, OFZ_MIN(bytes, size), (offze_site){0}));
    }
    return ofz_program_note_table_write(program, queue->stream);
}
