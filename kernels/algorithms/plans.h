/* What the algorithms' kernels and the host code that launches them agree on. */
#ifndef OFZ_KERNELS_ALGORITHMS_PLANS_H
#define OFZ_KERNELS_ALGORITHMS_PLANS_H

/* As offze_operation. */
enum { OFZ_SUM, OFZ_MIN, OFZ_MAX, OFZ_DOT };

enum { OFZ_MAX_GROUP_SIZE = 256, OFZ_MAX_SUB_GROUPS = 8 };

/* An input, cut into shares of `share` elements. There is at least one, which may be empty.
 * A group's share is a portion, and a sub-group's is a chunk. */
typedef struct ofz_cut {
    unsigned long count, share, number;
} ofz_cut;

/* The groups of one launch post what they find on a board: words of 64 bits, which start as zeros.
 * Its first words count the portions that have been taken. */
enum { OFZ_BOARD_HEAD = 16 };

typedef struct ofz_portions {
    ofz_cut cut;
    unsigned long patience; /* how often to look for a missing entry before working it out */
} ofz_portions;

/* The board of a scan or a selection has a tree of totals. */
enum { OFZ_TREE_WORDS_PER_PORTION = 4 };

/* What a work-item has in flight: vectors of 16 bytes in a scan, and flags in a selection. */
enum { OFZ_SCAN_VECTORS = 4, OFZ_VECTOR_BYTES = 16, OFZ_SELECT_FLAGS = 8 };

typedef struct ofz_scan_plan {
    ofz_portions portions;
    unsigned long flip; /* the bits to invert, to make a signed or a greatest number the least */
    unsigned long is_exclusive;
} ofz_scan_plan;

typedef struct ofz_select_plan {
    ofz_portions portions;
    unsigned long words;     /* of 4 bytes, in an element */
    unsigned long flag_bits; /* those that count, which the sign of a real does not */
} ofz_select_plan;

typedef struct ofz_region_plan {
    ofz_cut chunks;
    unsigned long first, width, height, row_pitch, plane_pitch; /* in elements */
    unsigned long operation;
} ofz_region_plan;

enum { OFZ_DIGIT_BITS = 8, OFZ_DIGITS = 1 << OFZ_DIGIT_BITS, OFZ_MAX_PASSES = 8 };

/* After its head, a sort's board says where each digit starts in each pass, in 32 bits. Then it has
 * a row for each portion, with a word for each digit. */
enum { OFZ_SORT_ROWS = OFZ_BOARD_HEAD + OFZ_MAX_PASSES * OFZ_DIGITS / 2 };

/* A work-item's keys in a round. With more, Intel's compiler would spill. */
enum { OFZ_SORT_KEYS = 6, OFZ_SMALL_SORT_KEYS = 4 };

/* The local memory that a group of a sort needs, besides the room for its keys. */
enum { OFZ_SORT_FIXED_BYTES = 20 * 1024 };

typedef struct ofz_sort_plan {
    ofz_portions portions;
    unsigned long last_plain; /* greater bits than these are those of a negative float */
    unsigned long flip;       /* the bits to invert, for the keys' sign and for descending order */
    unsigned long words;      /* of 4 bytes, in a value */
    unsigned is_wide;         /* the values are of 8 bytes, and aligned to that */
    unsigned pass, passes;
} ofz_sort_plan;

#endif
