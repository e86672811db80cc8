/* Command lists, and the command queues that run the regular ones. */
#ifndef EXECUTE_LOADER_LIST_H
#define EXECUTE_LOADER_LIST_H

#include "loader/engine.h"

/* How most functions that append end. */
#define EVENT_PARAMETERS ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits
#define EVENTS signal, wait_count, waits

/* Takes a copy of the command, and gives SUCCESS. */
ze_result_t append(ze_command_list_handle_t handle, command added, EVENT_PARAMETERS);

#endif
