/* A kernel's printf only writes records to a buffer. This does the driver's part of the work. */
#ifndef EXECUTE_MACHINE_PRINTF_H
#define EXECUTE_MACHINE_PRINTF_H

#include "machine/memory.h"

region open_printf_buffer(void);

/* Prints the records to the standard output, and frees the buffer. */
void close_printf_buffer(region buffer);

#endif
