#include "runtime/program/guard.h"

#include "guard.offze.h"
#include "guard_shape.h"
#include "runtime/check.h"
#include "runtime/program/dispatch.h"
#include "runtime/program/own_kernel.h"

offze_status ofz_guard_get_binding(ofz_stream *stream, ofz_binding **visitor)
{
    static ofz_own_kernel own = {guard_get_program, .name = "visit_zones"};
    offze_kernel *kernel;
    OFZ_TRY(ofz_own_kernel_get(&own, &kernel));
    return ofz_binding_get(kernel, stream, visitor);
}

static offze_status visit(ofz_binding *visitor, const ofz_guard *guard, const ofz_value *arguments,
                          const void *record, ofz_list *list)
{
    static const ofz_geometry one_group = {.grouping.local = {OFZ_GUARD_ITEMS, 1, 1},
                                           .groups = {1, 1, 1}};
    ofz_value values[] = {
        arguments[guard->argument], ofz_plain_value(&guard->before, sizeof guard->before),
        ofz_plain_value(&guard->after, sizeof guard->after), ofz_pointer_value(record)};
    return ofz_dispatch_append(&(ofz_dispatch){visitor, values, .geometry = one_group}, list, NULL);
}

offze_status ofz_guard_append_painting(ofz_binding *visitor, const ofz_guard *guard,
                                       const ofz_value *arguments, ofz_list *list)
{
    return visit(visitor, guard, arguments, NULL, list);
}

static void explain(const ofz_report *report)
{
    const ofz_stray *stray = (const ofz_stray *)report->record;
    const char *subject = report->subject;
    ofz_error_set(OFFZE_ERROR_KERNEL_FAILED, 0, "%s, at byte offset %ld", subject, stray->offset);
    if (ofz_check_is_news(subject)) /* a loop would print the same at every turn */
        ofz_check_report(OFFZE_ERROR_KERNEL_FAILED);
}

offze_status ofz_guard_append_inspection(ofz_binding *visitor, const ofz_guard *guard,
                                         const ofz_value *arguments, ofz_list *list)
{
    ofz_report *report;
    OFZ_TRY(ofz_report_take(&visitor->device->reports, &list->reports, &report));
    report->explain = explain;
    report->subject = guard->subject;
    return visit(visitor, guard, arguments, report->record, list);
}
