/* Reading a SPIR-V module, and cutting it down. */
#ifndef OFZ_SPIRV_SPIRV_H
#define OFZ_SPIRV_SPIRV_H

#include "spirv/module.h"

/* Whether the bytes start as SPIR-V of either byte order does. */
bool ofz_spirv_has_magic(const void *bytes, size_t size);

/* Takes either byte order and any alignment. On failure there is nothing to free. */
offze_status ofz_spirv_read(const void *bytes, size_t size, ofz_spirv *module);
void ofz_spirv_free(ofz_spirv *module);

/* NULL if there is none. */
const ofz_spirv_kernel *ofz_spirv_find_kernel(const ofz_spirv *module, const char *name);
const ofz_spirv_kernel *ofz_spirv_find_internal(const ofz_spirv *module, const char *name);

/* Whether an entry point of this name is offze's own. */
bool ofz_spirv_is_internal(const char *name);

/* The symbol of a table's next copy, after the one that the last call gave or from the start; or
 * NULL. See OFZ_TABLE_STRING. */
const char *ofz_spirv_next_table(const ofz_spirv *module, const char *name, const char *previous);

/* A valid module, the caller's to free(), for a device that has only `available`: without the
 * kernels and constants that need more, and without FPGA hints unless they are available. */
offze_status ofz_spirv_restrict(const ofz_spirv *module, offze_features available, void **bytes,
                                size_t *size);

/* The name of one feature bit, such as "fp64". */
const char *ofz_feature_name(offze_features feature);

#endif
