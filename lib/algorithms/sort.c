#include "algorithms/scan.h"
#include "sort.offze.h"

typedef struct pairs {
    offze_arg keys, values;
} pairs;

/* Whole tiles, for enough groups to keep the device busy to the end. */
static ofz_chunks cut_for_groups(const ofz_call *call, size_t count)
{
    enum {
        GROUPS_PER_UNIT = 16,
        MAX_GROUPS = 4096,
        SMALLEST_SHARE = OFZ_KEYS_PER_ITEM * OFZ_MAX_GROUP_SIZE
    };
    size_t groups =
        GROUPS_PER_UNIT * (size_t)(call->device->compute_units + !call->device->compute_units);
    size_t share = ofz_divide_up(ofz_divide_up(count, SMALLEST_SHARE),
                                 groups < MAX_GROUPS ? groups : MAX_GROUPS) *
                   SMALLEST_SHARE;
    return (ofz_chunks){count, share, ofz_divide_up(count, share)};
}

static offze_status enqueue_pass(ofz_call *call, const char *variant, ofz_sort_plan plan,
                                 offze_arg counts, pairs from, pairs to)
{
    const offze_nd_range range = ofz_call_range_of_groups(call, plan.chunks.number);
    const offze_arg numbers = OFFZE_VALUE(ofz_sort_plan, plan);
    bool is_alone = ofz_call_group_size(call) == 1;
    TRY((is_alone ? sort_count_alone_launch : sort_count_launch)(call->queue, &range, variant,
                                                                 from.keys, counts, numbers));
    TRY(ofz_enqueue_scan(call,
                         OFFZE_SCAN(uint32_t, .from = counts, .to = counts,
                                    .count = OFZ_DIGITS * plan.chunks.number, .exclusive = true)));
    return (is_alone ? sort_move_alone_launch : sort_move_launch)(
        call->queue, &range, variant, from.keys, to.keys, from.values, to.values, counts, numbers);
}

/* The passes come in twos, to the scratch memory and back. */
static offze_status enqueue(ofz_call *call, const offze_sort *asked)
{
    const char *variant = asked->type.size == sizeof(uint64_t) ? "ulong" : "uint";
    const uint64_t sign =
        asked->type.kind == OFFZE_TYPE_UNSIGNED ? 0 : UINT64_C(1) << (8 * asked->type.size - 1);
    ofz_sort_plan plan = {cut_for_groups(call, asked->count),
                          .flip = asked->descending ? ~sign : sign,
                          .is_float = asked->type.kind == OFFZE_TYPE_FLOAT,
                          .words = asked->value_size / sizeof(uint32_t)};
    pairs own = {asked->keys, ofz_or_null(asked->values)}, spare;
    offze_arg counts;
    TRY(ofz_call_take_scratch(call, asked->count * asked->type.size, &spare.keys));
    TRY(ofz_call_take_scratch(call, asked->count * asked->value_size, &spare.values));
    TRY(ofz_call_take_scratch(call, OFZ_DIGITS * plan.chunks.number * sizeof(uint32_t), &counts));
    for (; plan.shift < asked->key_bits; plan.shift += OFZ_DIGIT_BITS) {
        TRY(enqueue_pass(call, variant, plan, counts, own, spare));
        plan.shift += OFZ_DIGIT_BITS;
        TRY(enqueue_pass(call, variant, plan, counts, spare, own));
    }
    return OFFZE_OK;
}

static offze_status check_values(const ofz_call *call, offze_sort *asked)
{
    if (asked->values.kind == OFFZE_ARG_NONE) {
        asked->value_size = 0;
        return OFFZE_OK;
    }
    if (asked->value_size == 0 && ofz_buffer_of(asked->values))
        asked->value_size = ofz_buffer_of(asked->values)->type.size;
    if (asked->value_size == 0 || asked->value_size % sizeof(uint32_t) != 0)
        return ofz_call_fail(call, OFFZE_ERROR_ARGUMENT_TYPE,
                             "'s value_size is %zu, not a multiple of 4 bytes", asked->value_size);
    TRY(ofz_call_check_array(call, "values", asked->values,
                             (offze_type){"values", .size = asked->value_size}, asked->count));
    return ofz_call_check_apart(
        call, (ofz_operand){"values", asked->values, asked->count * asked->value_size},
        (ofz_operand){"keys", asked->keys, asked->count * asked->type.size});
}

static offze_status check_and_sort(ofz_call *call, const void *desc)
{
    offze_sort asked = *(const offze_sort *)desc;
    const char *variant;
    TRY(ofz_call_check_number(call, asked.type, &variant));
    const unsigned all_bits = 8 * (unsigned)asked.type.size;
    TRY(ofz_call_settle_count(call, &asked.count, asked.keys, asked.values));
    asked.key_bits = asked.key_bits ? asked.key_bits : all_bits;
    if (asked.key_bits > all_bits ||
        (asked.key_bits < all_bits && asked.type.kind == OFFZE_TYPE_FLOAT))
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_ARGUMENT,
                             "'s key_bits is %u, which does not suit %s", asked.key_bits, variant);
    if (asked.count > UINT32_MAX)
        return ofz_call_fail(call, OFFZE_ERROR_TOO_LARGE, " has %zu keys, and the limit is %u",
                             asked.count, UINT32_MAX);
    TRY(ofz_call_check_array(call, "keys", asked.keys, asked.type, asked.count));
    TRY(check_values(call, &asked));
    return asked.count > 1 ? enqueue(call, &asked) : OFFZE_OK;
}

offze_status offze_queue_sort(offze_queue *queue, const offze_sort *sort)
{
    return ofz_call_run("sort", queue, sort, sizeof *sort, check_and_sort);
}
