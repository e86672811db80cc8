/* Keeping a program's tables while it is built anew for another specialization constant. Every
 * function here needs the program's lock, or its only user. */
#ifndef OFZ_RUNTIME_PROGRAM_TABLE_H
#define OFZ_RUNTIME_PROGRAM_TABLE_H

#include "runtime/program/parts.h"

/* Once the program's work is done, and before its modules go. A failure loses nothing. */
offze_status ofz_tables_save(offze_program *program);

/* For a module that has just been built. */
offze_status ofz_tables_restore(offze_program *program, const ofz_module *module);

void ofz_tables_free(offze_program *program);

#endif
