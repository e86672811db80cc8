/* The variables of a program that the host may use. */
#include <offze/interop.h>

#include "runtime/api_checks.h"
#include "runtime/program/parts.h"

offze_status offze_program_get_table(offze_program *program, offze_device *device, const char *name,
                                     void **memory, size_t *bytes)
{
    OFZ_REQUIRE(name);
    OFZ_REQUIRE(memory);
    OFZ_REQUIRE(bytes);
    ze_module_handle_t module;
    OFZ_TRY(offze_program_get_ze(program, device, &module));
    ze_result_t result = *name ? device->ze->zeModuleGetGlobalPointer(module, name, bytes, memory)
                               : ZE_RESULT_ERROR_INVALID_GLOBAL_NAME;
    /* Intel's drivers give the second for a name that they lack. */
    if (result == ZE_RESULT_ERROR_INVALID_GLOBAL_NAME || result == ZE_RESULT_ERROR_INVALID_ARGUMENT)
        return ofz_fail(
            OFFZE_ERROR_NOT_FOUND,
            "%s has no table \"%s\": a table is used by a kernel, is not static, and is "
            "global or OFFZE_SETTABLE",
            program->info.name, name);
    return ofz_ze_check(result, "zeModuleGetGlobalPointer");
}

offze_status offze_queue_set_table(offze_queue *queue, offze_program *program, const char *name,
                                   const void *from, size_t bytes)
{
    OFZ_ENTER(queue);
    void *table;
    size_t size;
    OFZ_TRY(offze_program_get_table(program, offze_queue_get_device(queue), name, &table, &size));
    if (bytes > size)
        return ofz_fail(OFFZE_ERROR_OUT_OF_BOUNDS,
                        "%zu bytes do not fit the table %s, which has %zu", bytes, name, size);
    return offze_queue_copy_at(queue, table, from, bytes, (offze_site){0});
}
