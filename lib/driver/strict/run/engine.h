/* The one in-order list of the real driver on which all jobs run. Each piece of work that it is
 * given has a ticket, and tickets finish in order. */
#ifndef OFZ_STRICT_ENGINE_H
#define OFZ_STRICT_ENGINE_H

#include "driver/strict/state/layer.h"

ze_result_t ofz_strict_start_engine(void);

/* Whoever appends to the list then issues a ticket for that. */
ze_command_list_handle_t ofz_strict_engine_list(void);
uint64_t ofz_strict_issue_ticket(void);
uint64_t ofz_strict_last_ticket(void);

/* They block with the lock held. A failure goes to the next wait. */
void ofz_strict_finish(void);
void ofz_strict_finish_through(uint64_t ticket);

/* Blocks without the lock. Gives NOT_READY at the deadline, of which UINT64_MAX is none. */
ze_result_t ofz_strict_await_ticket(uint64_t ticket, uint64_t deadline);

#endif
