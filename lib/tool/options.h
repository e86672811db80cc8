/* The command line of `offze compile`. */
#ifndef OFZ_TOOL_OPTIONS_H
#define OFZ_TOOL_OPTIONS_H

#include "compile/frontend/source.h"

/* The strings are those of the command line. A path is NULL unless it was given. */
typedef struct ofz_compile_options {
    ofz_source input;
    const char *bundle, *header, *source, *fortran, *depfile;
    const char *name, *prefix;
    ofz_strings intel_devices, nvidia_devices;
    bool no_native, uses_cache, plain_colons, exports;
    bool help, version;
} ofz_compile_options;

extern const char ofz_compile_usage[];

/* Fails with INVALID_ARGUMENT. Free the options either way. */
offze_status ofz_compile_options_parse(int argc, char **argv, ofz_compile_options *options);
void ofz_compile_options_free(ofz_compile_options *options);

#endif
