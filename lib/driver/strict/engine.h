/* The one in-order list of the real driver on which all jobs run. Each piece of work that it is
 * given has a ticket, and tickets finish in order. */
#ifndef OFZ_STRICT_ENGINE_H
#define OFZ_STRICT_ENGINE_H

#include "driver/strict/command.h"

ze_result_t ofz_strict_start_engine(void);

/* Hands a job to the real device, and gives the ticket to wait for. */
uint64_t ofz_strict_execute(const strict_job *job);

/* They block with the lock held. A failure goes to the next wait. */
void ofz_strict_finish(void);
void ofz_strict_finish_through(uint64_t ticket);

/* Blocks without the lock. Gives NOT_READY at the deadline, of which UINT64_MAX is none. */
ze_result_t ofz_strict_await_ticket(uint64_t ticket, uint64_t deadline);

#endif
