/* Finding the zones around a launch's arguments. See program/guard.h. */
#ifndef OFZ_RUNTIME_API_GUARD_H
#define OFZ_RUNTIME_API_GUARD_H

#include "runtime/program/launch_command.h"

/* Gives the launch a guard for each of its checked arguments that the library allocated. Its
 * `guards` have room for them all. */
offze_status ofz_guards_plan(ofz_launch *launch, const offze_arg *args);

#endif
