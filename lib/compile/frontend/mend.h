/* Putting right what the translator from LLVM IR leaves invalid or vague. */
#ifndef OFZ_COMPILE_FRONTEND_MEND_H
#define OFZ_COMPILE_FRONTEND_MEND_H

#include "compile/frontend/edit.h"
#include "compile/frontend/syntax.h"

offze_status ofz_mend(ofz_words *module, const ofz_syntax *syntax);

#endif
