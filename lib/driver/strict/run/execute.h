/* Turning a job into calls of the real driver. */
#ifndef OFZ_STRICT_EXECUTE_H
#define OFZ_STRICT_EXECUTE_H

#include "driver/strict/run/command.h"

/* Hands a job to the real device, and gives the ticket to wait for. */
uint64_t ofz_strict_execute(const strict_job *job);

#endif
