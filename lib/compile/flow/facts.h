/* What instructions and functions do that matters to running many work-items together. */
#ifndef OFZ_COMPILE_FLOW_FACTS_H
#define OFZ_COMPILE_FLOW_FACTS_H

#include "spirv/definition.h"

enum { OFZ_MAX_NESTING = 256 }; /* of constants and of calls */

enum {
    OFZ_FACT_STOPS = 1 << 0,           /* it waits for the whole work-group */
    OFZ_FACT_COLLECTIVE = 1 << 1,      /* it involves other work-items of the group or sub-group */
    OFZ_FACT_NEEDS_MASK = 1 << 2,      /* a collective that only a part of a sub-group may reach */
    OFZ_FACT_SEES_SUB_GROUPS = 1 << 3, /* it could tell which work-items make a sub-group */
    OFZ_FACT_MAY_SPIN = 1 << 4,        /* a loop could use it to wait for another work-item */
    OFZ_FACT_ACTS_ALONE = 1 << 5,      /* each work-item must do it, even with the same operands */
    OFZ_FACT_USES_MEMORY = 1 << 6,
    OFZ_FACT_TAKES_LOCK = 1 << 7 /* a lane that succeeds would wait, lock in hand, for the others */
};

/* Of a function, together with those that it calls. */
typedef struct ofz_summary {
    uint32_t weight;  /* its instructions, with those of the calls that are inlined */
    uint32_t caller;  /* the number of the last kernel that was seen to reach it, from 1 */
    uint16_t facts;   /* those of all its instructions */
    uint16_t height;  /* of its call tree; 0 until the summary is complete */
    bool is_open;     /* the search for recursion is inside it */
    bool is_repeated; /* some kernel reaches it by two calls */
    bool is_apart;    /* it is not inlined, which keeps a call tree's code linear in its source */
} ofz_summary;

typedef struct ofz_calls {
    const ofz_spirv_index *index;
    ofz_summary *summaries; /* by place in the index */
} ofz_calls;

/* Free the summaries whether or not this succeeds. */
offze_status ofz_calls_start(const ofz_spirv_index *index, ofz_calls *calls);

/* Completes the summaries of a kernel's call tree. Fails with UNSUPPORTED if that is recursive or
 * too deep. */
offze_status ofz_calls_summarize(ofz_calls *calls, const ofz_definition *function);

static inline ofz_summary *ofz_summary_of(const ofz_calls *calls, const ofz_definition *function)
{
    return &calls->summaries[function - calls->index->definitions];
}

/* Of one instruction. A call also has the facts of its function. */
unsigned ofz_facts_of(const ofz_calls *calls, const uint32_t *code);

/* Whether an instruction only informs debuggers or optimizers. */
bool ofz_is_remark(const ofz_spirv_index *index, const uint32_t *code);

/* Whether an instruction gives its first operand, a pointer, with an offset or as another type. */
bool ofz_op_derives_pointer(SpvOp op);

/* The built-in variable that a pointer was derived from, or NULL. */
const ofz_definition *ofz_find_built_in(const ofz_spirv_index *index,
                                        const ofz_definition *pointer);

/* How a load, a store or a copy reaches memory. */
typedef struct ofz_memory_access {
    uint64_t size; /* 0 for a copy whose size is not a constant */
    uint32_t alignment;
    bool is_volatile;
} ofz_memory_access;

ofz_memory_access ofz_describe_access(const ofz_spirv_index *index, const uint32_t *code);

/* The copy that a function makes of a struct that it takes by value. */
ofz_memory_access ofz_describe_own_copy(const ofz_spirv_index *index,
                                        const ofz_definition *parameter);

static inline const ofz_definition *ofz_pointee(const ofz_spirv_index *index,
                                                const ofz_definition *pointer)
{
    return ofz_spirv_operand(index, ofz_spirv_operand(index, pointer->code, 1)->code, 3);
}

/* That of a variable, or of the copy that a parameter points to. */
uint32_t ofz_variable_alignment(const ofz_spirv_index *index, const ofz_definition *variable);

#endif
