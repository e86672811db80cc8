/* One call of a reduction or another algorithm: its checks and its scratch memory. */
#ifndef OFZ_CALL_CALL_H
#define OFZ_CALL_CALL_H

#include <offze/offze.h>

/* Returns from the calling function unless `step` succeeds. */
#define TRY(step)                                                                                  \
    do {                                                                                           \
        offze_status tried = (step);                                                               \
        if (tried != OFFZE_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

enum { OFZ_MAX_SCRATCH = 32 };

typedef struct ofz_call {
    const char *name; /* such as "scan" */
    offze_queue *queue;
    const offze_device_info *device;
    offze_site site;
    bool is_by_hand; /* no macro built the descriptor, so each zero in it was left out */
    void **scratch;  /* room for OFZ_MAX_SCRATCH */
    size_t scratch_count;
} ofz_call;

offze_status ofz_refuse_desc_size(const char *name, size_t given, size_t size);

/* Fails unless a descriptor's struct_size is `size` or 0. The message calls it "the NAME". */
static inline offze_status ofz_check_desc_size(const char *name, const void *desc, size_t size)
{
    size_t given = *(const size_t *)desc;
    return given == size || given == 0 ? OFFZE_OK : ofz_refuse_desc_size(name, given, size);
}

/* Checks the queue and the descriptor, whose present layout has `size` bytes. Then it runs the
 * algorithm, frees its scratch memory, and gives any failure the descriptor's site. */
offze_status ofz_call_run(const char *name, offze_queue *queue, const void *desc, size_t size,
                          offze_status algorithm(ofz_call *call, const void *desc));

/* The message follows "the scan", or the like. */
__attribute__((format(printf, 3, 4))) offze_status
ofz_call_fail(const ofz_call *call, offze_status status, const char *format, ...);

/* Gives the name of the kernels' variant for a type of number, or fails. */
offze_status ofz_call_check_number(const ofz_call *call, offze_type type, const char **variant);

/* Fails unless a reduction has this operation, and `y` is absent from all but a dot product. */
offze_status ofz_call_check_operation(const ofz_call *call, offze_operation operation, offze_arg y);

/* Fails unless the array has `count` elements of this type. A type of kind OTHER suits any of its
 * size, and needs an alignment of at most 4. */
offze_status ofz_call_check_array(const ofz_call *call, const char *role, offze_arg array,
                                  offze_type type, size_t count);

/* Fails unless the array is absent, or starts with a 64-bit integer of either sign. */
offze_status ofz_call_check_index(const ofz_call *call, const char *role, offze_arg array);

/* Fails if a result for the host is wanted while the queue records. */
offze_status ofz_call_check_host_result(const ofz_call *call, bool is_wanted);

/* NULL unless the array is a buffer. */
const offze_buffer_info *ofz_buffer_of(offze_arg array);

/* Makes a count that was left out that of the first of the two arrays that is a buffer, or fails.
 */
offze_status ofz_call_settle_count(const ofz_call *call, size_t *count, offze_arg first,
                                   offze_arg second);

/* The first bytes of an array, and what messages call it. An absent one overlaps nothing. */
typedef struct ofz_operand {
    const char *role;
    offze_arg array;
    size_t bytes;
} ofz_operand;

bool ofz_operands_overlap(ofz_operand a, ofz_operand b);

/* Fails if they have a byte in common. */
offze_status ofz_call_check_apart(const ofz_call *call, ofz_operand written, ofz_operand other);

static inline offze_arg ofz_or_null(offze_arg array)
{
    return array.kind == OFFZE_ARG_NONE ? OFFZE_POINTER(NULL) : array;
}

/* Device memory that lasts to the end of the call. */
offze_status ofz_call_take_scratch(ofz_call *call, size_t bytes, offze_arg *memory);

#endif
