/* The entry table of the first driver that works, as the library sees it. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "faults/fault.h"
#include "ze/api.h"

__typeof__(ofz_ze_fill_from_driver) __real_ofz_ze_fill_from_driver, __wrap_ofz_ze_fill_from_driver,
    __real_ofz_ze_fill_from_loader, __wrap_ofz_ze_fill_from_loader;

/* Every entry point takes at most 12 integers or pointers, and the caller cleans them up, so one
 * signature passes on the arguments of any. */
#define PARAMETERS                                                                                 \
    void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j,      \
        void *k, void *l
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l
typedef ze_result_t (*entry_point)(PARAMETERS);

static ofz_ze real;
static atomic_long live;

long live_level_zero_objects(void)
{
    return live;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct immediate_list {
    ze_command_list_handle_t handle;
    ze_context_handle_t context;
} lists[256];

/* Finds the entry of `handle`, of which NULL has the unused ones, and may replace it. */
static struct immediate_list look_up(void *handle, const struct immediate_list *replacement)
{
    struct immediate_list found = {0};
    pthread_mutex_lock(&lock);
    for (struct immediate_list *it = lists; it < lists + sizeof lists / sizeof *lists; it++)
        if (it->handle == handle) {
            found = *it;
            *it = replacement ? *replacement : found;
            break;
        }
    pthread_mutex_unlock(&lock);
    return found;
}

static void drain(struct immediate_list list)
{
    const ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                            .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                            .count = 1};
    const ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                  .signal = ZE_EVENT_SCOPE_FLAG_HOST};
    ze_event_pool_handle_t pool;
    ze_event_handle_t event;
    if (list.handle && (real.zeEventPoolCreate(list.context, &pool_desc, 0, NULL, &pool) ||
                        real.zeEventCreate(pool, &desc, &event) ||
                        real.zeCommandListAppendBarrier(list.handle, event, 0, NULL) ||
                        real.zeEventHostSynchronize(event, UINT64_MAX) ||
                        real.zeEventDestroy(event) || real.zeEventPoolDestroy(pool)))
        abort();
}

/* Nothing runs on a lost device. So that this holds for one that only pretends, a device that is
 * going to be lost finishes each command before the call returns. */
static void finish_at_once(const char *name, void *handle)
{
    if (strstr(name, "Append"))
        drain(look_up(handle, NULL));
    else if (strstr(name, "Execute") && real.zeCommandQueueSynchronize(handle, UINT64_MAX))
        abort();
}

static ze_result_t intercept(const char *name, ofz_ze_function function, PARAMETERS)
{
    const bool creates = strstr(name, "Create") || strstr(name, "zeMemAlloc");
    const bool destroys = strstr(name, "Destroy") || strstr(name, "zeMemFree");
    const bool is_lost = fault_current_mode() == LOSE_DEVICE;
    const bool fails = fault_strikes(LEVEL_ZERO, name);
    const ze_result_t failure = is_lost ? ZE_RESULT_ERROR_DEVICE_LOST : ZE_RESULT_ERROR_UNKNOWN;

    /* A destroy or a wait that fails has still happened: its caller could do nothing about it. */
    if (fails && !destroys && (is_lost || !strstr(name, "Synchronize")))
        return failure;
    if (!strcmp(name, "zeCommandListDestroy"))
        look_up(a, &(struct immediate_list){0});
    const ze_result_t result = ((entry_point)function)(ARGUMENTS);
    if (!strcmp(name, "zeModuleCreate") && e && *(void **)e)
        live++; /* the build log */
    if (result != ZE_RESULT_SUCCESS)
        return result;
    live += creates - destroys;
    if (!strcmp(name, "zeCommandListCreateImmediate"))
        look_up(NULL, &(struct immediate_list){*(void **)d, a});
    if (is_lost)
        finish_at_once(name, a);
    return fails ? failure : result;
}

#define DEFINE(table, prefix, member)                                                              \
    static ze_result_t faulty_##prefix##member(PARAMETERS)                                         \
    {                                                                                              \
        return intercept(#prefix #member, (ofz_ze_function)real.prefix##member, ARGUMENTS);        \
    }
OFZ_ZE_FUNCTIONS(DEFINE)
#define DEFINE_RECENT(table, prefix, member, index, minor) DEFINE(table, prefix, member)
OFZ_ZE_RECENT_FUNCTIONS(DEFINE_RECENT)

static void interpose(ofz_ze *ze)
{
    static ofz_ze *chosen;
    if (chosen ? ze != chosen : ze->zeInit(0) != ZE_RESULT_SUCCESS)
        return;
    chosen = ze;
    real = *ze;
#define REPLACE(table, prefix, member)                                                             \
    ze->prefix##member = (__typeof__(ze->prefix##member))(ofz_ze_function)faulty_##prefix##member;
    OFZ_ZE_FUNCTIONS(REPLACE)
#define REPLACE_RECENT(table, prefix, member, index, minor)                                        \
    if (OFZ_ZE_HAS(ze, prefix##member))                                                            \
    REPLACE(table, prefix, member)
    OFZ_ZE_RECENT_FUNCTIONS(REPLACE_RECENT)
    /* Its failure is final, and means only that the driver is absent. */
    ze->zeInit = real.zeInit;
}

void __wrap_ofz_ze_fill_from_driver(ofz_ze *ze, void *library)
{
    __real_ofz_ze_fill_from_driver(ze, library);
    interpose(ze);
}

void __wrap_ofz_ze_fill_from_loader(ofz_ze *ze, void *library)
{
    __real_ofz_ze_fill_from_loader(ze, library);
    interpose(ze);
}
