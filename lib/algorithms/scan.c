#include "algorithms/scan.h"

#include "scan.offze.h"

_Static_assert(OFZ_SUM == (int)OFFZE_SUM && OFZ_MIN == (int)OFFZE_MIN &&
                   OFZ_MAX == (int)OFFZE_MAX && OFZ_DOT == (int)OFFZE_DOT,
               "the kernels take an offze_operation");

offze_status ofz_enqueue_scan(ofz_call *call, const offze_scan *scan)
{
    const ofz_scan_plan plan = {ofz_call_cut(call, scan->count), scan->operation, scan->exclusive};
    const offze_nd_range range = ofz_call_range_for(call, plan.chunks);
    const offze_arg numbers = OFFZE_VALUE(ofz_scan_plan, plan);
    offze_arg starts = OFFZE_POINTER(NULL);
    const char *variant;
    TRY(ofz_call_check_number(call, scan->type, &variant));

    if (plan.chunks.number > 1) {
        TRY(ofz_call_take_scratch(call, plan.chunks.number * scan->type.size, &starts));
        TRY((scan_totals_launch)(call->queue, &range, variant, scan->from, starts, numbers));
        TRY(ofz_enqueue_scan(call, &(offze_scan){.type = scan->type,
                                                 .operation = scan->operation,
                                                 .from = starts,
                                                 .to = starts,
                                                 .count = plan.chunks.number,
                                                 .exclusive = true}));
    }
    return (scan_chunks_launch)(call->queue, &range, variant, scan->from, scan->to, starts,
                                numbers);
}

static offze_status check_and_scan(ofz_call *call, const void *desc)
{
    offze_scan scan = *(const offze_scan *)desc;
    const char *variant;
    scan.to = scan.to.kind == OFFZE_ARG_NONE ? scan.from : scan.to;
    TRY(ofz_call_settle_count(call, &scan.count, scan.from, scan.to));
    if (scan.operation != OFFZE_SUM && scan.operation != OFFZE_MIN && scan.operation != OFFZE_MAX)
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_ARGUMENT,
                             "'s operation is %d, not a sum, min or max", scan.operation);
    TRY(ofz_call_check_number(call, scan.type, &variant));
    TRY(ofz_call_check_array(call, "from", scan.from, scan.type, scan.count));
    TRY(ofz_call_check_array(call, "to", scan.to, scan.type, scan.count));
    const ofz_operand from = {"from", scan.from, scan.count * scan.type.size},
                      to = {"to", scan.to, from.bytes};
    if (ofz_operands_overlap(from, to) &&
        !ofz_operands_overlap((ofz_operand){"", scan.from, 1}, (ofz_operand){"", scan.to, 1}))
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_ARGUMENT,
                             "'s `to` overlaps a part of its `from`");
    return scan.count ? ofz_enqueue_scan(call, &scan) : OFFZE_OK;
}

offze_status offze_queue_scan(offze_queue *queue, const offze_scan *scan)
{
    return ofz_call_run("scan", queue, scan, sizeof *scan, check_and_scan);
}
