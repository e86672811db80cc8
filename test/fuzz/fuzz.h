#ifndef OFZ_TEST_FUZZ_FUZZ_H
#define OFZ_TEST_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <offze/error.h>

#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition);               \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Whether a reader took its input. It may refuse only for the documented reasons. */
static inline bool accepted(offze_status status)
{
    require(status == OFFZE_OK || status == OFFZE_ERROR_DAMAGED || status == OFFZE_ERROR_TOO_NEW ||
            status == OFFZE_ERROR_TOO_LARGE);
    return status == OFFZE_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
