#include "spirv/atomics.h"

#include "spirv/index.h"
#include "spirv/writer.h"

enum { TYPE = 1, RESULT, FUNCTION, POINTER, VALUE, CALL_LENGTH };

SpvOp ofz_spirv_float_atomic(const ofz_spirv_index *index, const uint32_t *code)
{
    static const char marker[] = "offze_detail_atomic_loop_";
    if (ofz_spirv_op(code) != SpvOpFunctionCall || ofz_spirv_length(code) != CALL_LENGTH)
        return SpvOpNop;
    /* In C++ the marker is also in the names of what the loop calls, which work on bits. */
    if (ofz_spirv_op(ofz_spirv_operand(index, code, TYPE)->code) != SpvOpTypeFloat)
        return SpvOpNop;
    const char *name = ofz_spirv_operand(index, code, FUNCTION)->name;
    const char *found = name ? strstr(name, marker) : NULL;
    if (!found)
        return SpvOpNop;
    found += strlen(marker);
    if (ofz_starts_with(found, "add"))
        return SpvOpAtomicFAddEXT;
    return ofz_starts_with(found, "min") ? SpvOpAtomicFMinEXT : SpvOpAtomicFMaxEXT;
}

/* The capability that a call's replacement needs, or 0 if the call stays. */
static SpvCapability capability_of(const ofz_spirv_index *index, const uint32_t *code,
                                   ofz_float_atomics available)
{
    SpvOp op = ofz_spirv_float_atomic(index, code);
    bool is_double = ofz_spirv_operand(index, code, TYPE)->size == sizeof(double);
    bool adds = op == SpvOpAtomicFAddEXT;
    uint32_t storage = ofz_spirv_word(ofz_spirv_type_of(index, code, POINTER)->code, 2);
    uint32_t needed = adds ? OFZ_ATOMIC_GLOBAL_ADD : OFZ_ATOMIC_GLOBAL_MIN_MAX;
    if (storage == SpvStorageClassWorkgroup)
        needed = adds ? OFZ_ATOMIC_LOCAL_ADD : OFZ_ATOMIC_LOCAL_MIN_MAX;
    if (op == SpvOpNop || !((is_double ? available.of_double : available.of_float) & needed))
        return 0;
    if (adds)
        return is_double ? SpvCapabilityAtomicFloat64AddEXT : SpvCapabilityAtomicFloat32AddEXT;
    return is_double ? SpvCapabilityAtomicFloat64MinMaxEXT : SpvCapabilityAtomicFloat32MinMaxEXT;
}

/* A module may declare a capability, an extension or a constant any number of times. */
static void replace(ofz_spirv_writer *out, const uint32_t *call, SpvOp op, SpvCapability capability,
                    uint32_t word_type)
{
    uint32_t scope = ofz_spirv_new_id(out), relaxed = ofz_spirv_new_id(out);
    OFZ_SPIRV_EMIT(out, SpvOpCapability, capability);
    ofz_spirv_emit(out, SpvOpExtension, NULL, 0);
    ofz_spirv_append_text(out, op == SpvOpAtomicFAddEXT ? "SPV_EXT_shader_atomic_float_add"
                                                        : "SPV_EXT_shader_atomic_float_min_max");
    OFZ_SPIRV_EMIT(out, SpvOpConstant, word_type, scope, SpvScopeDevice);
    OFZ_SPIRV_EMIT(out, SpvOpConstant, word_type, relaxed, SpvMemorySemanticsMaskNone);
    OFZ_SPIRV_EMIT(out, op, call[TYPE], call[RESULT], call[POINTER], scope, relaxed, call[VALUE]);
}

static offze_status rewrite(const ofz_spirv_index *index, ofz_float_atomics available, void **bytes,
                            size_t *size)
{
    ofz_spirv_writer out;
    uint32_t word_type = 0;
    ofz_spirv_writer_init(&out, index->module);
    OFZ_EACH_INSTRUCTION (code, index->module) {
        SpvCapability capability = capability_of(index, code, available);
        if (ofz_spirv_op(code) == SpvOpTypeInt && ofz_spirv_word(code, 2) == 32)
            word_type = code[1];
        if (capability && word_type)
            replace(&out, code, ofz_spirv_float_atomic(index, code), capability, word_type);
        else
            ofz_spirv_copy(&out, code);
    }
    return ofz_spirv_writer_finish(&out, bytes, size);
}

offze_status ofz_spirv_use_float_atomics(const ofz_spirv *module, ofz_float_atomics available,
                                         void **bytes, size_t *size)
{
    ofz_spirv_index index;
    bool changes = false;
    *bytes = NULL;
    offze_status status = ofz_spirv_index_build(module, &index);
    OFZ_EACH_INSTRUCTION (code, module) {
        if (status != OFFZE_OK || (changes = capability_of(&index, code, available) != 0))
            break;
    }
    if (changes)
        status = rewrite(&index, available, bytes, size);
    ofz_spirv_index_free(&index);
    return status;
}
