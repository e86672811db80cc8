/* Level Zero launches only whole groups, and no good group divides a prime extent. The library cuts
 * such a range in two, but a kernel that reads its global size or offset would see the cut. So it
 * gets a twin, which takes the global size as a last parameter, and leaves out the work-items that
 * lie beyond it. */
#ifndef OFZ_COMPILE_FRONTEND_TWINS_H
#define OFZ_COMPILE_FRONTEND_TWINS_H

#include "spirv/definition.h"
#include "spirv/writer.h"

/* Copies the module, with a twin for each kernel that needs one and can have one. */
offze_status ofz_add_twins(const ofz_spirv_index *index, ofz_spirv_writer *out);

#endif
