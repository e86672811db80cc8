#ifndef OFZ_COMPILE_PASSES_PASSES_H
#define OFZ_COMPILE_PASSES_PASSES_H

#include "compile/passes/program.h"

/* Runs them all, which leaves one valid module. A message of a refusal starts with the file. */
void ofz_run_passes(ofz_program *program);

#endif
