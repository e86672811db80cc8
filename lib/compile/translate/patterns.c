/* The patterns that translator.h describes. */
#include "compile/translate/translator.h"

static void put_number(ofz_translator *self, const ofz_definition *value, uint32_t lane)
{
    fputs(ofz_is_half(self, ofz_type(self, value)) ? "from_half(" : "(", self->out);
    ofz_put_lane(self, value, lane);
    fputc(')', self->out);
}

static void put_numbers(ofz_translator *self, const ofz_definition *value)
{
    const ofz_definition *type = ofz_type(self, value);
    if (!ofz_is_half(self, type) || ofz_lanes(type) == 1) {
        put_number(self, value, OFZ_ALL_LANES);
        return;
    }
    fprintf(self->out, "((f32x%u)", ofz_lanes(type));
    for (uint32_t lane = 0; lane < ofz_lanes(type); lane++) {
        fputc(lane ? ',' : '(', self->out);
        put_number(self, value, lane);
    }
    fputs("))", self->out);
}

static void put_cast_lane(ofz_translator *self, const ofz_definition *value, char kind, size_t bits)
{
    uint32_t lanes = ofz_lanes(ofz_type(self, value));
    if (self->lane == OFZ_ALL_LANES && lanes > 1)
        fprintf(self->out, "AS(%c%zux%u, ", kind, bits, lanes);
    else
        fprintf(self->out, "((%c%zu)", kind, bits);
    ofz_put_lane(self, value, self->lane);
    fputc(')', self->out);
}

static void put_about_type(ofz_translator *self, char letter, const ofz_definition *type)
{
    const ofz_definition *component = ofz_component(self, type);
    if (letter == 'S')
        fputs(ofz_space(self, type), self->out);
    else if (letter == 'N')
        fprintf(self->out, "%zu", 8 * component->size);
    else if (letter == 'I' || letter == 'U')
        fprintf(self->out, self->lane == OFZ_ALL_LANES ? "%c%zux%u" : "%c%zu",
                letter == 'I' ? 's' : 'u', 8 * component->size, ofz_lanes(type));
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
        put_numbers(self, value);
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
        if (*at != '$' || *++at == '$') {
            fputc(*at, self->out);
        } else if (*at == 'L') {
            fprintf(self->out, "%u", self->lane);
        } else {
            const char *letter = *at == 'r' || (*at >= '0' && *at <= '9') ? "" : at++;
            put_about(self, *letter,
                      *at == 'r' ? ofz_result(self) : ofz_operand(self, (uint32_t)(*at - '0')));
        }
    }
}

void ofz_put_lanes(ofz_translator *self, const char *pattern)
{
    const ofz_definition *type = ofz_type(self, ofz_result(self));
    bool is_bits = *pattern == '=';
    for (self->lane = 0; self->lane < ofz_lanes(type); self->lane++) {
        ofz_put(self, ofz_is_half(self, type) && !is_bits ? "$br = f16_rte((" : "$br = ($Er)((");
        ofz_put(self, pattern + is_bits);
        fputs(")); ", self->out);
    }
    self->lane = 0;
}

void ofz_put_whole(ofz_translator *self, const char *pattern)
{
    const ofz_definition *type = ofz_type(self, ofz_result(self));
    if (ofz_lanes(type) == 1 || ofz_is_half(self, type)) {
        ofz_put_lanes(self, pattern);
        return;
    }
    self->lane = OFZ_ALL_LANES;
    ofz_put(self, "$vr = ");
    ofz_put(self, pattern);
    fputs("; ", self->out);
    self->lane = 0;
}

void ofz_put_either(ofz_translator *self, const char *whole, const char *lanes)
{
    const ofz_definition *type = ofz_type(self, ofz_result(self));
    if (!whole || !self->target->keeps_vectors_whole || ofz_lanes(type) == 1 ||
        ofz_is_half(self, type) || ofz_is_half(self, ofz_type(self, ofz_operand(self, 0)))) {
        ofz_put_lanes(self, lanes);
        return;
    }
    self->lane = OFZ_ALL_LANES;
    ofz_put(self, "$vr = CONVERT($Tr, ");
    ofz_put(self, whole);
    /* A comparison of vectors gives -1 for true. */
    fputs(ofz_spirv_is(ofz_component(self, type), SpvOpTypeBool) ? ") & (u8)1; " : "); ",
          self->out);
    self->lane = 0;
}
