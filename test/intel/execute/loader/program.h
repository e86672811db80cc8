/* Modules and kernels. */
#ifndef EXECUTE_LOADER_PROGRAM_H
#define EXECUTE_LOADER_PROGRAM_H

#include "loader/replace.h"
#include "machine/launch.h"

/* The kernel as it is set up now. The arguments are a copy, which is the caller's to free. */
launch launch_of(ze_kernel_handle_t kernel, const ze_group_count_t *groups);

/* As zeKernelSetArgumentValue does. */
void set_argument(launch *launch, uint32_t index, size_t size, const void *value);

#endif
