#include "ir/constant.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "machine/numbers.h"
#include "machine/operations.h"

/* A GPU has whatever its register held. Zero would more often be right by luck. */
static const word undefined = 0xa5a5a5a5a5a5a5a5;

operation *operation_of(token opcode)
{
    char name[32];
    snprintf(name, sizeof name, "%.*s", SPELLED(opcode));
    return find_operation(is(opcode, "trunc") ? "move" : name); /* not the intrinsic for reals */
}

operation *read_comparison(token opcode, cursor *at)
{
    for (;;) {
        char name[32];
        const token next = take(at);
        snprintf(name, sizeof name, "%.*s_%.*s", SPELLED(opcode), SPELLED(next));
        if (find_operation(name))
            return find_operation(name);
    }
}

/* A half is written as 0xH and its bits. A float is written as the double that equals it. */
static word real_of(token literal, int bits)
{
    if (starts_with(literal.start, "0xH"))
        return strtoull(literal.start + 3, NULL, 16);
    static locale_t plain; /* the program's own may have a decimal comma */
    if (!plain)
        plain = newlocale(LC_ALL_MASK, "C", NULL);
    const word wide = starts_with(literal.start, "0x")
                          ? strtoull(literal.start, NULL, 16)
                          : FROM_REAL(strtod_l(literal.start, NULL, plain), 64);
    if (bits == 32 && isnan(as_real(wide, 64))) /* a conversion could change its bits */
        return (wide >> 32 & sign_bit(32)) | (wide >> 29 & all_ones(31));
    return bits == 64 ? wide : FROM_REAL(as_real(wide, 64), bits);
}

static void read_string(token string, word *scalars)
{
    for (cursor at = string.start + 1; *at != '"'; at++) {
        if (*at == '\\' && *++at != '\\') {
            *scalars++ = strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
            at++;
        } else {
            *scalars++ = (unsigned char)*at;
        }
    }
}

static void read_members(module *module, cursor *at, const type *of, word *scalars)
{
    const bool is_packed = is(take(at), "<") && accept(at, "{");
    for (size_t i = 0; i < of->count; i++, accept(at, ","))
        read_constant(module, at, read_type(module, at), scalars + member_at(of, i).first_scalar);
    take(at);
    if (is_packed)
        expect(at, ">");
}

static word read_typed_scalar(module *module, cursor *at, int *bits)
{
    const type *of = read_type(module, at);
    if (of->kind >= VECTOR)
        stop_at(*at, "a constant expression of vectors is not supported");
    word value;
    read_constant(module, at, of, &value);
    *bits = of->bits;
    return value;
}

static word read_address(module *module, cursor *at)
{
    int bits;
    const type *target = read_type(module, at);
    word address = read_typed_scalar(module, at, &bits);
    for (bool is_first = true; accept(at, ","); is_first = false) {
        const word index = read_typed_scalar(module, at, &bits);
        const size_t position = (size_t)as_signed(index, bits);
        address += is_first ? position * target->size : member_at(target, position).offset;
        target = is_first ? target : member_at(target, position).type;
    }
    return address;
}

static word read_expression(module *module, cursor *at, token opcode, const type *of)
{
    operation *operation = is(opcode, "bitcast")            ? find_operation("move")
                           : is_one_of(opcode, "icmp fcmp") ? read_comparison(opcode, at)
                                                            : operation_of(opcode);
    while (!accept(at, "("))
        take(at);
    word result;
    if (is(opcode, "getelementptr")) {
        result = read_address(module, at);
    } else {
        word inputs[3] = {0};
        int bits[3], count = 0;
        do
            inputs[count] = read_typed_scalar(module, at, &bits[count]);
        while (++count < 3 && accept(at, ","));
        if (accept(at, "to"))
            read_type(module, at);
        operation(&result, (const word *[]){inputs, inputs + 1, inputs + 2, inputs}, 1, of->bits,
                  bits[0]);
    }
    expect(at, ")");
    return result;
}

static word read_scalar(module *module, cursor *at, const type *of)
{
    const token first = take(at);
    if (*first.start == '@') {
        const variable *named = meaning_of(&module->variables, bare(first));
        if (!named || !named->address)
            stop_at(first.start, "the address of a function or an import is not supported");
        return named->address;
    }
    if (is_one_of(first, "true false null"))
        return is(first, "true");
    if (strchr("-0123456789", *first.start))
        return of->kind == REAL ? real_of(first, of->bits) : strtoull(first.start, NULL, 10);
    if (!is_one_of(first, "getelementptr bitcast select icmp fcmp " CONVERSIONS " " BINARY_OPCODES))
        stop_at(first.start, "the constant is not supported");
    return read_expression(module, at, first, of);
}

void read_constant(module *module, cursor *at, const type *of, word *scalars)
{
    if (is_one_of(peek(*at), "zeroinitializer undef poison")) {
        const word each = is(take(at), "zeroinitializer") ? 0 : undefined;
        for (size_t i = 0; i < of->scalar_count; i++)
            scalars[i] = each & all_ones(scalar_at(of, i, NULL)->bits);
    } else if (of->kind < VECTOR) {
        *scalars = read_scalar(module, at, of) & all_ones(of->bits);
    } else if (accept(at, "c")) {
        read_string(take(at), scalars);
    } else if (is_one_of(peek(*at), "< [ {")) {
        read_members(module, at, of, scalars);
    } else {
        stop_at(*at, "the constant is not supported");
    }
}
