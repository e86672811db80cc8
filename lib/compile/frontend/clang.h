/* Running clang on the user's OpenCL C. */
#ifndef OFZ_COMPILE_FRONTEND_CLANG_H
#define OFZ_COMPILE_FRONTEND_CLANG_H

#include "compile/toolchain.h"
#include "tool/options.h"

typedef struct ofz_clang {
    const ofz_toolchain *tools;
    const ofz_compile_options *options;
    ofz_path input;    /* spelled so that clang cannot take it for an option */
    ofz_path includes; /* the folder that holds offze/kernel.h */
} ofz_clang;

offze_status ofz_clang_init(ofz_clang *clang, const ofz_toolchain *tools,
                            const ofz_compile_options *options);

/* Runs it with the user's flags and then `flags`, which end with NULL. `log` is as for
 * ofz_process_run. */
offze_status ofz_clang_run(const ofz_clang *clang, const char *const *flags, char **log);

#endif
