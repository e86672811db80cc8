/* Making the table of a module's definitions. */
#ifndef OFZ_SPIRV_INDEX_H
#define OFZ_SPIRV_INDEX_H

#include "spirv/definition.h"

/* Checks and indexes the module's words. The index must be freed even after a failure. */
offze_status ofz_spirv_index_build(const ofz_spirv *module, ofz_spirv_index *index);
void ofz_spirv_index_free(ofz_spirv_index *index);

#endif
