/* What the parts of ofz_translate share.
 *
 * Each value is a variable, vID, and each block a label. Integers are unsigned, and are cast where
 * an instruction gives them a sign. A bool is a u32, though it takes one byte in memory. Every
 * pointer points to bytes, and a struct or array is its bytes, so the layout is always SPIR-V's
 * own. Most work on vectors goes lane by lane. Each function takes `ctx`, the context, through
 * which it finds the launch and the kernel's local variables. */
#ifndef OFZ_COMPILE_TRANSLATOR_H
#define OFZ_COMPILE_TRANSLATOR_H

#include <stdio.h>

#include "compile/flow/flow.h"
#include "compile/translate/target.h"
#include "image/native.h"
#include "spirv/index.h"

/* As lanes: the whole vector, and the one that the loop EACH_PART has reached. */
enum { OFZ_ALL_LANES = 16, OFZ_LANE_OF_LOOP };

typedef struct ofz_note {
    bool is_wanted;  /* it has been written, or is about to be */
    bool is_placed;  /* a variable that has its `number`: an offset in the module's data */
    bool is_in_bank; /* a variable that is in the constant bank instead */
    bool has_hint;   /* a label whose loop has a hint, and whose block has been written */
    bool is_named;   /* a variable that has the source's name, for debuggers */
    uint32_t number; /* also a label's block in the flow, and a function's last kernel of gangs */
} ofz_note;

/* Whoever writes instructions elsewhere than in their own function says where the values are. */
typedef struct ofz_values {
    void (*put)(struct ofz_values *self, const ofz_definition *value, uint32_t lane);
    uint32_t spread; /* what the offsets of an access chain are multiplied by */
} ofz_values;

typedef struct ofz_translator {
    ofz_spirv_index index;
    ofz_calls calls;
    const ofz_target *target;
    const char *built_ins;  /* all their text */
    ofz_note *notes;        /* by place in the index */
    ofz_definitions wanted; /* for the present kernel */
    FILE *declarations, *definitions, *entries;
    FILE *out; /* one of those three */
    ofz_module_data *data;
    size_t bank_bytes;   /* that are still free in the constant bank */
    offze_status status; /* the first failure, after which the text is worthless */
    bool has_address_tables, asks_for_spaces;
    bool names_variables; /* for a debugger */

    /* Of the present function. */
    bool calls_apart;   /* see CALL_APART in ptx.h */
    ofz_values *values; /* or NULL */

    /* The instruction, the position of its operand 0, and the lane that is being written. */
    const uint32_t *code;
    uint32_t first, lane;
    const ofz_definition *computed; /* the constant whose function is being written, or NULL */
} ofz_translator;

static inline void ofz_start_instruction(ofz_translator *self, const uint32_t *code)
{
    self->code = code;
    self->first = ofz_spirv_result_position(code) + 1;
    self->lane = 0;
}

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

static inline bool ofz_is_void(const ofz_translator *self, const ofz_definition *value)
{
    return ofz_spirv_is(ofz_type(self, value), SpvOpTypeVoid);
}

static inline bool ofz_has_body(const ofz_definition *function)
{
    while (ofz_spirv_is(++function, SpvOpFunctionParameter))
        continue;
    return ofz_spirv_is(function, SpvOpLabel);
}

static inline bool ofz_takes_mask(const ofz_translator *self, const ofz_definition *function)
{
    return self->target->tracks_masks &&
           ofz_summary_of(&self->calls, function)->facts & OFZ_FACT_NEEDS_MASK;
}

/* Whether it is not inlined. */
static inline bool ofz_is_apart(const ofz_translator *self, const ofz_definition *function)
{
    return ofz_spirv_is(function, SpvOpFunction) &&
           (ofz_spirv_word(function->code, 3) & SpvFunctionControlDontInlineMask ||
            ofz_summary_of(&self->calls, function)->is_apart);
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
void ofz_put_stored_type(ofz_translator *self, const ofz_definition *type); /* as memory has it */
void ofz_declare_aggregates(ofz_translator *self);

/* symbols.c */

/* Has a function, variable or computed constant written, unless it has been. */
void ofz_want(ofz_translator *self, const ofz_definition *definition);

/* The label of a switch's case, counted from 0, without its colon. */
void ofz_put_case(ofz_translator *self, const uint32_t *code, uint32_t number);

/* A string literal. */
void ofz_put_string(ofz_translator *self, const void *bytes, size_t size);

/* Makes the text that follows count as the source line of an OpLine, and says if it could. */
bool ofz_put_line(ofz_translator *self, const uint32_t *line);

void ofz_put_function_name(ofz_translator *self, const ofz_definition *function);

/* values.c */

/* An expression for any value, and for one lane of it. A scalar is the same in each lane. */
void ofz_put_value(ofz_translator *self, const ofz_definition *value);
void ofz_put_lane(ofz_translator *self, const ofz_definition *value, uint32_t lane);

/* What follows a vector to pick one lane of it. */
void ofz_put_subscript(ofz_translator *self, uint32_t lane);

/* patterns.c: text about the present instruction. After `$`, and perhaps a letter, a digit stands
 * for that operand and `r` for the result.
 *
 *   $0    its lane as a number: a half becomes a float      $T0   its type
 *   $s0   its lane as a signed integer                      $E0   the type of a lane
 *   $w0   its lane, too wide to be promoted to int          $F0   that type as a number
 *   $b0   its lane's bits                                   $I0   a signed type as wide
 *   $v0   the whole value                                   $U0   an unsigned type as wide
 *   $f0   four lanes as numbers, with 0 for any it lacks    $W0   the type of $w0
 *   $p0   a pointer, ready to be followed                   $N0   the bits in a lane
 *   $L    the lane's number                                 $C0   the count of its lanes
 *                                                           $S0   the space that it points into */
void ofz_put(ofz_translator *self, const char *pattern);

/* Gives each lane of the result the pattern's value, converted. After a leading `=`, the value is
 * the lane's bits already. */
void ofz_put_lanes(ofz_translator *self, const char *pattern);

/* The same for a pattern of C's own operators, which may take a whole vector at once. */
void ofz_put_whole(ofz_translator *self, const char *pattern);

/* data.c */

/* The address of a variable of the module, as an expression. */
void ofz_put_variable(ofz_translator *self, const ofz_definition *variable);
void ofz_define_variable(ofz_translator *self, const ofz_definition *variable);

/* Gives it room and wants it, if it is a table that has none yet. */
void ofz_place_unused_table(ofz_translator *self, const ofz_definition *definition);
bool ofz_has_address_tables(const ofz_translator *self);

/* One lane of a built-in variable. Each has the same made-up address, from which a load finds the
 * offset that it wants. */
void ofz_put_built_in(ofz_translator *self, const ofz_definition *variable, uint32_t lane);
enum { OFZ_BUILT_IN_ADDRESS = 4096 };

/* The type of a variable's bytes. */
void ofz_put_storage(ofz_translator *self, const ofz_definition *variable);

/* The constant string that a pointer points to, the caller's to free(); or NULL. */
char *ofz_read_string(ofz_translator *self, const ofz_definition *pointer);

/* Each of these writes the present instruction if it is of that file's kind, and says if it was. */
bool ofz_put_arithmetic(ofz_translator *self);
bool ofz_put_half_arithmetic(ofz_translator *self);
bool ofz_put_composite(ofz_translator *self);
bool ofz_put_memory(ofz_translator *self);
bool ofz_put_atomic(ofz_translator *self);
bool ofz_put_collective(ofz_translator *self);
bool ofz_put_library_call(ofz_translator *self);
void ofz_put_printf(ofz_translator *self);

/* collectives.c: whether a work-group's function gives all work-items one total. */
bool ofz_gives_group_total(const uint32_t *code);

/* library.c */

typedef enum ofz_call_cost {
    OFZ_CALL_PLAIN,     /* a few instructions, which a processor also has for vectors */
    OFZ_CALL_IRREGULAR, /* it branches, or needs an instruction that vectors lack */
    OFZ_CALL_LONG
} ofz_call_cost;

/* Of a call of OpenCL's library. `name`, which may be NULL, gets the C library's function that
 * takes the same one or two reals and is as good, or NULL. */
ofz_call_cost ofz_cost_of_call(const uint32_t *code, const char **name);

/* operations.c: any instruction but a phi, a label or a branch. */
void ofz_put_operation(ofz_translator *self, const uint32_t *code);

/* masks.c: the branches of a function whose lanes keep a mask of those that take their way. */

typedef struct ofz_masks {
    ofz_flow flow;
    uint32_t *collectives_before; /* by block */
    /* For each meeting, the last block that its lanes may be bound for. */
    uint32_t *farthest_wanted;
} ofz_masks;

/* Also declares what the masks need. Free them whether or not the translator has failed. */
void ofz_masks_start(ofz_translator *self, const ofz_definition *function, ofz_masks *masks);
void ofz_masks_free(ofz_masks *masks);

/* What comes before the present instruction, a branch, and then the way along one of its edges. */
void ofz_put_parting(ofz_translator *self, const ofz_masks *masks, uint32_t block);
void ofz_put_way(ofz_translator *self, const ofz_masks *masks, uint32_t block, uint32_t edge);

/* The code of the meetings and latches, which follows the function's own blocks. */
void ofz_put_meetings(ofz_translator *self, const ofz_masks *masks);

/* functions.c. A constant that has to be computed becomes a function too. */
void ofz_define_function(ofz_translator *self, const ofz_definition *function);
void ofz_define_constant(ofz_translator *self, const ofz_definition *constant);

/* names.c */
void ofz_declare_named_variables(ofz_translator *self, const ofz_definition *function);

/* context.c: what entries share. */

bool ofz_is_local_variable(const ofz_definition *definition);
void ofz_declare_context(ofz_translator *self);

/* Whether a kernel's parameter is a struct, which may be passed as a private pointer to it. */
bool ofz_is_struct_parameter(const ofz_translator *self, const ofz_definition *parameter);

/* The call of the kernel's function, with the variables aID as its arguments. */
void ofz_put_kernel_call(ofz_translator *self, const ofz_entry *entry);

#endif
