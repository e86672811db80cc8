#include "algorithms/shares.h"
#include "select.offze.h"

static offze_status enqueue(ofz_call *call, const offze_selection *asked)
{
    static const char *const variants[] = {
        [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    enum { MOST_ROUNDS = 8 };
    const char *variant = variants[asked->flag_size];
    const offze_buffer_info *flags = ofz_buffer_of(asked->flags);
    const bool has_sign = flags && flags->type.kind == OFFZE_TYPE_FLOAT;
    const ofz_select_plan plan = {
        ofz_call_cut_for_tree(call, asked->count, OFZ_SELECT_FLAGS, MOST_ROUNDS),
        asked->type.size / sizeof(uint32_t),
        .flag_bits = ~((uint64_t)has_sign << (8 * asked->flag_size - 1))};
    const offze_nd_range range = ofz_call_range_of_groups(call, plan.portions.cut.number);
    offze_arg board, for_host = OFFZE_POINTER(NULL);
    TRY(ofz_call_take_tree(call, plan.portions, &board));
    if (asked->result)
        TRY(ofz_call_take_scratch(call, sizeof(uint64_t), &for_host));
    TRY((select_portions_launch)(call->queue, &range, variant, asked->from, asked->flags, asked->to,
                                 ofz_or_null(asked->device_result), for_host, board,
                                 OFFZE_VALUE(ofz_select_plan, plan)));
    if (!asked->result)
        return OFFZE_OK;

    TRY(offze_queue_copy_at(call->queue, asked->result, for_host.data, sizeof(uint64_t),
                            call->site));
    return offze_queue_wait(call->queue);
}

static offze_status check_sizes(const ofz_call *call, const offze_selection *asked)
{
    if (asked->type.size == 0 || asked->type.size % sizeof(uint32_t) != 0)
        return ofz_call_fail(call, OFFZE_ERROR_ARGUMENT_TYPE,
                             "'s elements have %zu bytes, which is not a multiple of 4",
                             asked->type.size);
    if (__builtin_popcountl(asked->flag_size) != 1 || asked->flag_size > sizeof(uint64_t))
        return ofz_call_fail(call, OFFZE_ERROR_ARGUMENT_TYPE,
                             "'s flag_size is %zu, not 1, 2, 4 or 8", asked->flag_size);
    return OFFZE_OK;
}

static offze_status check_and_select(ofz_call *call, const void *desc)
{
    offze_selection asked = *(const offze_selection *)desc;
    const offze_type element = {asked.type.name, .size = asked.type.size};
    TRY(ofz_call_settle_count(call, &asked.count, asked.from, asked.flags));
    if (asked.flag_size == 0 && ofz_buffer_of(asked.flags))
        asked.flag_size = ofz_buffer_of(asked.flags)->type.size;
    TRY(check_sizes(call, &asked));
    TRY(ofz_call_check_array(call, "from", asked.from, element, asked.count));
    TRY(ofz_call_check_array(call, "flags", asked.flags,
                             (offze_type){"flags", .size = asked.flag_size}, asked.count));
    if (!ofz_is_aligned(asked.flags, asked.flag_size))
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_POINTER,
                             "'s `flags` are not aligned to their %zu bytes", asked.flag_size);
    TRY(ofz_call_check_array(call, "to", asked.to, element, asked.count));
    TRY(ofz_call_check_index(call, "device_result", asked.device_result));
    const ofz_operand operands[] = {{"to", asked.to, asked.count * element.size},
                                    {"device_result", asked.device_result, sizeof(uint64_t)},
                                    {"from", asked.from, asked.count * element.size},
                                    {"flags", asked.flags, asked.count * asked.flag_size}};
    for (size_t written = 0; written < 2; written++)
        for (size_t other = written + 1; other < sizeof operands / sizeof *operands; other++)
            TRY(ofz_call_check_apart(call, operands[written], operands[other]));
    TRY(ofz_call_check_host_result(call, asked.result));
    return enqueue(call, &asked);
}

offze_status offze_queue_select(offze_queue *queue, const offze_selection *selection)
{
    return ofz_call_run("selection", queue, selection, sizeof *selection, check_and_select);
}
