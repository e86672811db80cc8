/* Strict mode: the least forgiving device that Level Zero allows, as a layer over a real driver.
 *
 * An append only records a command (api/). It runs when a wait needs it (run/wait.c,
 * run/schedule.c), on the one in-order list that the layer keeps on the real device (run/engine.c),
 * and is then checked against the recent commands that nothing orders it with (run/history.c,
 * run/conflict.c). Both folders rest on the objects and the profile of state/. */
#ifndef OFZ_STRICT_STRICT_H
#define OFZ_STRICT_STRICT_H

#include "driver/common/entry_points.h"

/* Does nothing unless OFFZE_STRICT is set. */
void ofz_strict_wrap(ofz_entry_points *table);

/* The size of sub-groups in the profile, for the real device to take on, or 0 outside strict mode.
 */
uint32_t ofz_strict_sub_group_size(void);

#endif
