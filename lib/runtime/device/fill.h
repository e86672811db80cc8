/* Fills with an element of any size, from the few patterns that a list takes. */
#ifndef OFZ_RUNTIME_DEVICE_FILL_H
#define OFZ_RUNTIME_DEVICE_FILL_H

#include "runtime/device/list.h"

typedef struct ofz_fill {
    char *to;
    const char *element;
    size_t element_size, bytes;
} ofz_fill;

offze_status ofz_fill_append(const ofz_fill *fill, ofz_list *list, ze_event_handle_t signal);

#endif
