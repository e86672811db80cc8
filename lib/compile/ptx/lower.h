/* The steps of ofz_lower_for_cuda.
 *
 * LLVM's programs do the work, so that nothing links against one version of it. Between them the IR
 * is rewritten as text, which `opt` has printed in its regular form: one item to a line. */
#ifndef OFZ_COMPILE_PTX_LOWER_H
#define OFZ_COMPILE_PTX_LOWER_H

#include <stdio.h>

#include "base/error.h"

/* What each symbol of the source starts with afterwards, so that none meets an entry or libclc. */
#define OFZ_IR_PREFIX "ofz$"
/* The hidden first parameter of every function, an ofz_ptx_launch. */
#define OFZ_IR_LAUNCH "%ofz.Launch %ofz.launch"
/* The variable that stands for a specialization constant, until the PTX has a literal for it. */
#define OFZ_IR_CONSTANT "ofz_constant_"

/* A piece of text. Print it with "%.*s" and OFZ_SPAN. */
typedef struct ofz_span {
    const char *start, *end;
} ofz_span;

#define OFZ_SPAN(span) (int)((span).end - (span).start), (span).start

bool ofz_span_is(ofz_span span, const char *text);
bool ofz_span_starts_with(ofz_span span, const char *text);
/* NULL if the text is not there. */
const char *ofz_span_find(ofz_span span, const char *text);

/* Takes a line off the front of `text`. False at its end. */
bool ofz_span_next_line(ofz_span *text, ofz_span *line);

/* The parts of a line that declares, defines or calls a function. */
typedef struct ofz_ir_function {
    ofz_span result; /* its type */
    ofz_span name;   /* without the @ and any quotes */
    ofz_span parameters;
} ofz_ir_function;

/* False if the line names no function. */
bool ofz_ir_parse_function(ofz_span line, ofz_ir_function *function);

/* The name that a mangled symbol starts with; any other symbol is its own. */
ofz_span ofz_ir_source_name(ofz_span symbol);

/* Takes a parameter or argument off the front of `list`. False at its end. */
bool ofz_ir_next_parameter(ofz_span *list, ofz_span *parameter);

/* The type that a parameter or argument starts with. */
ofz_span ofz_ir_type_of(ofz_span parameter);

/* The number of components of a vector type, which becomes their type; 0 for any other type. */
unsigned ofz_ir_split_vector(ofz_span *type);

/* What follows the name of a global or of metadata on the line that defines it; empty if none. */
ofz_span ofz_ir_find_definition(ofz_span module, ofz_span name);

/* Copies SPIR's IR as NVPTX's: other address spaces, prefixed symbols, and the hidden parameter. */
void ofz_ir_copy(FILE *out, ofz_span text);
void ofz_ir_write_symbol(FILE *out, ofz_span name);

/* The whole module for NVPTX. What it still declares is for libclc to define. */
offze_status ofz_ir_write_module(FILE *out, ofz_span module);

/* Defines a function that `module` declares, with PTX instructions or by calling libclc. */
void ofz_ir_write_builtin(FILE *out, ofz_span module, const ofz_ir_function *function);

enum { OFZ_PTX_CAPACITY = 128 };

/* PTX for one component of a built-in whose first argument has this mangled type, or NULL: of one
 * that only computes its result, and of one that has effects. $0 is any result, and the arguments
 * follow it. # stands for the type, such as s32; ^ for its width; and ~ for its state space. */
const char *ofz_ptx_find_pure(ofz_span name, char type, char storage[OFZ_PTX_CAPACITY]);
const char *ofz_ptx_find_effect(ofz_span name, char type);

/* The empty string for a type that is no scalar. */
const char *ofz_ptx_type_of(char mangled);

/* Writes the body of a work-item function, such as get_global_id. False if `name` is none. */
bool ofz_ir_write_work_item_body(FILE *out, ofz_span name);
void ofz_ir_write_work_item_declarations(FILE *out);

/* Each call of printf gets a function of its own, which packs its arguments for CUDA's vprintf. */
void ofz_ir_write_printf_call(FILE *out, ofz_span module, ofz_span line,
                              const ofz_ir_function *call);
void ofz_ir_write_printf(FILE *out, ofz_span module, const ofz_ir_function *call);

/* Writes a SPIR-V module whose specialization constants are the addresses of OFZ_IR_CONSTANT
 * variables, which LLVM can neither fold nor reason about. */
offze_status ofz_spirv_write_with_open_constants(FILE *out, const uint32_t *words, size_t count);

#endif
