/* What offze has to know of a preprocessed file before clang compiles it. This is no parser: where
 * it does not understand a declaration, that is left as the user wrote it. */
#ifndef OFZ_COMPILE_SOURCE_OUTLINE_H
#define OFZ_COMPILE_SOURCE_OUTLINE_H

#include "compile/source/tokens.h"

/* How the annotation starts that each of the macros of offze/kernel/memory.h leaves. */
#define OFZ_ATTRIBUTE_MARK "offze-memory|"

typedef struct ofz_parameter_outline {
    const ofz_token *first, *end;
    const ofz_token *name; /* or NULL */
    bool has_built_in_type;
    bool is_struct; /* or a union or a class, and it is passed by value */
} ofz_parameter_outline;

/* A definition or a prototype. */
typedef struct ofz_kernel_outline {
    const ofz_token *name;
    const ofz_token *body; /* its opening brace, or NULL */
    OFZ_VECTOR(ofz_parameter_outline) parameters;
    bool is_called; /* by another kernel of the file */
} ofz_kernel_outline;

typedef struct ofz_outline {
    const char *text;
    bool is_cplusplus;
    bool has_long_long; /* which has been overwritten in the text */
    bool has_complex;
    OFZ_VECTOR(ofz_kernel_outline) kernels;
    OFZ_VECTOR(const ofz_token *) attributes; /* the string after each mark, which is a number */

    /* The first construct that clang accepts and llvm-spirv does not. Unused, it does no harm. */
    const char *suspect;
    ofz_place place_of_suspect;
} ofz_outline;

/* Fails with UNSUPPORTED for a name of a kernel or a parameter that is not ASCII. */
ofz_outline ofz_read_outline(ofz_arena *arena, char *text, bool is_cplusplus);

#endif
