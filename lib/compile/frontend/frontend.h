/* From the files that the user gave to a valid SPIR-V module. */
#ifndef OFZ_COMPILE_FRONTEND_FRONTEND_H
#define OFZ_COMPILE_FRONTEND_FRONTEND_H

#include "compile/frontend/source.h"
#include "spirv/spirv.h"

typedef struct ofz_unit {
    ofz_spirv module;
    OFZ_VECTOR(char *) rules; /* for OpenCL C, rules of Make by which "-" needs the files it read */
} ofz_unit;

/* Prints the compiler's errors and warnings. Free the unit whether or not this succeeds. */
offze_status ofz_frontend_run(const ofz_source *source, const ofz_scratch *scratch, ofz_unit *unit);
void ofz_unit_free(ofz_unit *unit);

#endif
