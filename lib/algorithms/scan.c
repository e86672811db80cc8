#include "algorithms/shares.h"
#include "scan.offze.h"

static const char *variant_for(const offze_scan *scan)
{
    static const char *const variants[2][2][2] = {
        {{"uint_sum", "uint_min"}, {"ulong_sum", "ulong_min"}},
        {{"float_sum", "float_min"}, {"double_sum", "double_min"}}};
    return variants[scan->type.kind == OFFZE_TYPE_FLOAT][scan->type.size == sizeof(uint64_t)]
                   [scan->operation != OFFZE_SUM];
}

/* The bits to invert, so that the wanted extreme is the least of the variant's numbers. */
static uint64_t flip_for(const offze_scan *scan)
{
    const uint64_t sign = ofz_sign_bit(scan->type);
    if (scan->type.kind == OFFZE_TYPE_FLOAT)
        return scan->operation == OFFZE_MAX ? sign : 0;
    return scan->operation == OFFZE_MAX ? ~sign : sign;
}

static offze_status enqueue(ofz_call *call, const offze_scan *scan)
{
    enum { MOST_ROUNDS = 3 }; /* more would leave the cache before they are read again */
    const size_t per_round = OFZ_SCAN_VECTORS * (OFZ_VECTOR_BYTES / scan->type.size);
    const ofz_scan_plan plan = {ofz_call_cut_for_tree(call, scan->count, per_round, MOST_ROUNDS),
                                flip_for(scan), scan->exclusive};
    const offze_nd_range range = ofz_call_range_of_groups(call, plan.portions.cut.number);
    offze_arg board;
    TRY(ofz_call_take_tree(call, plan.portions, &board));
    return (scan_portions_launch)(call->queue, &range, variant_for(scan), scan->from, scan->to,
                                  board, OFFZE_VALUE(ofz_scan_plan, plan));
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
    return scan.count ? enqueue(call, &scan) : OFFZE_OK;
}

offze_status offze_queue_scan(offze_queue *queue, const offze_scan *scan)
{
    return ofz_call_run("scan", queue, scan, sizeof *scan, check_and_scan);
}
