/* Values as expressions: results, constants and addresses. */
#include "compile/translate/translator.h"

static void put_scalar(ofz_translator *self, const ofz_definition *constant)
{
    const ofz_definition *type = ofz_type(self, constant);
    const bool is_true =
        ofz_spirv_is(constant, SpvOpConstantTrue) || ofz_spirv_is(constant, SpvOpSpecConstantTrue);
    const bool is_float = ofz_spirv_is(type, SpvOpTypeFloat);
    const unsigned long long bits = ofz_spirv_integer(constant) | is_true;
    fputs(is_float ? "AS(" : "((", self->out);
    ofz_put_type(self, type);
    if (is_float)
        fprintf(self->out, ", (u%zu)", 8 * type->size);
    else
        fputs(ofz_spirv_is(type, SpvOpTypeBool) ? ")!!" : ")", self->out);
    if (constant->detail && self->target->keeps_constants_open)
        fprintf(self->out, "SPECIALIZED(%u, %#llx))", ofz_spirv_word(constant->detail, 3), bits);
    else
        fprintf(self->out, "%#llx)", bits);
}

static void put_zero(ofz_translator *self, const ofz_definition *type)
{
    fputs("ZERO(", self->out);
    ofz_put_type(self, type);
    fputc(')', self->out);
}

static void put_computed(ofz_translator *self, const ofz_definition *constant)
{
    if (constant == self->computed) {
        fputs("result", self->out);
        return;
    }
    if (self->computed && constant > self->computed)
        ofz_refuse(self, "constant %u is used before it is defined", ofz_id(constant));
    ofz_want(self, constant);
    ofz_put_function_name(self, constant);
    fputs("(ctx)", self->out);
}

void ofz_put_value(ofz_translator *self, const ofz_definition *value)
{
    if (self->values && value->owner != value && !ofz_spirv_is(value, SpvOpUndef)) {
        self->values->put(self->values, value, OFZ_ALL_LANES);
        return;
    }
    switch (ofz_spirv_op(value->code)) {
    case SpvOpConstant:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        put_scalar(self, value);
        break;
    case SpvOpConstantNull:
    case SpvOpUndef:
        put_zero(self, ofz_type(self, value));
        break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpSpecConstantOp:
        put_computed(self, value);
        break;
    case SpvOpVariable:
        if (value->owner == value)
            ofz_put_variable(self, value);
        else
            fprintf(self->out, "v%u", ofz_id(value));
        break;
    default:
        if (ofz_spirv_is(value, SpvOpFunction))
            ofz_refuse(self, "it uses a pointer to a function");
        else if (value->owner == value)
            ofz_refuse(self, "it uses a sampler or another unknown constant");
        fprintf(self->out, "v%u", ofz_id(value));
    }
}

/* Without vectors in its C, a device has structs. A call of their operator [] would keep one in
 * memory until late in the compilation, and so hide what is known of its lanes, such as that a
 * local id fits an int. */
void ofz_put_subscript(ofz_translator *self, uint32_t lane)
{
    fprintf(self->out, self->target->has_vector_operators ? "[%u]" : ".components[%u]", lane);
}

void ofz_put_lane(ofz_translator *self, const ofz_definition *value, uint32_t lane)
{
    bool is_part = lane < OFZ_ALL_LANES && ofz_lanes(ofz_type(self, value)) > 1;
    if (is_part && ofz_spirv_is(value, SpvOpConstantComposite) && value != self->computed) {
        ofz_put_value(self, ofz_part(self, value, 3 + lane));
        return;
    }
    if (is_part && self->values && value->owner != value && !ofz_spirv_is(value, SpvOpUndef)) {
        self->values->put(self->values, value, lane);
        return;
    }
    ofz_put_value(self, value);
    if (is_part)
        ofz_put_subscript(self, lane);
    else if (lane == OFZ_LANE_OF_LOOP && ofz_lanes(ofz_type(self, value)) > 1)
        fputs("[part]", self->out);
}
