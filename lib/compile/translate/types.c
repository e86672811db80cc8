/* SPIR-V's types, under the names of kernels/built_ins/types.h. */
#include <stdarg.h>

#include "compile/translate/translator.h"

void ofz_refuse(ofz_translator *self, const char *format, ...)
{
    char reason[OFZ_MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (self->status == OFFZE_OK)
        self->status = ofz_fail(OFFZE_ERROR_UNSUPPORTED, "%s", reason);
}

const ofz_definition *ofz_component(const ofz_translator *self, const ofz_definition *type)
{
    return ofz_spirv_is(type, SpvOpTypeVector) ? ofz_part(self, type, 2) : type;
}

uint32_t ofz_lanes(const ofz_definition *type)
{
    uint32_t count = ofz_spirv_is(type, SpvOpTypeVector) ? ofz_spirv_word(type->code, 3) : 1;
    return OFZ_MIN(count, OFZ_ALL_LANES);
}

bool ofz_is_half(const ofz_translator *self, const ofz_definition *type)
{
    const ofz_definition *component = ofz_component(self, type);
    return ofz_spirv_is(component, SpvOpTypeFloat) && component->size == 2;
}

bool ofz_is_aggregate(const ofz_definition *type)
{
    return ofz_spirv_is(type, SpvOpTypeStruct) || ofz_spirv_is(type, SpvOpTypeArray);
}

const ofz_definition *ofz_member(ofz_translator *self, const ofz_definition *type, uint64_t index,
                                 uint64_t *offset)
{
    if (ofz_spirv_is(type, SpvOpTypeArray) || ofz_spirv_is(type, SpvOpTypeVector)) {
        *offset += index * ofz_part(self, type, 2)->size;
        return ofz_part(self, type, 2);
    }
    if (!ofz_spirv_is(type, SpvOpTypeStruct) || index >= ofz_spirv_length(type->code) - 2) {
        ofz_refuse(self, "it uses a member that type %u lacks", ofz_id(type));
        return self->index.definitions;
    }
    for (size_t end = 0, i = 0;; i++) {
        const ofz_definition *member = ofz_part(self, type, (uint32_t)i + 2);
        size_t start = ofz_spirv_place_member(type, member, end);
        if (i == index) {
            *offset += start;
            return member;
        }
        end = start + member->size;
    }
}

const char *ofz_space(ofz_translator *self, const ofz_definition *pointer_type)
{
    uint32_t storage = ofz_spirv_word(pointer_type->code, 2);
    switch (storage) {
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassDeviceOnlyINTEL:
    case SpvStorageClassHostOnlyINTEL:
        return "GLOBAL";
    case SpvStorageClassWorkgroup:
        return "LOCAL";
    case SpvStorageClassUniformConstant:
        return "CONSTANT";
    case SpvStorageClassGeneric:
        return "GENERIC";
    case SpvStorageClassFunction:
    case SpvStorageClassInput:
        return "PRIVATE";
    default:
        ofz_refuse(self, "it uses SPIR-V's storage class %u", storage);
        return "";
    }
}

static void put_number_type(ofz_translator *self, const ofz_definition *type)
{
    const ofz_definition *component = ofz_component(self, type);
    bool is_bool = ofz_spirv_is(component, SpvOpTypeBool);
    bool is_float = ofz_spirv_is(component, SpvOpTypeFloat);
    uint32_t bits = is_bool ? 32 : ofz_spirv_word(component->code, 2), lanes = ofz_lanes(type);
    if (!is_bool && !is_float && !ofz_spirv_is(component, SpvOpTypeInt))
        ofz_refuse(self, "it uses a vector of pointers");
    if (bits != 16 && bits != 32 && bits != 64 && (bits != 8 || is_float))
        ofz_refuse(self, "it uses numbers of %u bits", bits);
    if (lanes > 4 && lanes != 8 && ofz_spirv_word(type->code, 3) != 16)
        ofz_refuse(self, "it uses a vector of %u components", ofz_spirv_word(type->code, 3));
    fprintf(self->out, "%c%u", is_float ? 'f' : 'u', bits);
    if (lanes > 1)
        fprintf(self->out, "x%u", lanes);
}

void ofz_put_type(ofz_translator *self, const ofz_definition *type)
{
    switch (ofz_spirv_op(type->code)) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector:
        put_number_type(self, type);
        break;
    case SpvOpTypeVoid:
        fputs("void", self->out);
        break;
    case SpvOpTypeEvent: /* a copy has ended when its call returns */
        fputs("u8", self->out);
        break;
    case SpvOpTypePointer:
        ofz_space(self, type);
        fputs("pointer", self->out);
        break;
    case SpvOpTypeStruct:
    case SpvOpTypeArray:
        fprintf(self->out, "t%u", ofz_id(type));
        break;
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
        ofz_refuse(self, "it uses an image or a sampler");
        break;
    default:
        ofz_refuse(self, "it uses a pipe, a device queue or another opaque type");
    }
}

void ofz_put_stored_type(ofz_translator *self, const ofz_definition *type)
{
    if (ofz_spirv_is(type, SpvOpTypeBool))
        fputs("u8", self->out);
    else if (ofz_spirv_is(ofz_component(self, type), SpvOpTypeBool))
        ofz_refuse(self, "it keeps a vector of bools in memory");
    else
        ofz_put_type(self, type);
}

void ofz_declare_aggregates(ofz_translator *self)
{
    for (size_t i = 1; i < self->index.definition_count; i++) {
        const ofz_definition *type = &self->index.definitions[i];
        if (ofz_is_aggregate(type))
            fprintf(self->out, "typedef BYTES(%zu, %u) t%u;\n", OFZ_MAX(type->size, 1),
                    OFZ_MAX(type->alignment, 1), ofz_id(type));
    }
}
