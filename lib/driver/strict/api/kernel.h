/* Checks of a kernel's arguments. */
#ifndef OFZ_STRICT_API_KERNEL_H
#define OFZ_STRICT_API_KERNEL_H

#include "driver/strict/run/command.h"

/* Finds the allocation of a kernel's pointer argument, which is not NULL. */
ze_result_t ofz_strict_find_argument(const strict_kernel *kernel, size_t index, const void *pointer,
                                     strict_allocation **allocation);

/* Finds anew what a launch uses, once it has been changed. */
ze_result_t ofz_strict_renew_accesses(strict_command *launch);

#endif
