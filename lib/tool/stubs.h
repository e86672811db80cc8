/* Generated host code: what the writers for each language share. */
#ifndef OFZ_TOOL_STUBS_H
#define OFZ_TOOL_STUBS_H

#include <stdio.h>

#include "spirv/spirv.h"
#include "tool/options.h"

/* One stub: that of a kernel, or the one that chooses among a kernel's variants. */
typedef struct ofz_stub {
    char *name;                     /* an identifier, the prefix included */
    const ofz_spirv_kernel *kernel; /* the first of its variants, if it has any */
    /* Empty for a plain stub. Otherwise the kernel for each value, or NULL where that has none. */
    OFZ_VECTOR(const ofz_spirv_kernel *) choices;
} ofz_stub;

typedef struct ofz_stubs {
    const ofz_spirv *module;
    const void *bundle;
    size_t bundle_size;
    const char *file_name; /* of the input, without its folder */
    bool exports;          /* the bundle, from a shared library */
    bool header_embeds;    /* no source file does */
    char *name;            /* an identifier that stands for the file */
    char *symbol;          /* of its offze_embedded_program; differs when the bundle does */
    const ofz_variants *variants;
    bool has_numbered_variants; /* all the values are integers */
    OFZ_VECTOR(ofz_stub) list;
} ofz_stubs;

/* Free the stubs whether or not this succeeds. */
offze_status ofz_stubs_init(ofz_stubs *stubs, const ofz_compile_options *options,
                            const ofz_spirv *module, const void *bundle, size_t bundle_size);
void ofz_stubs_free(ofz_stubs *stubs);

/* Whether a parameter's type depends on the variant, so that the stub takes any offze_arg for it.
 */
bool ofz_stub_parameter_varies(const ofz_stub *stub, size_t index);

/* False for a kernel that takes an image, sampler or pipe: it gets no stub. */
bool ofz_stubs_can_launch(const ofz_spirv_kernel *kernel);

/* False for a parameter's name that cannot be part of an identifier. */
bool ofz_stubs_is_identifier(const char *name);

/* Prints a kernel's signature on one line, with nothing that could end or continue a comment. */
void ofz_stubs_print_signature(FILE *out, const ofz_spirv_kernel *kernel);

/* Fails if two kernels would have one name in Fortran. */
offze_status ofz_stubs_check_fortran(const ofz_stubs *stubs);

/* The writers. Their caller checks the stream for errors. */
void ofz_stubs_write_header(FILE *out, const ofz_stubs *stubs);
void ofz_stubs_write_source(FILE *out, const ofz_stubs *stubs);
void ofz_stubs_write_fortran(FILE *out, const ofz_stubs *stubs);

#endif
