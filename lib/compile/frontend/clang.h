/* Running clang on the user's OpenCL C. */
#ifndef OFZ_COMPILE_FRONTEND_CLANG_H
#define OFZ_COMPILE_FRONTEND_CLANG_H

#include "compile/frontend/source.h"
#include "compile/toolchain.h"

typedef struct ofz_clang {
    const ofz_toolchain *tools;
    const ofz_source *source;
    const ofz_scratch *scratch;
    const char *variant; /* the value of the variants' macro, or NULL */
    ofz_path input;      /* spelled so that clang cannot take it for an option */
    ofz_path includes;   /* the folder that holds offze/kernel.h */
} ofz_clang;

/* Fills in the paths, once the other fields are set. */
offze_status ofz_clang_set_input(ofz_clang *clang, const char *path);

/* Runs it on a file, after `header` if that is not NULL, with the user's flags and then `flags`,
 * which end with NULL. `log` is as for ofz_process_run. */
offze_status ofz_clang_run_on(const ofz_clang *clang, const char *path, const char *header,
                              const char *const *flags, char **log);

#define OFZ_CLANG_RUN(clang, log, ...)                                                             \
    ofz_clang_run_on(clang, (clang)->input.text, NULL, (const char *[]){__VA_ARGS__, NULL}, log)

#endif
