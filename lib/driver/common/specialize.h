/* Specialization constants of a SPIR-V module. */
#ifndef OFZ_DRIVER_SPECIALIZE_H
#define OFZ_DRIVER_SPECIALIZE_H

#include <level_zero/ze_api.h>

#include "spirv/spirv.h"

/* Writes values over the defaults of a module's specialization constants. As in Vulkan, an id that
 * the module lacks has no effect. */
offze_status ofz_specialize(ofz_spirv *spirv, const ze_module_constants_t *constants);

#endif
