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

/* Renews the first to leave a device's memory, and gives a copy of it once `retain` has been called
 * on its root; or zeros if there is none. */
ofz_resident ofz_residents_take_turn(const offze_device *device, void (*retain)(offze_buffer *));

#endif
