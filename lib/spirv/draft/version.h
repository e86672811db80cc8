#ifndef OFZ_SPIRV_DRAFT_VERSION_H
#define OFZ_SPIRV_DRAFT_VERSION_H

#include "spirv/draft/draft.h"

/* Makes the draft one of the oldest version of SPIR-V, from 1.2 on, that can say what it says. An
 * unroll count needs 1.4. If that is above `newest_minor`, the count becomes a plain hint. The
 * draft may still be newer than `newest_minor` afterwards. */
void ofz_use_oldest_version(ofz_draft *draft, unsigned newest_minor);

/* Has each entry point list the variables that the draft's version asks for. */
void ofz_list_interfaces(ofz_draft *draft);

#endif
