#include "algorithms/scan.h"
#include "select.offze.h"

static offze_status enqueue(ofz_call *call, const offze_selection *asked)
{
    static const char *const variants[] = {
        [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    const char *variant = variants[asked->flag_size];
    const offze_buffer_info *flags = ofz_buffer_of(asked->flags);
    const bool has_sign = flags && flags->type.kind == OFFZE_TYPE_FLOAT;
    const ofz_select_plan plan = {ofz_call_cut(call, asked->count),
                                  asked->type.size / sizeof(uint32_t),
                                  .flag_bits = ~((uint64_t)has_sign << (8 * asked->flag_size - 1))};
    const offze_nd_range range = ofz_call_range_for(call, plan.chunks);
    const offze_arg numbers = OFFZE_VALUE(ofz_select_plan, plan);
    offze_arg ends;
    TRY(ofz_call_take_scratch(call, plan.chunks.number * sizeof(uint64_t), &ends));
    TRY((select_count_launch)(call->queue, &range, variant, asked->flags, ends, numbers));
    TRY(ofz_enqueue_scan(
        call, OFFZE_SCAN(uint64_t, .from = ends, .to = ends, .count = plan.chunks.number)));
    TRY((select_copy_launch)(call->queue, &range, variant, asked->from, asked->flags, asked->to,
                             ends, ofz_or_null(asked->device_result), numbers));
    if (!asked->result)
        return OFFZE_OK;

    const uint64_t *total = (const uint64_t *)ends.data + plan.chunks.number - 1;
    TRY(offze_queue_copy_at(call->queue, asked->result, total, sizeof *total, call->site));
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
