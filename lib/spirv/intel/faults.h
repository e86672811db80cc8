/* For each fault, whether an instruction could meet it, and what to write in its place. */
#ifndef OFZ_SPIRV_INTEL_FAULTS_H
#define OFZ_SPIRV_INTEL_FAULTS_H

#include "spirv/intel/rewrite.h"

typedef struct ofz_intel_fault {
    bool (*is_risked)(const ofz_spirv_index *index, const uint32_t *code);
    void (*avoid)(ofz_rewrite *self, const uint32_t *code);
} ofz_intel_fault;

extern const ofz_intel_fault ofz_intel_float_saturation, ofz_intel_double_rint,
    ofz_intel_double_conversion, ofz_intel_signed_zero, ofz_intel_long_mad_sat,
    ofz_intel_short_mul_hi, ofz_intel_overflow_check, ofz_intel_long_switch,
    ofz_intel_private_struct, ofz_intel_offset_comparison;

/* This one depends on the rest of the module. The first function says, by place in the index, which
 * variables and other origins of pointers are at risk. The array is the caller's to free(). */
offze_status ofz_intel_find_cut_origins(const ofz_spirv_index *index, bool **origins);
bool ofz_intel_is_cut_store(const ofz_spirv_index *index, const bool *origins,
                            const uint32_t *code);
void ofz_intel_store_whole(ofz_rewrite *self, const uint32_t *code);

#endif
