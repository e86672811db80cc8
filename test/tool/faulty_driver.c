/* The CPU driver, with a fault in its mutable lists: a change is lost, or with FAULT=crash it ends
 * the process. Every other entry point is found in the real driver, which this links. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "ze/api.h"

static ze_result_t lose_change(void)
{
    const char *fault = getenv("FAULT");
    if (fault && strcmp(fault, "crash") == 0)
        abort();
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetCommandListExpProcAddrTable(ze_api_version_t version, ofz_ze_function *table)
{
    void *real = dlopen(CPU_DRIVER, RTLD_NOW);
    ofz_ze_table_getter *get;
    ofz_ze ze;
    *(void **)&get = dlsym(real, __func__);
    ofz_ze_fill_from_driver(&ze, real);
    ze_result_t result = get(version, table);
    for (size_t i = 0; i < OFZ_ZE_TABLE_ROOM; i++)
        if (table[i] == (ofz_ze_function)ze.zeCommandListUpdateMutableCommandsExp)
            table[i] = (ofz_ze_function)lose_change;
    return result;
}
