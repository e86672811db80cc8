/* Where LLVM leaves a result undefined, these do as Intel's GPUs do, because Intel's built-in
 * functions rely on it: a shift masks its count, a conversion saturates, and nothing traps. */
#include "machine/operations.h"

#include <string.h>

#include "base/vector.h"
#include "machine/numbers.h"

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

static inline word shift_count(word count, int bits)
{
    return count & (bits > 32 ? 63 : 31);
}

static inline word clamp_signed(wide value, int bits)
{
    const wide most = (wide)all_ones(bits) / 2;
    return (word)(value > most ? most : value < -most - 1 ? -most - 1 : value);
}

static inline bool overflows_signed(wide value, int bits)
{
    return value != as_signed((word)value & all_ones(bits), bits);
}

static inline word real_to_signed(double whole, int bits)
{
    const double limit = (double)sign_bit(bits);
    if (isnan(whole))
        return 0;
    return whole >= limit   ? sign_bit(bits) - 1
           : whole < -limit ? sign_bit(bits)
                            : (word)(int64_t)whole;
}

static inline word real_to_unsigned(double whole, int bits)
{
    return whole >= 2 * (double)sign_bit(bits) ? all_ones(bits) : whole > 0 ? (word)whole : 0;
}

static inline word leading_zeros(word value, int bits)
{
    return value ? (word)__builtin_clzll(value) - (64 - bits) : (word)bits;
}

static inline word funnel_left(word high, word low, word count, int bits)
{
    return (word)((((unsigned_wide)high << bits | low) << count) >> bits);
}

static word reversed(word value, int bits)
{
    word result = 0;
    for (int i = 0; i < bits; i++)
        result = result << 1 | (value >> i & 1);
    return result;
}

/* Bit a + 2b + 4c of `table` is the result for those three bits. */
static inline word by_truth_table(word a, word b, word c, word table)
{
    word result = 0;
    for (int i = 0; i < 8; i++)
        result |= -(table >> i & 1) & (i & 1 ? a : ~a) & (i & 2 ? b : ~b) & (i & 4 ? c : ~c);
    return result;
}

static inline word field_mask(word width, word offset)
{
    return (((word)1 << width % 32) - 1) << offset % 32;
}

static inline word signed_field(word width, word offset, word value)
{
    const word field = (word)(as_signed(value, 32) >> offset % 32) & field_mask(width, 0);
    return width % 32 ? (word)as_signed(field, (int)(width % 32)) : 0;
}

static word dot_of_bytes(word sum, word a, word b, bool a_has_sign, bool b_has_sign, bool saturates)
{
    const bool has_sign = a_has_sign || b_has_sign;
    int64_t total = has_sign ? as_signed(sum, 32) : (int64_t)sum;
    for (int i = 0; i < 4; i++, a >>= 8, b >>= 8)
        total += (a_has_sign ? as_signed(a & 255, 8) : (int64_t)(a & 255)) *
                 (b_has_sign ? as_signed(b & 255, 8) : (int64_t)(b & 255));
    if (!saturates)
        return (word)total;
    return has_sign ? clamp_signed(total, 32) : OFZ_MIN((word)total, all_ones(32));
}

/* The classes are numbered as in llvm.is.fpclass: two of NaN, and then from -inf to +inf. */
static int real_class(word value, int bits)
{
    const int fraction_bits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    const word magnitude = value & all_ones(bits - 1);
    const double real = as_real(value, bits);
    if (isnan(real))
        return (int)(value >> (fraction_bits - 1) & 1);
    const int from_zero = (magnitude != 0) + (magnitude >> fraction_bits != 0) + (isinf(real) != 0);
    return value == magnitude ? 6 + from_zero : 5 - from_zero;
}

/* The one operation for which rounding first to double could change a float's result. */
static inline word fused(double x, double y, double z, int bits)
{
    return bits == 32   ? FROM_REAL(fmaf((float)x, (float)y, (float)z), 32)
           : bits == 64 ? FROM_REAL(fma(x, y, z), 64)
                        : to_half(fmal(x, y, z));
}

/* A GPU orders -0 below +0, and C leaves that open. */
static inline double least(double x, double y)
{
    return x < y || isnan(y) || (x == y && signbit(x)) ? x : y;
}

/* The inputs are A to D as they are, SA and SB with a sign, and X to Z as reals. */
#define A in[0][i]
#define B in[1][i]
#define C in[2][i]
#define D in[3][i]
#define SA as_signed(A, input_bits)
#define SB as_signed(B, input_bits)
#define X as_real(A, input_bits)
#define Y as_real(B, input_bits)
#define Z as_real(C, input_bits)
#define REAL(value) FROM_REAL(value, bits)

/* clang-format off */
#define OPERATIONS(DEFINE)                                                                         \
    DEFINE(move, A)                                                                                \
    DEFINE(select, A ? B : C)                                                                      \
    DEFINE(add, A + B)                                                                             \
    DEFINE(sub, A - B)                                                                             \
    DEFINE(mul, A * B)                                                                             \
    DEFINE(udiv, B ? A / B : UINT64_MAX)                                                           \
    DEFINE(urem, B ? A % B : UINT64_MAX)                                                           \
    DEFINE(sdiv, SB == -1 ? -A : B ? (word)(SA / SB) : UINT64_MAX)                                 \
    DEFINE(srem, SB == -1 ? 0 : B ? (word)(SA % SB) : UINT64_MAX)                                  \
    DEFINE(and, A & B)                                                                             \
    DEFINE(or, A | B)                                                                              \
    DEFINE(xor, A ^ B)                                                                             \
    DEFINE(shl, A << shift_count(B, input_bits))                                                   \
    DEFINE(lshr, A >> shift_count(B, input_bits))                                                  \
    DEFINE(ashr, SA >> shift_count(B, input_bits))                                                 \
    DEFINE(sext, SA)                                                                               \
    DEFINE(index, (word)SA * B + C)                                                                \
    DEFINE(splice, A | B << C)                                                                     \
    DEFINE(icmp_eq, A == B)                                                                        \
    DEFINE(icmp_ne, A != B)                                                                        \
    DEFINE(icmp_ult, A < B)                                                                        \
    DEFINE(icmp_ule, A <= B)                                                                       \
    DEFINE(icmp_ugt, A > B)                                                                        \
    DEFINE(icmp_uge, A >= B)                                                                       \
    DEFINE(icmp_slt, SA < SB)                                                                      \
    DEFINE(icmp_sle, SA <= SB)                                                                     \
    DEFINE(icmp_sgt, SA > SB)                                                                      \
    DEFINE(icmp_sge, SA >= SB)                                                                     \
    DEFINE(abs, SA < 0 ? -A : A)                                                                   \
    DEFINE(umin, OFZ_MIN(A, B))                                                                    \
    DEFINE(umax, OFZ_MAX(A, B))                                                                    \
    DEFINE(smin, OFZ_MIN(SA, SB))                                                                  \
    DEFINE(smax, OFZ_MAX(SA, SB))                                                                  \
    DEFINE(uadd_sat, B > all_ones(bits) - A ? UINT64_MAX : A + B)                                  \
    DEFINE(usub_sat, A < B ? 0 : A - B)                                                            \
    DEFINE(sadd_sat, clamp_signed((wide)SA + SB, bits))                                            \
    DEFINE(ssub_sat, clamp_signed((wide)SA - SB, bits))                                            \
    DEFINE(uadd_overflows, B > all_ones(input_bits) - A)                                           \
    DEFINE(umul_overflows, (unsigned_wide)A * B > all_ones(input_bits))                            \
    DEFINE(sadd_overflows, overflows_signed((wide)SA + SB, input_bits))                            \
    DEFINE(ssub_overflows, overflows_signed((wide)SA - SB, input_bits))                            \
    DEFINE(smul_overflows, overflows_signed((wide)SA * SB, input_bits))                            \
    DEFINE(umulH, (unsigned_wide)A * B >> bits)                                                    \
    DEFINE(imulH, (wide)SA * SB >> bits)                                                           \
    DEFINE(fshl, funnel_left(A, B, C % bits, bits))                                                \
    DEFINE(fshr, funnel_left(A, B, bits - C % bits, bits))                                         \
    DEFINE(ctpop, __builtin_popcountll(A))                                                         \
    DEFINE(ctlz, leading_zeros(A, bits))                                                           \
    DEFINE(cttz, A ? __builtin_ctzll(A) : bits)                                                    \
    DEFINE(firstbitLo, A ? __builtin_ctzll(A) : -1)                                                \
    DEFINE(firstbitHi, A ? leading_zeros(A, bits) : UINT64_MAX)                                    \
    DEFINE(bswap, __builtin_bswap64(A) >> (64 - bits))                                             \
    DEFINE(bitreverse, reversed(A, bits))                                                          \
    DEFINE(bfn, by_truth_table(A, B, C, D))                                                        \
    DEFINE(bfi, (C << B % 32 & field_mask(A, B)) | (D & ~field_mask(A, B)))                        \
    DEFINE(ubfe, C >> B % 32 & field_mask(A, 0))                                                   \
    DEFINE(ibfe, signed_field(A, B, C))                                                            \
    DEFINE(dp4a_ss, dot_of_bytes(A, B, C, true, true, D))                                          \
    DEFINE(dp4a_su, dot_of_bytes(A, B, C, true, false, D))                                         \
    DEFINE(dp4a_us, dot_of_bytes(A, B, C, false, true, D))                                         \
    DEFINE(dp4a_uu, dot_of_bytes(A, B, C, false, false, D))                                        \
    DEFINE(fneg, A ^ sign_bit(bits))                                                               \
    DEFINE(fabs, A & ~sign_bit(bits))                                                              \
    DEFINE(copysign, (A & ~sign_bit(bits)) | (B & sign_bit(bits)))                                 \
    DEFINE(fadd, REAL(X + Y))                                                                      \
    DEFINE(fsub, REAL(X - Y))                                                                      \
    DEFINE(fmul, REAL(X * Y))                                                                      \
    DEFINE(fdiv, REAL(X / Y))                                                                      \
    DEFINE(frem, REAL(fmod(X, Y)))                                                                 \
    DEFINE(fma, fused(X, Y, Z, bits))                                                              \
    DEFINE(minnum, REAL(least(X, Y)))                                                              \
    DEFINE(maxnum, REAL(-least(-X, -Y)))                                                           \
    DEFINE(fsat, REAL(X > 1 ? 1 : X > 0 ? X : 0))                                                  \
    DEFINE(floor, REAL(floor(X)))                                                                  \
    DEFINE(ceil, REAL(ceil(X)))                                                                    \
    DEFINE(trunc, REAL(trunc(X)))                                                                  \
    DEFINE(round, REAL(round(X)))                                                                  \
    DEFINE(rint, REAL(rint(X)))                                                                    \
    DEFINE(frc, REAL(X - floor(X)))                                                                \
    DEFINE(sqrt, REAL(sqrt(X)))                                                                    \
    DEFINE(rsq, REAL(1 / sqrt(X)))                                                                 \
    DEFINE(inv, REAL(1 / X))                                                                       \
    DEFINE(exp, REAL(exp(X)))                                                                      \
    DEFINE(exp2, REAL(exp2(X)))                                                                    \
    DEFINE(log, REAL(log(X)))                                                                      \
    DEFINE(log2, REAL(log2(X)))                                                                    \
    DEFINE(pow, REAL(pow(X, Y)))                                                                   \
    DEFINE(sin, REAL(sin(X)))                                                                      \
    DEFINE(cos, REAL(cos(X)))                                                                      \
    DEFINE(tanh, REAL(tanh(X)))                                                                    \
    DEFINE(ftof, REAL(X))                                                                          \
    DEFINE(sitofp, REAL((long double)SA))                                                          \
    DEFINE(uitofp, REAL((long double)A))                                                           \
    DEFINE(fptosi, real_to_signed(trunc(X), bits))                                                 \
    DEFINE(fptoui, real_to_unsigned(trunc(X), bits))                                               \
    DEFINE(ftoi, real_to_signed(rint(X), bits))                                                    \
    DEFINE(ftoui, real_to_unsigned(rint(X), bits))                                                 \
    DEFINE(is_fpclass, B >> real_class(A, input_bits))                                             \
    DEFINE(fcmp_false, 0)                                                                          \
    DEFINE(fcmp_oeq, X == Y)                                                                       \
    DEFINE(fcmp_one, islessgreater(X, Y))                                                          \
    DEFINE(fcmp_olt, X < Y)                                                                        \
    DEFINE(fcmp_ole, X <= Y)                                                                       \
    DEFINE(fcmp_ogt, X > Y)                                                                        \
    DEFINE(fcmp_oge, X >= Y)                                                                       \
    DEFINE(fcmp_ord, !isunordered(X, Y))                                                           \
    DEFINE(fcmp_uno, isunordered(X, Y))                                                            \
    DEFINE(fcmp_ueq, !islessgreater(X, Y))                                                         \
    DEFINE(fcmp_une, X != Y)                                                                       \
    DEFINE(fcmp_ult, !(X >= Y))                                                                    \
    DEFINE(fcmp_ule, !(X > Y))                                                                     \
    DEFINE(fcmp_ugt, !(X <= Y))                                                                    \
    DEFINE(fcmp_uge, !(X < Y))                                                                     \
    DEFINE(fcmp_true, 1)
/* clang-format on */

/* The usual widths get loops of their own, which the compiler can simplify and vectorize. */
#define DEFINE(name, result)                                                                       \
    __attribute__((always_inline)) static inline void loop_##name(                                 \
        word *restrict out, const word *const in[], int count, int bits, int input_bits)           \
    {                                                                                              \
        (void)in, (void)input_bits;                                                                \
        for (int i = 0; i < count; i++)                                                            \
            out[i] = (word)(result)&all_ones(bits);                                                \
    }                                                                                              \
    static void operation_##name(word *restrict out, const word *const in[MAX_INPUTS], int count,  \
                                 int bits, int input_bits)                                         \
    {                                                                                              \
        if (bits == 32 && input_bits == 32)                                                        \
            loop_##name(out, in, count, 32, 32);                                                   \
        else if (bits == 64 && input_bits == 64)                                                   \
            loop_##name(out, in, count, 64, 64);                                                   \
        else                                                                                       \
            loop_##name(out, in, count, bits, input_bits);                                         \
    }
OPERATIONS(DEFINE)
#undef DEFINE

static const struct {
    const char *name;
    operation *operation;
} operations[] = {
#define DEFINE(name, result) {#name, operation_##name},
    OPERATIONS(DEFINE)
#undef DEFINE
    /* Other names for the same. */
    {"freeze", operation_move},
    {"expect", operation_move},
    {"zext", operation_move},
    {"ptrtoint", operation_move},
    {"inttoptr", operation_move},
    {"addrspacecast", operation_move},
    {"fpext", operation_ftof},
    {"fptrunc", operation_ftof},
    {"canonicalize", operation_ftof},
    {"itof", operation_sitofp},
    {"uitof", operation_uitofp},
    {"fptosi_sat", operation_fptosi},
    {"fptoui_sat", operation_fptoui},
    {"fmuladd", operation_fma},
    {"nearbyint", operation_rint},
    {"roundeven", operation_rint},
    {"ROUNDNE", operation_rint},
    {"IEEE_Divide", operation_fdiv},
    {"IEEE_Sqrt", operation_sqrt},
    {"WideUMulHi", operation_umulH},
    {"WideSMulHi", operation_imulH},
    {"bfrev", operation_bitreverse},
};

operation *find_operation(const char *name)
{
    for (size_t i = 0; i < OFZ_COUNT(operations); i++)
        if (strcmp(operations[i].name, name) == 0)
            return operations[i].operation;
    return NULL;
}
