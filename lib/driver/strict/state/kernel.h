/* Modules and kernels. The real kernel gets its arguments only when a launch runs. */
#ifndef OFZ_STRICT_KERNEL_H
#define OFZ_STRICT_KERNEL_H

#include "driver/strict/state/object.h"
#include "driver/strict/state/topology.h"
#include "image/native.h"

typedef struct strict_module {
    strict_object object;
    const strict_device *device;
    ze_module_handle_t real;
    bool has_32_bit_offsets;        /* it cannot address an allocation over the profile's limit */
    struct strict_allocation *data; /* its variables, once the program has asked for one */
    void *binary;
    ofz_spirv spirv;  /* empty unless it was made from SPIR-V */
    ofz_native image; /* `binary`, read: the source of signatures */
} strict_module;

/* What a launch captures of a kernel handle, beside the arguments. */
typedef struct strict_kernel_state {
    uint32_t group_size[3], global_offset[3];
    ze_kernel_indirect_access_flags_t indirect_access;
} strict_kernel_state;

typedef struct strict_kernel {
    strict_object object;
    strict_module *module;
    ze_kernel_handle_t real;
    const ofz_native_kernel *signature;
    uint32_t max_group_size, static_local_bytes;
    uint32_t suggestions, suggested_for[3]; /* each for another size than the one before it */
    strict_kernel_state state;
    unsigned char *arguments; /* as the signature lays them out; a local one holds its size */
    bool reads_range;
    bool *is_set; /* for each parameter */

    /* These are needed of a launch after its kernel is destroyed. */
    bool uses_atomics;
    size_t unprinted; /* launches on immediate lists whose output has not come out */
    char name[];
} strict_kernel;

static inline bool strict_is_pointer(const ofz_native_parameter *parameter)
{
    return parameter->kind == OFFZE_PARAMETER_GLOBAL || parameter->kind == OFFZE_PARAMETER_CONSTANT;
}

#endif
