/* What the algorithms' kernels and the host code that launches them agree on. */
#ifndef OFZ_KERNELS_ALGORITHMS_PLANS_H
#define OFZ_KERNELS_ALGORITHMS_PLANS_H

/* As offze_operation. */
enum { OFZ_SUM, OFZ_MIN, OFZ_MAX, OFZ_DOT };

/* The input is cut into chunks of `share` elements. There is at least one, which may be empty. */
typedef struct ofz_chunks {
    unsigned long count, share, number;
} ofz_chunks;

typedef struct ofz_scan_plan {
    ofz_chunks chunks;
    unsigned operation, is_exclusive;
} ofz_scan_plan;

typedef struct ofz_select_plan {
    ofz_chunks chunks;
    unsigned long words;     /* of 4 bytes, in an element */
    unsigned long flag_bits; /* those that count, which the sign of a real does not */
} ofz_select_plan;

typedef struct ofz_region_plan {
    ofz_chunks chunks;
    unsigned long first, width, height, row_pitch, plane_pitch; /* in elements */
    unsigned long operation;
} ofz_region_plan;

enum { OFZ_DIGIT_BITS = 8, OFZ_DIGITS = 1 << OFZ_DIGIT_BITS };
enum { OFZ_MAX_GROUP_SIZE = 256, OFZ_MAX_SUB_GROUPS = 8, OFZ_KEYS_PER_ITEM = 16 };

typedef struct ofz_sort_plan {
    ofz_chunks chunks;
    unsigned long flip; /* the bits to invert, for the keys' sign and for descending order */
    unsigned shift, is_float;
    unsigned long words; /* of 4 bytes, in a value */
} ofz_sort_plan;

#endif
