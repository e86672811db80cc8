/* One run of offze-cc, and what its steps share. */
#ifndef OFZ_CC_JOB_H
#define OFZ_CC_JOB_H

#include "cc/options.h"

typedef struct ofz_cc_job {
    ofz_arena *arena;
    ofz_cc_options options;
    ofz_scratch scratch;
} ofz_cc_job;

void ofz_cc_add_all(const ofz_cc_job *job, ofz_strings *command, const ofz_strings *words);

#define OFZ_CC_ADD(job, command, ...)                                                              \
    ofz_cc_add_all(job, command,                                                                   \
                   &(ofz_strings){(const char *[]){__VA_ARGS__},                                   \
                                  .count = OFZ_COUNT(((const char *[]){__VA_ARGS__}))})

const char *ofz_cc_scratch_file(const ofz_cc_job *job, const char *name);

/* Runs a command, and prints what that does. */
void ofz_cc_run(const ofz_cc_job *job, ofz_strings *command);

const char *ofz_cc_find_clang(const ofz_cc_job *job);
const char *ofz_cc_host_compiler(const ofz_cc_job *job);

#endif
