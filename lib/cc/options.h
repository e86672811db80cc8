/* The command line of offze-cc, which is nvcc's. */
#ifndef OFZ_CC_OPTIONS_H
#define OFZ_CC_OPTIONS_H

#include "base/arena.h"
#include "tool/options.h"

/* Where the command stops. Of two that are asked for, the later here counts. */
typedef enum ofz_cc_goal {
    OFZ_CC_PROGRAM,
    OFZ_CC_ARCHIVE,
    OFZ_CC_DEVICE_LINK,
    OFZ_CC_OBJECTS,
    OFZ_CC_TEXT, /* preprocessed source, or a rule of Make */
    OFZ_CC_VERSION,
    OFZ_CC_HELP
} ofz_cc_goal;

typedef struct ofz_cc_options {
    ofz_cc_goal goal;
    const char *output;        /* or NULL */
    const char *host_compiler; /* or NULL */
    const char *language;      /* of every source; or NULL for the one that its name says */
    const char *standard;      /* of C++, as an option; or NULL */
    bool is_verbose, has_openmp;
    bool makes_parts; /* the device's code of its files is linked later */
    ofz_strings sources;
    ofz_strings for_all, for_host, for_linker; /* options. The last has the linker's files too */
    ofz_compile_options device;                /* without its files and clang's flags */
} ofz_cc_options;

extern const char ofz_cc_usage[];

ofz_cc_options ofz_cc_parse(ofz_arena *arena, char **words, size_t count);

#endif
