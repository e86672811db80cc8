#ifndef OFZ_COMPILE_PTX_ENTRY_H
#define OFZ_COMPILE_PTX_ENTRY_H

#include "compile/translate/translator.h"

/* Writes the CUDA kernel that fills in the context and calls the module's own function. */
void ofz_define_ptx_entry(ofz_translator *self, const ofz_entry *entry);

#endif
