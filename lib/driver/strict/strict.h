/* Strict mode: the least forgiving device that Level Zero allows, as a layer over a real driver.
 *
 * An append only records a command (append.c, kernel.c). It runs when a wait needs it (wait.c,
 * schedule.c), on the one in-order list that the layer keeps on the real device (engine.c), and is
 * then checked against the recent commands that nothing orders it with (history.c, conflict.c). */
#ifndef OFZ_STRICT_STRICT_H
#define OFZ_STRICT_STRICT_H

#include "driver/common/entry_points.h"

/* Does nothing unless OFFZE_STRICT is set. */
void ofz_strict_wrap(ofz_entry_points *table);

#endif
