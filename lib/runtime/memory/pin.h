/* The ordinary host memory that is pinned, by the user or for a buffer. Drivers do not count
 * imports, so no two pins may have a byte in common. */
#ifndef OFZ_RUNTIME_MEMORY_PIN_H
#define OFZ_RUNTIME_MEMORY_PIN_H

#include "runtime/device/device.h"

/* `owner` is the buffer that the pin is for, or NULL for the user. Memory that the driver knows
 * from elsewhere is left as it is. If another pin is in the way this fails with IN_USE; and if that
 * is a buffer's, and `retain` is not NULL, that is called on it and it is put in `*owner`. */
offze_status ofz_pin_add(const offze_device *device, void *memory, size_t bytes,
                         offze_buffer **owner, void (*retain)(offze_buffer *));

/* Once no copy uses it. False if `owner` has no pin that starts there. */
bool ofz_pin_remove(void *memory, const offze_buffer *owner);

#endif
