/* The rules for the FPGA memory attributes of offze/kernel/memory.h. */
#ifndef OFZ_COMPILE_SOURCE_ATTRIBUTES_H
#define OFZ_COMPILE_SOURCE_ATTRIBUTES_H

#include <stdio.h>

#include "compile/source/syntax.h"
#include "spirv/code.h"

#define OFZ_FPGA_MEMORY_EXTENSION "SPV_INTEL_fpga_memory_attributes"

#define OFZ_REPORT_ATTRIBUTE(attribute, level, format, ...)                                        \
    fprintf(stderr, "%s:%u: " level ": OFFZE_%s " format "\n", (attribute)->place.file,            \
            (attribute)->place.line, (attribute)->name, __VA_ARGS__)

SpvDecoration ofz_attribute_decoration(const ofz_attribute *attribute);

static inline bool ofz_decoration_has_number(SpvDecoration decoration)
{
    return decoration == SpvDecorationNumbanksINTEL || decoration == SpvDecorationBankwidthINTEL;
}

/* Prints each error and warning with its file and line. Fails with BUILD. */
offze_status ofz_attributes_check(const ofz_syntax *syntax);

#endif
