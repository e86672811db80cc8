/* Putting right what the translator from LLVM IR leaves invalid or vague. */
#ifndef OFZ_TOOL_MEND_H
#define OFZ_TOOL_MEND_H

#include "tool/edit.h"
#include "tool/syntax.h"

offze_status ofz_mend(ofz_words *module, const ofz_syntax *syntax);

#endif
