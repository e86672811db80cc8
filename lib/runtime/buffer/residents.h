/* The copies of buffers that take up room on devices, in the order in which they would leave. */
#ifndef OFZ_RUNTIME_BUFFER_RESIDENTS_H
#define OFZ_RUNTIME_BUFFER_RESIDENTS_H

#include <offze/types.h>

typedef struct ofz_resident {
    offze_device *device;
    offze_buffer *root;
    struct ofz_resident *older, *newer;
} ofz_resident;

/* Makes it the last to leave, whether or not it was among them. */
void ofz_residents_renew(ofz_resident *resident);
void ofz_residents_remove(ofz_resident *resident);

size_t ofz_residents_count(void);

/* Renews the first to leave of a device, and gives its root buffer once `retain` has been called on
 * it; or NULL if the device has none. */
offze_buffer *ofz_residents_take_turn(const offze_device *device, void (*retain)(offze_buffer *));

#endif
