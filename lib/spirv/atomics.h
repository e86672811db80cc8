/* The floating-point atomics of offze/kernel/atomic.h. They are loops, which every device can run,
 * in functions of known names. For a device that has the instruction, it replaces each call. */
#ifndef OFZ_SPIRV_ATOMICS_H
#define OFZ_SPIRV_ATOMICS_H

#include "spirv/definition.h"

/* What a device has for one type. The numbers are those of ze_device_fp_atomic_ext_flags_t. */
enum {
    OFZ_ATOMIC_GLOBAL_ADD = 1 << 1,
    OFZ_ATOMIC_GLOBAL_MIN_MAX = 1 << 2,
    OFZ_ATOMIC_LOCAL_ADD = 1 << 17,
    OFZ_ATOMIC_LOCAL_MIN_MAX = 1 << 18
};

typedef struct ofz_float_atomics {
    uint32_t of_float, of_double;
} ofz_float_atomics;

/* The instruction that could replace this one, or OpNop. */
SpvOp ofz_spirv_float_atomic(const ofz_spirv_index *index, const uint32_t *code);

/* A module with those instructions, the caller's to free(); or NULL if it would be no different. */
offze_status ofz_spirv_use_float_atomics(const ofz_spirv *module, ofz_float_atomics available,
                                         void **bytes, size_t *size);

#endif
