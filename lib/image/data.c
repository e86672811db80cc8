#include "image/data.h"

#include <string.h>

offze_status ofz_module_data_add(ofz_module_data *data, const char *name, size_t size,
                                 uint32_t alignment, uint32_t *offset)
{
    size_t start = ((size_t)data->size + alignment - 1) / alignment * alignment;
    size_t end = start + OFZ_MAX(size, 1);
    if (alignment > OFZ_MODULE_DATA_ALIGNMENT || end > OFZ_MAX_MODULE_DATA)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                        "%s is aligned to over %d bytes, or takes the module's data past %d", name,
                        OFZ_MODULE_DATA_ALIGNMENT, OFZ_MAX_MODULE_DATA);
    *offset = (uint32_t)start;
    data->size = (uint32_t)end;
    return ofz_vector_push(&data->variables,
                           (ofz_module_variable){name, *offset, (uint32_t)size, false});
}

offze_status ofz_module_data_set(ofz_module_data *data, uint32_t offset, const void *bytes,
                                 size_t size)
{
    if (size == 0)
        return OFFZE_OK;
    if (offset + size > data->start.count) {
        size_t added = offset + size - data->start.count;
        OFZ_TRY(ofz_vector_reserve(&data->start, added));
        memset(data->start.items + data->start.count, 0, added);
        data->start.count += added;
    }
    memcpy(data->start.items + offset, bytes, size);
    return OFFZE_OK;
}

bool ofz_module_data_is_sound(const ofz_module_data *data)
{
    bool is_sound = data->size <= OFZ_MAX_MODULE_DATA && data->start.count <= data->size;
    OFZ_EACH (offset, &data->pointers)
        is_sound &= *offset + sizeof(uint64_t) <= data->size;
    OFZ_EACH (variable, &data->variables)
        is_sound &=
            variable->is_in_bank || (uint64_t)variable->offset + variable->size <= data->size;
    return is_sound;
}

void ofz_module_data_load(const ofz_module_data *data, const void *address, unsigned char *block)
{
    if (data->start.count > 0)
        memcpy(block, data->start.items, data->start.count);
    OFZ_EACH (offset, &data->pointers) {
        uint64_t pointer;
        memcpy(&pointer, block + *offset, sizeof pointer);
        pointer += (uintptr_t)address;
        memcpy(block + *offset, &pointer, sizeof pointer);
    }
}

void ofz_module_data_free(ofz_module_data *data)
{
    ofz_vector_free(&data->start);
    ofz_vector_free(&data->pointers);
    ofz_vector_free(&data->variables);
}
