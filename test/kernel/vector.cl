/* Each operation on a vector must give, lane by lane, what it gives for scalars. Otherwise the
 * kernel writes the line that it is in. Work-item i takes its operands from in[i] on. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define EQUAL(x, y) ((x) == (y) || ((x) != (x) && (y) != (y)))
#define CLOSE(x, y) (EQUAL(x, y) || fabs((x) - (y)) <= fabs(y) / 256)

#define COMPARE(is_same, whole, one)                                                               \
    do {                                                                                           \
        const __auto_type got = whole;                                                             \
        for (int lane = 0; lane < lanes; lane++) {                                                 \
            const Scalar a = from[lane], b = from[lane + lanes], c = from[lane + 2 * lanes];       \
            const __typeof__(got[0]) wanted = one;                                                 \
            if (!is_same(got[lane], wanted))                                                       \
                *wrong_line = __LINE__;                                                            \
        }                                                                                          \
    } while (0)
#define SAME(expression) COMPARE(EQUAL, expression, expression)
#define NEAR(expression) COMPARE(CLOSE, expression, expression)
#define TRUTH(expression) COMPARE(EQUAL, expression, -(expression))
#define CONVERTED(T, n, x) COMPARE(EQUAL, convert_##T##n(x), (T)(x))

#define OPERANDS(T, n)                                                                             \
    typedef T Scalar;                                                                              \
    const int lanes = n;                                                                           \
    global const T *from = (global const T *)in + get_global_id(0);                                \
    const T##n a = vload##n(0, from), b = vload##n(1, from), c = vload##n(2, from);                \
    T stored[2 * n + 1];                                                                           \
    vstore##n(b, 1, stored + 1);                                                                   \
    COMPARE(EQUAL, b, stored[1 + n + lane]);                                                       \
    TRUTH(a == b);                                                                                 \
    TRUTH(a != b);                                                                                 \
    TRUTH(a < b);                                                                                  \
    TRUTH(a >= b);                                                                                 \
    TRUTH(a > b && !(b <= c));                                                                     \
    SAME(a < c ? b : c)

#define INTEGERS(T, n)                                                                             \
    do {                                                                                           \
        OPERANDS(T, n);                                                                            \
        SAME(a << (b & (T)7));                                                                     \
        SAME(a >> (b & (T)7));                                                                     \
        SAME(min(a, b));                                                                           \
        SAME(max(a, (T)3));                                                                        \
        SAME(abs(a));                                                                              \
        SAME(abs_diff(a, b));                                                                      \
        SAME(clamp(a, min(b, c), max(b, c)));                                                      \
        COMPARE(EQUAL, select(a, b, c), c >> (8 * sizeof c - 1) ? b : a);                          \
        CONVERTED(short, n, a);                                                                    \
        CONVERTED(ulong, n, a);                                                                    \
        CONVERTED(float, n, a);                                                                    \
    } while (0)

#define REALS(T, n)                                                                                \
    do {                                                                                           \
        OPERANDS(T, n);                                                                            \
        SAME(fabs(a));                                                                             \
        SAME(floor(a));                                                                            \
        SAME(ceil(a));                                                                             \
        SAME(trunc(a));                                                                            \
        SAME(copysign(a, b));                                                                      \
        SAME(fmin(a, b));                                                                          \
        SAME(fmax(a, b));                                                                          \
        SAME(fma(a, b, c));                                                                        \
        SAME(clamp(a, (T)-1, (T)2));                                                               \
        NEAR(sqrt(a));                                                                             \
        NEAR(rsqrt(a));                                                                            \
        TRUTH(isnan(a));                                                                           \
        TRUTH(islessgreater(a, b));                                                                \
        CONVERTED(float, n, a);                                                                    \
        CONVERTED(int, n, fmin(fmax(a, (T)-99), (T)99));                                           \
        CONVERTED(uint, n, fmin(fabs(a), (T)4e9));                                                 \
    } while (0)

kernel void integers(global const ulong *in, global int *wrong_line)
{
    INTEGERS(char, 3);
    INTEGERS(ushort, 16);
    INTEGERS(int, 4);
    INTEGERS(ulong, 2);
}

kernel void floats(global const float *in, global int *wrong_line)
{
    REALS(float, 3);
    REALS(float, 8);
    OPERANDS(float, 4);
    NEAR(native_sqrt(a));
    NEAR(native_rsqrt(a));
    NEAR(native_recip(a));
    NEAR(native_divide(a, b));
}

kernel void doubles(global const double *in, global int *wrong_line)
{
    REALS(double, 2);
    REALS(double, 8);
}
