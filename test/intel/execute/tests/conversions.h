/* What the host and the kernels of the test of conversions agree on. */
#ifndef EXECUTE_TESTS_CONVERSIONS_H
#define EXECUTE_TESTS_CONVERSIONS_H

/* X(name, unsigned type of that size, bits, has a sign) and X(name, likewise, bits, significant
 * bits) */
#define INTEGER_TYPES(X)                                                                           \
    X(char, uchar, 8, 1)                                                                           \
    X(uchar, uchar, 8, 0)                                                                          \
    X(short, ushort, 16, 1)                                                                        \
    X(ushort, ushort, 16, 0)                                                                       \
    X(int, uint, 32, 1)                                                                            \
    X(uint, uint, 32, 0)                                                                           \
    X(long, ulong, 64, 1)                                                                          \
    X(ulong, ulong, 64, 0)
#define REAL_TYPES(X) X(half, ushort, 16, 11) X(float, uint, 32, 24) X(double, ulong, 64, 53)

/* The suffixes are none, _rte, _rtz, _rtp and _rtn. */
enum { DEFAULT_MODE, TO_EVEN, TO_ZERO, UPWARD, DOWNWARD, MODES };

/* A kernel writes a row for each value: its bits, and then those of each result. The results go by
 * type, then without and with saturation if the type is an integer, and then by mode. */
enum { ROW = 1 + 8 * 2 * MODES + 3 * MODES };

/* The kernels named constant_T convert this many values that the compiler knows. */
enum { CONSTANTS = 12 };

#endif
