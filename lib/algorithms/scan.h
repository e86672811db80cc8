/* The scan, as a step of other algorithms. */
#ifndef OFZ_ALGORITHMS_SCAN_H
#define OFZ_ALGORITHMS_SCAN_H

#include "algorithms/chunks.h"

/* The request has been checked, and has its `to` and its `count`. */
offze_status ofz_enqueue_scan(ofz_call *call, const offze_scan *scan);

#endif
