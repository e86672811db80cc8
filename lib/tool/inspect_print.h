#ifndef OFZ_TOOL_INSPECT_PRINT_H
#define OFZ_TOOL_INSPECT_PRINT_H

#include "image/bundle.h"
#include "spirv/hints.h"
#include "tool/inspect_resources.h"

/* All that `offze inspect` shows, gathered first so that a failure prints no half of it. */
typedef struct ofz_inspection {
    const char *path;
    void *bytes;
    size_t size;
    ofz_bundle bundle;
    OFZ_VECTOR(char *) display_names; /* one for each kernel */
    ofz_memory_hints hints;
    ofz_kernel_usages usages; /* in the order of the images */
} ofz_inspection;

void ofz_inspection_print_text(const ofz_inspection *file);
void ofz_inspection_print_json(const ofz_inspection *file);

#endif
