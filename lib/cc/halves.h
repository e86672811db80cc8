/* Compiling CUDA. The device's half of a file becomes a bundle, as with `offze compile`. clang then
 * compiles the host's half, and puts the bundle into the object with the calls that tell
 * offze::cuda of it. offze/cuda/detail/binary.h has the forms that this takes. */
#ifndef OFZ_CC_HALVES_H
#define OFZ_CC_HALVES_H

#include "cc/job.h"

void ofz_cc_compile_cuda(const ofz_cc_job *job, const char *path, const char *output);

/* Makes one bundle of the parts in the objects and archives that a linker's words name, and writes
 * its object. False if there are no parts, or if such an object is among those already. */
bool ofz_cc_link_parts(const ofz_cc_job *job, const ofz_strings *words, const char *output);

#endif
