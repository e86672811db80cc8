#include "driver/strict/run/engine.h"

#include <sched.h>

#include "base/clock.h"
#include "driver/strict/state/guard.h"
#include "driver/strict/state/strays.h"
#include "ze/api.h"

static ze_command_list_handle_t list;
static uint64_t issued, finished;

/* Threads share one event to wait on. It is moved up when none of them is using it. */
static ze_event_pool_handle_t marker_pool;
static ze_event_handle_t marker;
static uint64_t marker_ticket;
static size_t marker_users;

ze_result_t ofz_strict_start_engine(void)
{
    const ze_command_queue_desc_t list_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                               .flags = OFZ_ZE_QUEUE_FLAG_IN_ORDER,
                                               .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    const ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                            .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                            .count = 1};
    const ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                  .signal = ZE_EVENT_SCOPE_FLAG_HOST};
    const ze_dditable_t *ze = &ofz_real.ze;
    OFZ_ZE_TRY(
        ze->CommandList.pfnCreateImmediate(ofz_real.context, ofz_real.device, &list_desc, &list));
    OFZ_ZE_TRY(ze->EventPool.pfnCreate(ofz_real.context, &pool_desc, 0, NULL, &marker_pool));
    return ze->Event.pfnCreate(marker_pool, &desc, &marker);
}

static void note_finished(uint64_t ticket)
{
    finished = OFZ_MAX(finished, ticket);
    if (finished < issued)
        return;
    ofz_strict_report_strays();
    ofz_strict_close_all_memory();
}

void ofz_strict_finish(void)
{
    if (finished < issued)
        ofz_strict_fail_later(ofz_real.list_synchronize(list, UINT64_MAX));
    note_finished(issued);
}

void ofz_strict_finish_through(uint64_t ticket)
{
    if (finished < ticket)
        ofz_strict_finish();
}

static ze_result_t move_marker(void)
{
    OFZ_ZE_TRY(ofz_real.ze.Event.pfnHostReset(marker));
    OFZ_ZE_TRY(ofz_real.ze.CommandList.pfnAppendBarrier(list, marker, 0, NULL));
    marker_ticket = issued;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t await_marker(uint64_t deadline)
{
    uint64_t now = ofz_now(), timeout = deadline > now ? deadline - now : 0;
    marker_users++;
    ofz_strict_unlock();
    ze_result_t result =
        ofz_real.ze.Event.pfnHostSynchronize(marker, deadline == UINT64_MAX ? deadline : timeout);
    ofz_strict_lock();
    marker_users--;
    if (result == ZE_RESULT_SUCCESS)
        note_finished(marker_ticket);
    return result;
}

ze_result_t ofz_strict_await_ticket(uint64_t ticket, uint64_t deadline)
{
    while (finished < ticket) {
        if (marker_ticket > finished) {
            OFZ_ZE_TRY(await_marker(deadline));
        } else if (marker_users == 0) {
            OFZ_ZE_TRY(move_marker());
        } else {
            ofz_strict_unlock();
            sched_yield();
            ofz_strict_lock();
        }
    }
    return ZE_RESULT_SUCCESS;
}

ze_command_list_handle_t ofz_strict_engine_list(void)
{
    return list;
}

uint64_t ofz_strict_last_ticket(void)
{
    return issued;
}

uint64_t ofz_strict_issue_ticket(void)
{
    return ++issued;
}
