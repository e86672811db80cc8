/* What each lane computes by itself. */
#ifndef EXECUTE_MACHINE_OPERATIONS_H
#define EXECUTE_MACHINE_OPERATIONS_H

#include "machine/code.h"

/* Finds one by the name of its instruction or intrinsic, without prefix and types, and with
 * underscores for dots: "add", "icmp_eq", "uadd_sat". Gives NULL if there is none. */
operation *find_operation(const char *name);

/* Applies one to a single pair of values. */
static inline word apply(operation *operation, word a, word b, int bits, int input_bits)
{
    word result;
    operation(&result, (const word *[]){&a, &b, &b, &b}, 1, bits, input_bits);
    return result;
}

#endif
