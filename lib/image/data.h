/* A module's data: the variables that a driver makes when it loads a native image. Every kernel is
 * given the address of their one block. */
#ifndef OFZ_IMAGE_DATA_H
#define OFZ_IMAGE_DATA_H

#include "base/vector.h"

enum { OFZ_MAX_MODULE_DATA = 1 << 30, OFZ_MODULE_DATA_ALIGNMENT = 4096 };

/* The symbol of a table in the code, by its number. */
#define OFZ_TABLE_PREFIX "table"
#define OFZ_TABLE_SYMBOL OFZ_TABLE_PREFIX "%u"

typedef struct ofz_module_variable {
    const char *name;
    uint32_t offset, size;
    bool is_in_bank; /* then it is a table in the code, and `offset` is that table's number */
} ofz_module_variable;

typedef struct ofz_module_data {
    uint32_t size;
    OFZ_VECTOR(unsigned char) start; /* the first bytes; the rest are zeros */
    OFZ_VECTOR(uint32_t) pointers;   /* the offsets of 8 bytes that hold an offset in the block */
    OFZ_VECTOR(ofz_module_variable) variables;
} ofz_module_data;

/* Makes room for a variable, which is zeros. Fails with UNSUPPORTED past the limits above. */
offze_status ofz_module_data_add(ofz_module_data *data, const char *name, size_t size,
                                 uint32_t alignment, uint32_t *offset);
offze_status ofz_module_data_set(ofz_module_data *data, uint32_t offset, const void *bytes,
                                 size_t size);

/* Whether all that it names lies within its size. */
bool ofz_module_data_is_sound(const ofz_module_data *data);

/* Writes the first values to a zeroed block of the data's size, for it to be copied to `address`.
 */
void ofz_module_data_load(const ofz_module_data *data, const void *address, unsigned char *block);
void ofz_module_data_free(ofz_module_data *data);

#endif
