/* usage: generate FIRST COUNT
 * Prints COUNT random kernels, numbered from FIRST, which is also their seed. With language.h they
 * are both OpenCL C and GNU C, and have no undefined behaviour in either. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "shape.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define ANY(array) (array)[below(COUNT_OF(array))]

typedef struct type {
    const char *name, *bits, *wide; /* the last two are unsigned; `wide` is never promoted */
    unsigned width;
} type;

static const type integers[] = {{"char", "uchar", "uint", 8},    {"uchar", "uchar", "uint", 8},
                                {"short", "ushort", "uint", 16}, {"ushort", "ushort", "uint", 16},
                                {"int", "uint", "uint", 32},     {"uint", "uint", "uint", 32},
                                {"long", "ulong", "ulong", 64},  {"ulong", "ulong", "ulong", 64}};
static const type floats[] = {{"float", "uint", "uint", 32}, {"double", "ulong", "ulong", 64}};

enum { VARIABLES = 8, VECTORS = 2 };

static uint64_t state;
static const type *variables[VARIABLES], *vector_type;
static unsigned lanes, labels;

/* SplitMix64. */
static uint64_t draw(void)
{
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static unsigned below(size_t limit)
{
    return (unsigned)(draw() % limit);
}

/* Mostly at or beside a power of two, of either sign. */
static uint64_t edge_value(void)
{
    static const unsigned powers[] = {0, 1, 2, 5, 7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63};
    if (below(4) == 0)
        return draw();
    uint64_t value = UINT64_C(1) << ANY(powers);
    value += below(3) - UINT64_C(1);
    return below(3) ? value : -value;
}

static void put(const char *pattern, const type *of, int depth);

static void put_integer(const type *of, int depth)
{
    static const char *const leaves[] = {
        "$v", "$v", "$v", "$k", "s.parts[$v & 3]", "u.bytes[$k & 7]", "w$j[$l]", "s.wide", "flag"};
    static const char *const patterns[] = {"$w + $w",
                                           "$w - $w",
                                           "$w * $w",
                                           "$w & $w",
                                           "$w | $w",
                                           "$w ^ $w",
                                           "~$w",
                                           "-$w",
                                           "!$e",
                                           "$w << ($a & $m)",
                                           "$e >> ($a & $m)",
                                           "$w << $n",
                                           "$e >> $n",
                                           "$c ? $e : $e",
                                           "$c",
                                           "$a",
                                           "$c ? -1 : 0",
                                           "(int)(short)$a * (short)$a - (char)$a",
                                           "(long)(int)$a * (int)$a + (int)$a",
                                           "quotient_$T($e, $e)",
                                           "remainder_$T($e, $e)",
                                           "quotient_$T($e, $K)",
                                           "remainder_$T($e, $K)",
                                           "negated_if_less_$T($e)",
                                           "negated_if_more_$T($e)",
                                           "turned_$T($e, $a)",
                                           "turned_$T($e, $n)",
                                           "reversed_$T($e)",
                                           "overflows_$T($e, $e)",
                                           "overflows_$T($K, $e)",
                                           "ones_$T($e)",
                                           "($T)($w << $n) >> $n",
                                           "abs($e)",
                                           "abs_diff($e, $e)",
                                           "add_sat($e, $e)",
                                           "sub_sat($e, $e)",
                                           "hadd($e, $e)",
                                           "rhadd($e, $e)",
                                           "min($e, $e)",
                                           "max($e, $e)",
                                           "clamp($e, ($T)3, ($T)100)",
                                           "clz($e)",
                                           "popcount($e)",
                                           "mul_hi($e, $e)",
                                           "mad_hi($e, $e, $e)",
                                           "mad_sat($e, $e, $e)",
                                           "rotate($e, $e)",
                                           "select($e, $e, $e)",
                                           "bitselect($e, $e, $e)",
                                           "upsample((short)$a, (ushort)$a)",
                                           "upsample((uint)$a, (uint)$a)",
                                           "mad24((int)(short)$a, (int)(char)$a, 7)",
                                           "SATURATED($T, $a)",
                                           "SATURATED($T, $f)",
                                           "ROUNDED($T, $r, $f)",
                                           "BITS($f)",
                                           "mixed(s, &s.parts[1], $a).wide"};
    printf("((%s)(", of->name);
    put(depth > 0 && below(8) ? ANY(patterns) : ANY(leaves), of, depth - 1);
    fputs("))", stdout);
}

static void put_float(const type *of, int depth)
{
    static const char *const leaves[] = {"x", "y", "$v", "0.5", "-2.5", "1e10"};
    static const char *const patterns[] = {"$e + $e",
                                           "$e - $e",
                                           "$e * $e",
                                           "$e / $e",
                                           "-$e",
                                           "$c ? $e : $e",
                                           "$c ? -1.0f : 0",
                                           "$a",
                                           "$f",
                                           "TO_FLOAT($T, $r, $a)",
                                           "TO_FLOAT($T, $r, $f)",
                                           "fabs($e)",
                                           "floor($e)",
                                           "rint($e)",
                                           "sqrt($e)",
                                           "fma($e, $e, $e)",
                                           "FROM_BITS($T, ($U)$a)"};
    printf("((%s)(", of->name);
    put(depth > 0 ? ANY(patterns) : ANY(leaves), of, depth - 1);
    fputs("))", stdout);
}

static void put_condition(int depth)
{
    static const char *const of_any[] = {"$e < $e",  "$e <= $e", "$e == $e",
                                         "$e != $e", "$e > $e",  "!($e >= $e)"};
    static const char *const joined[] = {"$c && $c", "$c || $c", "$c ^ $c", "!$c", "flag"};
    const type *of = below(5) ? &ANY(integers) : &ANY(floats);
    fputc('(', stdout);
    put(depth > 0 && below(4) == 0 ? ANY(joined) : ANY(of_any), of, depth - 1);
    fputc(')', stdout);
}

static void put_statement(int depth)
{
    static const char *const simple[] = {"$v = $a;",
                                         "$v = $a;",
                                         "$v = $a;",
                                         "$v ^= $a;",
                                         "flag = $c;",
                                         "x = $f;",
                                         "y = $f;",
                                         "s.parts[$a & 3] = $a;",
                                         "s = mixed(s, &s.parts[2], $a);",
                                         "u.whole = $a;",
                                         "u.bytes[$k & 7] = $a;",
                                         "w$j[$l] = $a;",
                                         "w$j = w0 ^ (w1 >> $n);",
                                         "w$j = AS(V, w0 < w1);",
                                         "w$j = AS(V, AS(U, w0) * AS(U, w1) + AS(U, w$j));",
                                         "w$j = $c ? w0 : w1;",
                                         "w$j = EACH2(add_sat, w0, w1);",
                                         "w$j = EACH2(rotate, w0, w1);",
                                         "w$j = EACH2(mul_hi, w1, w0);",
                                         "w$j = EACH2(max, w0, w1);",
                                         "w$j = CHOICE(w0, w1, w$j);"};
    static const char *const nested[] = {
        "if ($c) {$s$s}",
        "if ($c) {$s} else {$s}",
        "for (int i = 0, end = $a & 7; i < end; i++) {$s if ($c) continue; $v ^= i; $s}",
        "for (int i = 0; i < 4; i++) {$s if ($c) break;}",
        "switch ($a & 7) {case 0: $s case 1: $s break; case 5: $v = 3; break; default: $s}",
        "switch ((long)$a) {case -1: $s break; case 0x100000000: case 1: $s}"};
    if (depth > 0 && below(20) == 0) { /* the block that dominates comes second */
        unsigned label = labels++;
        printf("{ulong kept; goto later%u; earlier%u: v0 ^= kept; goto end%u; later%u:", label,
               label, label, label);
        put("kept = $a;", NULL, 2);
        printf("goto earlier%u; end%u:;}", label, label);
    } else {
        put(depth > 0 && below(3) == 0 ? ANY(nested) : ANY(simple), vector_type, depth - 1);
    }
    fputc('\n', stdout);
}

/* After a $: e, w, a, f and c are expressions: of this type, of it made wide, of any integer type,
 * of a float type, and a condition. s is a statement. The others are names and numbers. */
static void put_part(char letter, const type *of, int depth)
{
    static const char *const roundings[] = {"rte", "rtz", "rtp", "rtn"};
    bool is_float = of == &floats[0] || of == &floats[1];
    switch (letter) {
    case 'w':
        printf("(%s)(%s)", of->wide, of->bits);
        put_integer(of, depth);
        break;
    case 'e':
        (is_float ? put_float : put_integer)(of, depth);
        break;
    case 'a':
        put_integer(&ANY(integers), depth);
        break;
    case 'f':
        put_float(&ANY(floats), depth);
        break;
    case 'c':
        put_condition(depth);
        break;
    case 's':
        put_statement(depth);
        break;
    case 'K':
    case 'k':
        printf("(%s)%#llxul", letter == 'K' ? of->name : "ulong", (unsigned long long)edge_value());
        break;
    case 'T':
    case 'U':
    case 'r':
        fputs(letter == 'T' ? of->name : letter == 'U' ? of->bits : ANY(roundings), stdout);
        break;
    case 'v':
        printf("v%u", below(VARIABLES));
        break;
    case 'm':
        printf("%u", of->width - 1);
        break;
    default:
        printf("%u", below(letter == 'j' ? VECTORS : letter == 'l' ? lanes : of->width));
    }
}

static void put(const char *pattern, const type *of, int depth)
{
    for (; *pattern; pattern++) {
        if (*pattern == '$')
            put_part(*++pattern, of, depth);
        else
            fputc(*pattern, stdout);
    }
}

static void put_program(unsigned kernel, unsigned number)
{
    vector_type = &ANY(integers);
    lanes = 2u << below(4);
    printf("static void program%u_%u(global const ulong *in, global ulong *out)\n{\n", kernel,
           number);
    printf("typedef VECTOR(%s, %u) V; typedef VECTOR(%s, %u) U; enum { LANES = %u };\n",
           vector_type->name, lanes, vector_type->bits, lanes, lanes);
    for (unsigned i = 0; i < VARIABLES; i++) {
        variables[i] = &ANY(integers);
        printf("%s v%u = in[%u];\n", variables[i]->name, i, below(INPUTS));
    }
    puts("START");
    for (unsigned left = 4 + below(6); left > 0; left--)
        put_statement(2 + (int)below(2));
    puts("FINISH\n}");
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    unsigned first = (unsigned)strtoul(argv[1], NULL, 10),
             count = (unsigned)strtoul(argv[2], NULL, 10);
    puts("#include \"language.h\"");
    for (unsigned kernel = first; kernel < first + count; kernel++) {
        state = kernel;
        for (unsigned i = 0; i < PROGRAMS_IN_KERNEL; i++)
            put_program(kernel, i);
        printf("KERNEL(k%u)\n{\n", kernel);
        for (unsigned i = 0; i < PROGRAMS_IN_KERNEL; i++)
            printf("RUN(program%u_%u, %u);\n", kernel, i, i);
        puts("}");
    }
    puts("#ifndef __OPENCL_VERSION__\nconst ulong inputs[] = {");
    for (unsigned i = 0; i < ITEMS * INPUTS; i++)
        printf("%#llxul,\n", (unsigned long long)edge_value());
    puts("};\nhost_kernel *const kernels[] = {");
    for (unsigned kernel = first; kernel < first + count; kernel++)
        printf("k%u,\n", kernel);
    puts("0};\n#endif");
    return 0;
}
