/* The patterns that translator.h describes. */
#include <string.h>

#include "compile/translate/translator.h"

static void put_number(ofz_translator *self, const ofz_definition *value, uint32_t lane)
{
    fputs(ofz_is_half(self, ofz_type(self, value)) ? "from_half(" : "(", self->out);
    ofz_put_lane(self, value, lane);
    fputc(')', self->out);
}

static void put_four_numbers(ofz_translator *self, const ofz_definition *value)
{
    const uint32_t lanes = ofz_lanes(ofz_type(self, value));
    if (lanes > 4)
        ofz_refuse(self, "it has a geometric function of %u components", lanes);
    for (uint32_t lane = 0; lane < 4; lane++) {
        fputs(lane ? ", " : "", self->out);
        if (lane < lanes)
            put_number(self, value, lane);
        else
            fputc('0', self->out);
    }
}

static void put_cast_lane(ofz_translator *self, const ofz_definition *value, char kind, size_t bits)
{
    fprintf(self->out, "((%c%zu)", kind, bits);
    ofz_put_lane(self, value, self->lane);
    fputc(')', self->out);
}

static void put_about_type(ofz_translator *self, char letter, const ofz_definition *type)
{
    const ofz_definition *component = ofz_component(self, type);
    const size_t bits = 8 * component->size;
    if (letter == 'S')
        fputs(ofz_space(self, type), self->out);
    else if (letter == 'N' || letter == 'C')
        fprintf(self->out, "%zu", letter == 'N' ? bits : ofz_lanes(type));
    else if (letter == 'I' || letter == 'U' || letter == 'W')
        fprintf(self->out, "%c%zu", letter == 'I' ? 's' : 'u',
                letter == 'W' ? OFZ_MAX(bits, 32) : bits);
    else if (letter == 'F' && ofz_is_half(self, type))
        fputs("f32", self->out);
    else
        ofz_put_type(self, letter == 'T' ? type : component);
}

static void put_about(ofz_translator *self, char letter, const ofz_definition *value)
{
    const ofz_definition *type = ofz_type(self, value);
    size_t bits = 8 * ofz_component(self, type)->size;
    switch (letter) {
    case '\0':
        put_number(self, value, self->lane);
        break;
    case 's':
        put_cast_lane(self, value, 's', bits);
        break;
    case 'w':
        if (self->lane == OFZ_ALL_LANES)
            ofz_put_value(self, value);
        else
            put_cast_lane(self, value, 'u', OFZ_MAX(bits, 32));
        break;
    case 'b':
        ofz_put_lane(self, value, self->lane);
        break;
    case 'v':
        ofz_put_value(self, value);
        break;
    case 'f':
        put_four_numbers(self, value);
        break;
    case 'p':
        fputs(ofz_spirv_word(type->code, 2) == SpvStorageClassGeneric ? "PLAIN(" : "(", self->out);
        ofz_put_value(self, value);
        fputc(')', self->out);
        break;
    default:
        put_about_type(self, letter, type);
    }
}

void ofz_put(ofz_translator *self, const char *pattern)
{
    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            fputc(*at, self->out);
        } else if (*++at == 'L') {
            fprintf(self->out, "%u", self->lane);
        } else {
            const char *letter = *at == 'r' || (*at >= '0' && *at <= '9') ? "" : at++;
            put_about(self, *letter,
                      *at == 'r' ? ofz_result(self) : ofz_operand(self, (uint32_t)(*at - '0')));
        }
    }
}

static void put_assignment(ofz_translator *self, const char *pattern)
{
    const bool is_bits = *pattern == '=';
    const bool rounds = ofz_is_half(self, ofz_type(self, ofz_result(self))) && !is_bits;
    ofz_put(self, rounds ? "$br = half_rte((" : "$br = ($Er)((");
    ofz_put(self, pattern + is_bits);
    fputs(")); ", self->out);
}

void ofz_put_lanes(ofz_translator *self, const char *pattern)
{
    enum { WIDE = 8 };
    const uint32_t lanes = ofz_lanes(ofz_type(self, ofz_result(self)));
    /* gcc vectorizes a loop over a wide vector, but not a statement for each of its lanes. */
    if (lanes >= WIDE && self->target->has_vector_operators && !self->values &&
        !strstr(pattern, "$L")) {
        self->lane = OFZ_LANE_OF_LOOP;
        fprintf(self->out, "EACH_PART(%u) ", lanes);
        put_assignment(self, pattern);
    } else {
        for (self->lane = 0; self->lane < lanes; self->lane++)
            put_assignment(self, pattern);
    }
    self->lane = 0;
}

void ofz_put_whole(ofz_translator *self, const char *pattern)
{
    const ofz_definition *type = ofz_type(self, ofz_result(self));
    /* Where values are elsewhere, the compiler vectorizes across work-items instead. */
    if (ofz_lanes(type) == 1 || ofz_is_half(self, type) || !self->target->has_vector_operators ||
        self->values) {
        ofz_put_lanes(self, pattern);
        return;
    }
    self->lane = OFZ_ALL_LANES;
    ofz_put(self, "$vr = ");
    ofz_put(self, pattern);
    fputs("; ", self->out);
    self->lane = 0;
}
