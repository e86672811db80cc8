#include "runtime/program/table.h"

#include <string.h>

#include "runtime/device/copy.h"

/* A table's first values may be addresses in its module, or depend on the constants. So only the
 * words that have changed since are carried over. */
typedef struct ofz_kept_table {
    const offze_device *device;
    const char *symbol;
    size_t bytes;
    char *first, *latest;
} ofz_kept_table;

static offze_status copy_now(offze_device *device, void *to, const void *from, size_t bytes)
{
    ofz_list list;
    const ofz_copy copy = ofz_copy_of_bytes(to, from, bytes);
    OFZ_TRY(ofz_list_create_synchronous(&list, device));
    offze_status status = ofz_copy_append(&copy, &list, NULL);
    ofz_list_destroy(&list);
    return status;
}

/* False if the device's compiler has dropped it. */
static bool locate(const ofz_module *module, const char *symbol, void **memory, size_t *bytes)
{
    return module->device->ze->zeModuleGetGlobalPointer(module->handle, symbol, bytes, memory) ==
               ZE_RESULT_SUCCESS &&
           *bytes;
}

offze_status ofz_tables_save(offze_program *program)
{
    OFZ_EACH (module, &program->modules)
        OFZ_EACH (table, &program->kept_tables) {
            void *memory;
            size_t bytes;
            if (table->device == module->device && locate(module, table->symbol, &memory, &bytes))
                OFZ_TRY(
                    copy_now(module->device, table->latest, memory, OFZ_MIN(bytes, table->bytes)));
        }
    return OFFZE_OK;
}

static offze_status get_kept(offze_program *program, ofz_kept_table wanted, ofz_kept_table **found)
{
    OFZ_EACH (table, &program->kept_tables)
        if (table->device == wanted.device && table->symbol == wanted.symbol) {
            *found = table;
            return OFFZE_OK;
        }
    if (!(wanted.first = calloc(2, wanted.bytes)))
        return ofz_out_of_memory();
    wanted.latest = wanted.first + wanted.bytes;
    offze_status status = ofz_vector_push(&program->kept_tables, wanted);
    if (status == OFFZE_OK)
        *found = &program->kept_tables.items[program->kept_tables.count - 1];
    else
        free(wanted.first);
    return status;
}

/* Takes `fresh` as the first values. False if no word differs from those. */
static bool merge(ofz_kept_table *table, const char *fresh, size_t bytes)
{
    bool has_changes = false;
    for (size_t at = 0; at < bytes; at += sizeof(void *)) {
        const size_t size = OFZ_MIN(bytes - at, sizeof(void *));
        if (memcmp(table->first + at, table->latest + at, size) == 0)
            memcpy(table->latest + at, fresh + at, size);
        else
            has_changes = true;
    }
    memcpy(table->first, fresh, bytes);
    return has_changes;
}

static offze_status restore(offze_device *device, ofz_kept_table *table, void *memory, size_t bytes)
{
    char *fresh = malloc(bytes);
    if (!fresh)
        return ofz_out_of_memory();
    offze_status status = copy_now(device, fresh, memory, bytes);
    if (status == OFFZE_OK && merge(table, fresh, bytes))
        status = copy_now(device, memory, table->latest, bytes);
    free(fresh);
    return status;
}

offze_status ofz_tables_restore(offze_program *program, const ofz_module *module)
{
    if (program->bundle.spirv.constants.count == 0)
        return OFFZE_OK;
    OFZ_EACH (symbol, &program->bundle.spirv.tables) {
        ofz_kept_table wanted = {module->device, .symbol = *symbol}, *table;
        void *memory;
        if (!locate(module, *symbol, &memory, &wanted.bytes))
            continue;
        OFZ_TRY(get_kept(program, wanted, &table));
        OFZ_TRY(restore(module->device, table, memory, OFZ_MIN(wanted.bytes, table->bytes)));
    }
    return OFFZE_OK;
}

void ofz_tables_free(offze_program *program)
{
    OFZ_EACH (table, &program->kept_tables)
        free(table->first);
    ofz_vector_free(&program->kept_tables);
}
