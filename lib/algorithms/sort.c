#include "algorithms/shares.h"
#include "sort.offze.h"
#include "sort_small.offze.h"

typedef struct pairs {
    offze_arg keys, values;
} pairs;

static const char *variant_for(const offze_sort *asked)
{
    return asked->type.size == sizeof(uint64_t) ? "ulong" : "uint";
}

/* All but the portions. The passes come in twos, to spare memory and back. */
static ofz_sort_plan make_plan(const offze_sort *asked)
{
    const uint64_t sign = ofz_sign_bit(asked->type);
    return (ofz_sort_plan){
        .last_plain = asked->type.kind == OFFZE_TYPE_FLOAT ? sign - 1 : UINT64_MAX,
        .flip = asked->descending ? ~sign : sign,
        .words = asked->value_size / sizeof(uint32_t),
        .is_wide = asked->value_size == sizeof(uint64_t) &&
                   ofz_is_aligned(asked->values, sizeof(uint64_t)),
        .passes = 2 * (unsigned)ofz_divide_up(asked->key_bits, 2 * OFZ_DIGIT_BITS)};
}

/* The local memory that a group has for its keys. */
static size_t room_for_keys(const ofz_call *call)
{
    return call->device->local_memory_bytes - OFZ_SORT_FIXED_BYTES;
}

/* Each group adds all its counts to the board, so there are only enough to fill the device. */
static offze_status count_digits(const ofz_call *call, const offze_sort *asked, ofz_sort_plan plan,
                                 offze_arg board)
{
    enum { GROUPS_PER_CORE = 8, MOST_PORTIONS = 256 };
    const ofz_cut cut = plan.portions.cut;
    const size_t portions = ofz_divide_up(cut.number, GROUPS_PER_CORE * ofz_call_cores(call));
    plan.portions.cut = ofz_cut_into(cut.count, cut.share * ofz_least(portions, MOST_PORTIONS));
    const offze_nd_range range = ofz_call_range_of_groups(call, plan.portions.cut.number);
    return (sort_count_launch)(call->queue, &range, variant_for(asked), asked->keys, board,
                               OFFZE_VALUE(ofz_sort_plan, plan));
}

static offze_status sort_by_portions(ofz_call *call, const offze_sort *asked, ofz_sort_plan plan)
{
    /* Larger portions leave in longer runs, but then fewer groups share a core. */
    enum { MOST_KEYS_PER_ITEM = 24, MOST_BYTES = 72 * 1024 };
    const size_t items = ofz_call_group_size(call),
                 room = ofz_least(room_for_keys(call), MOST_BYTES),
                 per_key = asked->type.size + (plan.is_wide ? 8
                                               : plan.words ? 4
                                                            : 0),
                 fit = room / (items * per_key);
    plan.portions = ofz_call_cut_portions(call, asked->count, OFZ_SORT_KEYS,
                                          ofz_least(fit, MOST_KEYS_PER_ITEM) / OFZ_SORT_KEYS);
    pairs arrays[2] = {{asked->keys, ofz_or_null(asked->values)}};
    offze_arg board;
    TRY(ofz_call_take_scratch(call, asked->count * asked->type.size, &arrays[1].keys));
    TRY(ofz_call_take_scratch(call, asked->count * asked->value_size, &arrays[1].values));
    TRY(ofz_call_take_board(call, OFZ_SORT_ROWS + OFZ_DIGITS * plan.portions.cut.number, &board));
    TRY(count_digits(call, asked, plan, board));

    const offze_nd_range range = ofz_call_range_of_groups(call, plan.portions.cut.number);
    for (; plan.pass < plan.passes; plan.pass++) {
        const pairs from = arrays[plan.pass % 2], to = arrays[1 - plan.pass % 2];
        const offze_arg numbers = OFFZE_VALUE(ofz_sort_plan, plan);
        TRY(items == 1
                ? (sort_alone_launch)(call->queue, &range, variant_for(asked), from.keys, to.keys,
                                      from.values, to.values, board, numbers)
                : (sort_portions_launch)(call->queue, &range, variant_for(asked), from.keys,
                                         to.keys, from.values, to.values, board,
                                         OFFZE_LOCAL(plan.portions.cut.share * per_key), numbers));
    }
    return OFFZE_OK;
}

/* One group sorts what its local memory holds, unless many would be done sooner. */
static offze_status enqueue(ofz_call *call, const offze_sort *asked)
{
    enum { MOST_FOR_ONE_GROUP = 8192 };
    ofz_sort_plan plan = make_plan(asked);
    const size_t items = ofz_call_group_size(call), round = items * OFZ_SMALL_SORT_KEYS,
                 padded = ofz_divide_up(asked->count, round) * round,
                 bytes = 2 * padded * (asked->type.size + (plan.words ? sizeof(uint16_t) : 0));
    if (items == 1 || padded > MOST_FOR_ONE_GROUP || bytes > room_for_keys(call))
        return sort_by_portions(call, asked, plan);

    const offze_nd_range range = ofz_call_range_of_groups(call, 1);
    plan.portions.cut = ofz_cut_into(asked->count, padded);
    return (sort_small_launch)(call->queue, &range, variant_for(asked), asked->keys,
                               ofz_or_null(asked->values), OFFZE_LOCAL(bytes),
                               OFFZE_VALUE(ofz_sort_plan, plan));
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
