/* A shared object with kernels of its own, for guest_test.c to load and unload. */
#include <offze/offze.h>

#include "constants.offze.h"

offze_status make_things(uint32_t *host, offze_buffer **buffer);

offze_status make_things(uint32_t *host, offze_buffer **buffer)
{
    offze_program *program;
    offze_status status = constants_get_program(&program);
    return status ? status
                  : offze_buffer_create(
                        OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(1), .host = host), buffer);
}
