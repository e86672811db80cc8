/* A growable array of any type. All zeros is an empty one. */
#ifndef OFZ_BASE_VECTOR_H
#define OFZ_BASE_VECTOR_H

#include <stdlib.h>

#include "base/error.h"

#define OFZ_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define OFZ_MIN(a, b) ((a) < (b) ? (a) : (b))
#define OFZ_MAX(a, b) ((a) > (b) ? (a) : (b))

#define OFZ_VECTOR(T)                                                                              \
    struct {                                                                                       \
        __typeof__(T) *items;                                                                      \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `extra` more items. Gives an offze_status, as does a push. */
#define ofz_vector_reserve(vector, extra)                                                          \
    ((vector)->capacity - (vector)->count >= (extra)                                               \
         ? OFFZE_OK                                                                                \
         : ofz_vector_grow(&(vector)->items, &(vector)->capacity, (vector)->count + (extra),       \
                           sizeof *(vector)->items))

#define ofz_vector_push(vector, ...)                                                               \
    (ofz_vector_reserve(vector, 1) == OFFZE_OK                                                     \
         ? ((vector)->items[(vector)->count] = (__VA_ARGS__), (vector)->count++, OFFZE_OK)         \
         : OFFZE_ERROR_OUT_OF_MEMORY)

#define ofz_vector_free(vector)                                                                    \
    (free((vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)

/* Loops with `item` pointing to each item in turn. */
#define OFZ_EACH(item, vector)                                                                     \
    for (__typeof__(*(vector)->items) *(item) = (vector)->items;                                   \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)

offze_status ofz_vector_grow(void *items_address, size_t *capacity, size_t needed,
                             size_t item_size);

#endif
