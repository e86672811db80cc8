/* Cutting a module down to one kernel, so that a device's compiler spends no time on the rest. */
#ifndef OFZ_SPIRV_DRAFT_ISOLATE_H
#define OFZ_SPIRV_DRAFT_ISOLATE_H

#include "spirv/draft/draft.h"

/* Keeps the entry point of this name, offze's own, and the functions that those call. */
void ofz_isolate_kernel(ofz_draft *draft, const char *name);

#endif
