#ifndef OFZ_COMPILE_FRONTEND_BLOCKS_H
#define OFZ_COMPILE_FRONTEND_BLOCKS_H

#include "spirv/definition.h"

/* Gives a function's labels in an order that SPIR-V allows: each block after those that dominate
 * it. llvm-spirv keeps the order of the source, which a `goto`
 * can make another. `is_reached` goes by place in the index, and starts false for the function's
 * labels. */
offze_status ofz_order_blocks(const ofz_spirv_index *index, const ofz_definition *function,
                              bool *is_reached, ofz_definitions *labels);

/* The first instruction after a block. */
const uint32_t *ofz_end_of_block(const ofz_definition *label);

#endif
