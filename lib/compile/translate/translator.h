/* What the parts of ofz_translate share.
 *
 * Each value is a variable, vID, and each block a label. Integers are unsigned, and are cast where
 * an instruction gives them a sign. Every pointer points to bytes, and a struct or array is its
 * bytes, so the layout is always SPIR-V's own. Most work on vectors goes lane by lane. Each
 * function takes `c`, the context, through which it finds the launch and the kernel's local
 * variables. */
#ifndef OFZ_COMPILE_TRANSLATOR_H
#define OFZ_COMPILE_TRANSLATOR_H

#include <stdio.h>

#include "compile/translate/target.h"
#include "image/native.h"
#include "spirv/index.h"

enum { OFZ_MAX_NESTING = 256 }; /* of constants and of calls */
enum { OFZ_ALL_LANES = 16 };    /* as a lane: the whole vector */

typedef struct ofz_note {
    bool is_wanted; /* it has been written, or is about to be */
    bool is_placed; /* a variable that has its `offset` in the module's data */
    bool is_open;   /* a function that the search for recursion is inside */
    bool is_finite; /* a function that reaches no recursion */
    bool has_hint;  /* a label whose loop has a hint, and whose block has been written */
    bool is_named;  /* a variable that has the source's name, for debuggers */
    uint32_t offset;
} ofz_note;

typedef struct ofz_translator {
    ofz_spirv_index index;
    const ofz_target *target;
    const char *types, *common; /* the texts of the built-ins that every target has */
    ofz_note *notes;            /* by place in the index */
    ofz_definitions wanted;     /* for the present kernel */
    FILE *declarations, *definitions;
    FILE *out; /* one of those two */
    ofz_module_data *data;
    offze_status status; /* the first failure, after which the text is worthless */
    bool has_address_tables, asks_for_spaces, uses_scratch;
    bool names_variables; /* for a debugger */
    bool calls_apart;     /* of the present function; see APART in ptx_math.h */

    /* The instruction, the position of its operand 0, and the lane that is being written. */
    const uint32_t *code;
    uint32_t first, lane;
    const ofz_definition *computed; /* the constant whose function is being written, or NULL */
} ofz_translator;

static inline ofz_note *ofz_note_of(const ofz_translator *self, const ofz_definition *definition)
{
    return &self->notes[definition - self->index.definitions];
}

/* The definition of the id in a word of another's instruction. */
static inline const ofz_definition *ofz_part(const ofz_translator *self,
                                             const ofz_definition *whole, uint32_t position)
{
    return ofz_spirv_operand(&self->index, whole->code, position);
}

static inline const ofz_definition *ofz_type(const ofz_translator *self,
                                             const ofz_definition *value)
{
    return ofz_part(self, value, 1);
}

/* Of the present instruction. */
static inline const ofz_definition *ofz_operand(const ofz_translator *self, uint32_t number)
{
    return ofz_spirv_operand(&self->index, self->code, self->first + number);
}

static inline uint32_t ofz_literal(const ofz_translator *self, uint32_t number)
{
    return ofz_spirv_word(self->code, self->first + number);
}

static inline uint32_t ofz_operand_count(const ofz_translator *self)
{
    return ofz_spirv_length(self->code) - OFZ_MIN(self->first, ofz_spirv_length(self->code));
}

static inline const ofz_definition *ofz_result(const ofz_translator *self)
{
    return ofz_spirv_operand(&self->index, self->code, 2);
}

static inline uint32_t ofz_id(const ofz_definition *definition)
{
    return ofz_spirv_word(definition->code, ofz_spirv_result_position(definition->code));
}

/* types.c */

/* Fails the present kernel, with a reason such as "it uses an image". */
OFZ_PRINTF(2) void ofz_refuse(ofz_translator *self, const char *format, ...);

/* A scalar type is its own component, and has one lane. */
const ofz_definition *ofz_component(const ofz_translator *self, const ofz_definition *type);
uint32_t ofz_lanes(const ofz_definition *type);
bool ofz_is_half(const ofz_translator *self, const ofz_definition *type);
bool ofz_is_aggregate(const ofz_definition *type);

/* The type of a member or element, whose offset is added to `offset`. */
const ofz_definition *ofz_member(ofz_translator *self, const ofz_definition *type, uint64_t index,
                                 uint64_t *offset);

/* The macro for the space that a pointer type points into. */
const char *ofz_space(ofz_translator *self, const ofz_definition *pointer_type);

void ofz_put_type(ofz_translator *self, const ofz_definition *type);
void ofz_declare_aggregates(ofz_translator *self);

/* symbols.c */

/* Has a function, variable or computed constant written, unless it has been. */
void ofz_want(ofz_translator *self, const ofz_definition *definition);

/* A string literal. */
void ofz_put_string(ofz_translator *self, const void *bytes, size_t size);

void ofz_put_function_name(ofz_translator *self, const ofz_definition *function);

/* values.c */

/* An expression for any value, and for one lane of it. A scalar is the same in each lane. */
void ofz_put_value(ofz_translator *self, const ofz_definition *value);
void ofz_put_lane(ofz_translator *self, const ofz_definition *value, uint32_t lane);

/* patterns.c: text about the present instruction. After `$`, and perhaps a letter, a digit stands
 * for that operand and `r` for the result.
 *
 *   $0    its lane as a number: a half becomes a float      $T0   its type
 *   $s0   its lane as a signed integer                      $E0   the type of a lane
 *   $w0   its lane, too wide to be promoted to int          $F0   that type as a number
 *   $b0   its lane's bits                                   $I0   a signed type as wide
 *   $v0   the whole value                                   $U0   an unsigned type as wide
 *   $f0   the whole value as numbers                        $N0   the bits in a lane
 *   $p0   a pointer, ready to be followed                   $S0   the space that it points into
 *   $L    the lane's number                                 $$    a dollar sign */
void ofz_put(ofz_translator *self, const char *pattern);

/* Gives each lane of the result the pattern's value, converted. After a leading `=`, the value is
 * the lane's bits already. */
void ofz_put_lanes(ofz_translator *self, const char *pattern);

/* The same with one statement for a whole vector, which suits C's own operators. */
void ofz_put_whole(ofz_translator *self, const char *pattern);

/* For a device with vector instructions, whose compiler may not put lanes together again: gives the
 * result the value of `whole`, converted. There `$s0`, `$I0` and `$U0` are vectors too, and the
 * platform's functions take vectors. For another device, for scalars and halves, or if `whole` is
 * NULL, this is ofz_put_lanes. */
void ofz_put_either(ofz_translator *self, const char *whole, const char *lanes);

/* data.c */

/* The address of a variable of the module, as an expression. */
void ofz_put_variable(ofz_translator *self, const ofz_definition *variable);
void ofz_define_variable(ofz_translator *self, const ofz_definition *variable);
bool ofz_has_address_tables(const ofz_translator *self);

/* A private address at which a built-in variable has its value. DPC++ puts those variables in
 * global memory. There each has a made-up address instead, and a load finds its offset from that.
 */
void ofz_put_built_in(ofz_translator *self, const ofz_definition *variable);
enum { OFZ_BUILT_IN_ADDRESS = 4096 };

/* The type of a variable's bytes. */
void ofz_put_storage(ofz_translator *self, const ofz_definition *variable);

/* The constant string that a pointer points to, the caller's to free(); or NULL. */
char *ofz_read_string(ofz_translator *self, const ofz_definition *pointer);

/* Each of these writes the present instruction if it is of that file's kind, and says if it was. */
bool ofz_put_arithmetic(ofz_translator *self);
bool ofz_put_composite(ofz_translator *self);
bool ofz_put_memory(ofz_translator *self);
bool ofz_put_atomic(ofz_translator *self);
bool ofz_put_collective(ofz_translator *self);
bool ofz_put_library_call(ofz_translator *self);
void ofz_put_printf(ofz_translator *self);

/* library.c: whether the instruction calls a function whose code is long. */
bool ofz_calls_long_function(const ofz_translator *self, const uint32_t *code);

/* functions.c. A constant that has to be computed becomes a function too. */
void ofz_define_function(ofz_translator *self, const ofz_definition *function);
void ofz_define_constant(ofz_translator *self, const ofz_definition *constant);

/* names.c. `body` is the text that will follow. */
void ofz_declare_named_variables(ofz_translator *self, const ofz_definition *function,
                                 const char *body);

/* entries.c */
void ofz_declare_context(ofz_translator *self);
void ofz_define_entry(ofz_translator *self, const ofz_definition *function,
                      const ofz_spirv_kernel *kernel, const char *name,
                      const ofz_definitions *reached);

#endif
