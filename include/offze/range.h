/* Ranges and ids of 1 to 3 dimensions, and the host's forms of kernel.h's linear ids.
 * Dimension 0 is fastest. These functions are pure arithmetic and never fail. */
#ifndef OFFZE_RANGE_H
#define OFFZE_RANGE_H

#include <offze/types.h>

OFFZE_BEGIN_DECLARATIONS

/* A size, an offset or an id. With `dims` 0 it is absent. */
typedef struct offze_range {
    size_t dims;
    size_t extent[3];
} offze_range;

/* OFFZE_RANGE(x), OFFZE_RANGE(x, y) or OFFZE_RANGE(x, y, z). */
#define OFFZE_RANGE(...)                                                                           \
    OFFZE_DETAIL_FOURTH(__VA_ARGS__, OFFZE_DETAIL_RANGE3, OFFZE_DETAIL_RANGE2,                     \
                        OFFZE_DETAIL_RANGE1, )                                                     \
    (__VA_ARGS__)

/* A range written in SYCL's order, where the last dimension is fastest. */
#define OFFZE_SYCL_RANGE(...) offze_range_reverse(OFFZE_RANGE(__VA_ARGS__))

#define OFFZE_DETAIL_RANGE1(x) OFFZE_DETAIL_RANGE(1, x, 0, 0)
#define OFFZE_DETAIL_RANGE2(x, y) OFFZE_DETAIL_RANGE(2, x, y, 0)
#define OFFZE_DETAIL_RANGE3(x, y, z) OFFZE_DETAIL_RANGE(3, x, y, z)
#define OFFZE_DETAIL_RANGE(dims, x, y, z)                                                          \
    OFFZE_DETAIL_LITERAL(offze_range, dims,                                                        \
                         {OFFZE_DETAIL_CAST(size_t, x), OFFZE_DETAIL_CAST(size_t, y),              \
                          OFFZE_DETAIL_CAST(size_t, z)})

/* The same range with its dimensions in the opposite order. */
OFFZE_API offze_range offze_range_reverse(offze_range range);

/* The number of items: 0 for an absent range, SIZE_MAX if the product overflows. */
OFFZE_API size_t offze_range_count(offze_range range);

/* The place of `id` in `range`, and its inverse. */
OFFZE_API size_t offze_range_linear_id(offze_range range, offze_range id);
OFFZE_API offze_range offze_range_id(offze_range range, size_t linear_id);

/* The shape of a launch. Build it with OFFZE_ND_RANGE(.global = ..., .local = ...). */
typedef struct offze_nd_range {
    size_t struct_size;
    offze_site site;
    offze_range global;
    offze_range local;   /* must divide `global`; if absent, the library picks one */
    offze_range offset;  /* added to every global id; each at most 2^32 - 1 */
    bool pad;            /* round `global` up to whole groups: the kernel checks its bounds */
    bool sealed;         /* for a library's launch: offze_graph_set_value passes over it */
    const char *label;   /* names this launch in traces and in offze_graph_set_value */
    offze_event **event; /* receives an event, the caller's to destroy, that times the launch */
} offze_nd_range;

#define OFFZE_ND_RANGE(...) OFFZE_DETAIL_DESC(offze_nd_range, __VA_ARGS__)

/* What kernel.h's offze_{global,local,group}_linear_id() give the work-item whose get_global_id()
 * values, offset included, are `id`. An absent local size counts as one group of the whole range.
 */
OFFZE_API size_t offze_nd_range_global_linear_id(const offze_nd_range *range, offze_range id);
OFFZE_API size_t offze_nd_range_local_linear_id(const offze_nd_range *range, offze_range id);
OFFZE_API size_t offze_nd_range_group_linear_id(const offze_nd_range *range, offze_range id);

/* The number of groups in each dimension. */
OFFZE_API offze_range offze_nd_range_groups(const offze_nd_range *range);

OFFZE_END_DECLARATIONS
#endif
