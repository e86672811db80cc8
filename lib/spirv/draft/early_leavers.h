#ifndef OFZ_SPIRV_DRAFT_EARLY_LEAVERS_H
#define OFZ_SPIRV_DRAFT_EARLY_LEAVERS_H

#include "spirv/draft/draft.h"

/* For the kernels that an OFZ_EARLY_LEAVER_STRING names. Only Intel's GPUs need it, or can run it.
 */
void ofz_keep_early_leavers(ofz_draft *draft);

#endif
