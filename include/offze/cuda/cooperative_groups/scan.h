/* The scans stand beside the reductions. */
#include "reduce.h"
