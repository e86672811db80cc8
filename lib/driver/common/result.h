/* What the entry points share: returning early, and the two-call way of listing things. */
#ifndef OFZ_DRIVER_RESULT_H
#define OFZ_DRIVER_RESULT_H

#include <level_zero/ze_api.h>
#include <stdio.h>
#include <string.h>

#include "base/vector.h"

/* Returns from the calling function unless `call` succeeds. */
#define OFZ_ZE_TRY(call)                                                                           \
    do {                                                                                           \
        ze_result_t ofz_result = (call);                                                           \
        if (__builtin_expect(ofz_result != ZE_RESULT_SUCCESS, 0))                                  \
            return ofz_result;                                                                     \
    } while (0)

/* Returns ZE_RESULT_ERROR_<error> from the calling function unless `condition` holds. */
#define OFZ_ZE_CHECK(condition, error)                                                             \
    do {                                                                                           \
        if (__builtin_expect(!(condition), 0))                                                     \
            return ZE_RESULT_ERROR_##error;                                                        \
    } while (0)

/* Returns unless the handles, and then the pointers, are all there. Join several with &&. */
#define OFZ_ZE_REQUIRE(handles, pointers)                                                          \
    do {                                                                                           \
        OFZ_ZE_CHECK(handles, INVALID_NULL_HANDLE);                                                \
        OFZ_ZE_CHECK(pointers, INVALID_NULL_POINTER);                                              \
    } while (0)

/* Fills in a caller's struct, but for the stype and pNext that it came with. */
#define OFZ_ZE_ANSWER(out, ...)                                                                    \
    (*(out) = (__typeof__(*(out))){.stype = (out)->stype, .pNext = (out)->pNext, __VA_ARGS__})

/* Corrects a caller's count of items, and gives how many to write. A count of 0 only asks. */
static inline uint32_t ofz_items_to_write(uint32_t *count, const void *items, size_t available)
{
    bool only_asks = *count == 0 || !items;
    if (only_asks || *count > available)
        *count = (uint32_t)available;
    return only_asks ? 0 : *count;
}

/* Writes as much of `text` as the caller has room for, and tells the size of the whole. */
static inline void ofz_give_text(const char *text, size_t *size, char *room)
{
    if (room)
        snprintf(room, *size, "%s", text);
    *size = strlen(text) + 1;
}

/* The struct of a type in a chain of extensions, or NULL. */
static inline void *ofz_find_extension(const void *chain, ze_structure_type_t type)
{
    const ze_base_desc_t *link = chain;
    while (link && link->stype != type)
        link = link->pNext;
    return (void *)link;
}

#endif
