/* The scalar types of translated code (see lib/compile/translate/translator.h).
 *
 * This folder is what that code calls. A translation starts with this file, then has the files of
 * its device, and then common.h. The files of reals follow, once for float and once for double. The
 * files that both devices share are valid both as C and as CUDA C++. */

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long long s64;
typedef unsigned short f16; /* the bits of a half */
typedef float f32;
typedef double f64;
typedef u8 *pointer;

/* Address spaces. */
#define GLOBAL 0
#define LOCAL 1
#define PRIVATE 2
#define CONSTANT 3
#define GENERIC 4

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

/* The macros of collectives take one of these suffixes as their operation. A NaN loses to any
 * number, as in fmin and fmax. */
#define COMBINE_add(a, b) ((a) + (b))
#define COMBINE_mul(a, b) ((a) * (b))
#define COMBINE_min(a, b) (((b) < (a)) | ((a) != (a)) ? (b) : (a))
#define COMBINE_max(a, b) (((b) > (a)) | ((a) != (a)) ? (b) : (a))
#define COMBINE_and(a, b) ((a) & (b))
#define COMBINE_or(a, b) ((a) | (b))
#define COMBINE_xor(a, b) ((a) ^ (b))

#define LOCAL_LINEAR_ID ((LOCAL_ID(2) * LOCAL_SIZE(1) + LOCAL_ID(1)) * LOCAL_SIZE(0) + LOCAL_ID(0))
#define LOCAL_COUNT (LOCAL_SIZE(0) * LOCAL_SIZE(1) * LOCAL_SIZE(2))
#define GLOBAL_SIZE(axis) (GROUP_COUNT(axis) * LOCAL_SIZE(axis))
#define FROM_OFFSET(axis) (GLOBAL_ID(axis) - GLOBAL_OFFSET(axis))
#define GLOBAL_LINEAR_ID                                                                           \
    ((FROM_OFFSET(2) * GLOBAL_SIZE(1) + FROM_OFFSET(1)) * GLOBAL_SIZE(0) + FROM_OFFSET(0))

/* A sub-group is a run of local linear ids. A mask has a bit for each of its at most 32 lanes. */
#define SUB_GROUP_COUNT (((u32)LOCAL_COUNT + SUB_GROUP_MAX_SIZE - 1) / SUB_GROUP_MAX_SIZE)
#define SUB_GROUP_SIZE                                                                             \
    COMBINE_min(SUB_GROUP_MAX_SIZE, (u32)LOCAL_COUNT - SUB_GROUP_ID * SUB_GROUP_MAX_SIZE)
#define LANES_BELOW(count) ((u32)((1ull << (count)) - 1))
#define LANES_reduce LANES_BELOW(SUB_GROUP_SIZE)
#define LANES_scan_inclusive LANES_BELOW(SUB_GROUP_LOCAL_ID + 1)
#define LANES_scan_exclusive LANES_BELOW(SUB_GROUP_LOCAL_ID)
#define LOWEST_LANE(mask) trailing_zeros_u32(mask)
#define HIGHEST_LANE(mask) (31 - leading_zeros_u32(mask))
