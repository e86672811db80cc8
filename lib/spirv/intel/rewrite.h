/* What the files of this folder share, to replace one instruction with several. */
#ifndef OFZ_SPIRV_INTEL_REWRITE_H
#define OFZ_SPIRV_INTEL_REWRITE_H

#include "spirv/definition.h"
#include "spirv/writer.h"

/* Where an instruction that has a result keeps what. */
enum { OFZ_RESULT_TYPE = 1, OFZ_RESULT, OFZ_FIRST_OPERAND };
enum { OFZ_LIBRARY = OFZ_FIRST_OPERAND, OFZ_LIBRARY_FUNCTION, OFZ_FIRST_LIBRARY_ARGUMENT };

/* The size of the scalars of a scalar's or a vector's type. */
size_t ofz_scalar_size(const ofz_spirv_index *index, const ofz_definition *type);

/* Whether it calls this function of OpenCL's library, for scalars of this size. */
bool ofz_calls_with_size(const ofz_spirv_index *index, const uint32_t *code, uint32_t function,
                         size_t size);

/* An old variable's id, which is to be a cast of a new variable. */
typedef struct ofz_alias {
    uint32_t type, id, variable;
} ofz_alias;

typedef struct ofz_rewrite {
    const ofz_spirv_index *index;
    ofz_spirv_writer out;
    OFZ_VECTOR(ofz_alias) aliases; /* they wait for the end of a function's variables */
} ofz_rewrite;

/* These give an id. A constant has the same bits in each of its scalars. */
uint32_t ofz_rewrite_constant(ofz_rewrite *self, const ofz_definition *type, uint64_t bits);
uint32_t ofz_rewrite_again(ofz_rewrite *self, const uint32_t *code);
uint32_t ofz_rewrite_condition_type(ofz_rewrite *self, const ofz_definition *compared);
uint32_t ofz_rewrite_value(ofz_rewrite *self, SpvOp op, uint32_t type, const uint32_t *operands,
                           size_t count);

#define OFZ_REWRITE_VALUE(self, op, type, ...)                                                     \
    ofz_rewrite_value(self, op, type, (const uint32_t[]){__VA_ARGS__},                             \
                      OFZ_COUNT(((const uint32_t[]){__VA_ARGS__})))

/* Ends a replacement: the instruction's own result becomes one of two values. */
void ofz_rewrite_choose(ofz_rewrite *self, const uint32_t *code, uint32_t condition, uint32_t then,
                        uint32_t otherwise);

#endif
