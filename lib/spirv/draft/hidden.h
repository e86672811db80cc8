#ifndef OFZ_SPIRV_DRAFT_HIDDEN_H
#define OFZ_SPIRV_DRAFT_HIDDEN_H

#include "spirv/definition.h"
#include "spirv/draft/draft.h"

/* Gives kernels the hidden parameters of spirv/module.h, unless that would take their arguments
 * over `most_bytes`. The draft holds just the module of `index`. */
void ofz_add_hidden_parameters(ofz_draft *draft, const ofz_spirv_index *index, size_t most_bytes);

#endif
