/* OpenCL's printf, as calls of C's. Each conversion of a vector becomes one for each lane. */
#include "compile/translate/translator.h"

enum { MAX_VALUES = 32 }; /* that CUDA prints in one call */

typedef struct value {
    const ofz_definition *source;
    uint32_t lane;
    const char *type, *cast; /* as it is passed, and as the conversion first reads it */
} value;

/* One call of PRINT. */
typedef struct piece {
    OFZ_VECTOR(char) format;
    value values[MAX_VALUES];
    size_t count;
} piece;

static void append(ofz_translator *self, piece *call, const char *text, size_t length)
{
    for (size_t i = 0; i < length && self->status == OFFZE_OK; i++)
        self->status = ofz_vector_push(&call->format, text[i]);
}

static void put_piece(ofz_translator *self, piece *call)
{
    if (call->format.count == 0)
        return;
    /* C gives a count where OpenCL gives 0. */
    ofz_put(self, "$vr |= PRINT(");
    ofz_put_string(self, call->format.items, call->format.count);
    for (const value *each = call->values; each < call->values + call->count; each++) {
        bool is_half = ofz_is_half(self, ofz_type(self, each->source));
        fprintf(self->out, ", (%s)%s(", each->type, is_half ? "from_half" : each->cast);
        ofz_put_lane(self, each->source, each->lane);
        fputc(')', self->out);
    }
    fputs(") >> 31; ", self->out);
    call->format.count = call->count = 0;
}

/* Every integer is passed as a long, after the cast that its length asks for. */
static value describe(char letter, const char *length, size_t length_size)
{
    static const char *const casts[][2] = {
        {"(u8)", "(s8)"}, {"(u16)", "(s16)"}, {"(u32)", "(s32)"}, {"(u64)", "(s64)"}};
    size_t width = 2;
    if (length_size > 0 && *length == 'l')
        width = 3;
    else if (length_size > 0 && length[1] != 'l')
        width = length_size == 1;
    if (strchr("diouxX", letter))
        return (value){.type = "s64", .cast = casts[width][letter == 'd' || letter == 'i']};
    if (letter == 's' || letter == 'p')
        return (value){.type = "const char *", .cast = "(u64)"};
    return (value){.type = letter == 'c' ? "s32" : "f64", .cast = ""};
}

/* `start` is at a %. Gives the end of the conversion, which takes operand `*next` unless it is %%.
 */
static const char *convert(ofz_translator *self, piece *call, const char *start, uint32_t *next)
{
    size_t flags_size = 1 + strspn(start + 1, "-+ #0123456789.");
    const char *length = start + flags_size;
    if (*length == 'v')
        length += 1 + strspn(length + 1, "0123456789");
    const char *letter = length + strspn(length, "hl");
    if (*letter == '%') {
        append(self, call, "%%", 2);
        return letter + 1;
    }
    if (!*letter || !strchr("diouxXfFeEgGaAcsp", *letter) || *next >= ofz_operand_count(self)) {
        ofz_refuse(self, "printf has no value, or no meaning, for %.*s", (int)(letter + 1 - start),
                   start);
        return "";
    }
    value each = describe(*letter, length, (size_t)(letter - length));
    each.source = ofz_operand(self, (*next)++);
    bool is_pointer = ofz_spirv_is(ofz_type(self, each.source), SpvOpTypePointer);
    if (ofz_is_aggregate(ofz_type(self, each.source)) || (is_pointer && !*each.cast))
        ofz_refuse(self, "printf's value does not suit %%%c", *letter);
    for (; each.lane < ofz_lanes(ofz_type(self, each.source)); each.lane++) {
        if (call->count == MAX_VALUES)
            put_piece(self, call);
        append(self, call, ",", each.lane > 0);
        append(self, call, start, flags_size);
        append(self, call, "ll", strchr("diouxX", *letter) ? 2 : 0);
        append(self, call, letter, 1);
        call->values[call->count++] = each;
    }
    return letter + 1;
}

void ofz_put_printf(ofz_translator *self)
{
    char *format = ofz_read_string(self, ofz_operand(self, 0));
    if (!format) {
        ofz_refuse(self, "the format of a printf is not a string literal");
        return;
    }
    piece call = {0};
    uint32_t next = 1;
    ofz_put(self, "$vr = 0; ");
    for (const char *at = format; *at;) {
        size_t plain = strcspn(at, "%");
        append(self, &call, at, plain);
        at = at[plain] ? convert(self, &call, at + plain, &next) : "";
    }
    put_piece(self, &call);
    ofz_vector_free(&call.format);
    free(format);
}
