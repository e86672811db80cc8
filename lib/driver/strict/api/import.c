#include "driver/strict/api/import.h"

#include "base/intervals.h"
#include "driver/strict/api/entries.h"
#include "driver/strict/state/allocation.h"
#include "driver/strict/state/profile.h"

typedef struct strict_import {
    strict_object object;
    ofz_interval bytes;
} strict_import;

static ofz_intervals imports;

static strict_import *find(const void *start, size_t size)
{
    char *bytes = ofz_intervals_find(&imports, (uintptr_t)start, (uintptr_t)start + size, NULL);
    return bytes ? (strict_import *)(bytes - offsetof(strict_import, bytes)) : NULL;
}

strict_object *ofz_strict_import_at(const void *address)
{
    return (strict_object *)find(address, 1);
}

static void dispose(void *object)
{
    ofz_intervals_remove(&imports, &((strict_import *)object)->bytes);
}

static ze_result_t import(ze_driver_handle_t driver, void *start, size_t size)
{
    STRICT_CALL(zexDriverImportExternalPointer);
    STRICT_RULE(driver == ofz_real.driver, INVALID_NULL_HANDLE, "the handle is no driver");
    STRICT_REQUIRE(start);
    const strict_import *around = find(start, 1);
    if (around && size <= around->bytes.end - (uintptr_t)start)
        return ZE_RESULT_SUCCESS; /* imports are not counted, and the first release ends both */
    OFZ_ZE_CHECK(size > 0 && !find(start, size) && !ofz_strict_allocation_at(start),
                 INVALID_ARGUMENT);
    strict_import *made;
    STRICT_CREATE(made, STRICT_IMPORT, sizeof *made, NULL, dispose);
    made->bytes = (ofz_interval){.begin = (uintptr_t)start, .end = (uintptr_t)start + size};
    ofz_intervals_add(&imports, &made->bytes);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t release(ze_driver_handle_t driver, void *start)
{
    STRICT_CALL(zexDriverReleaseImportedPointer);
    STRICT_RULE(driver == ofz_real.driver, INVALID_NULL_HANDLE, "the handle is no driver");
    const strict_import *found = find(start, 1);
    STRICT_RULE(found && found->bytes.begin == (uintptr_t)start, INVALID_ARGUMENT,
                "%p is not the start of imported memory", start);
    return ofz_strict_destroy(found, STRICT_IMPORT);
}

ze_result_t ofz_strict_give_import_function(const char *name, void **address)
{
    OFZ_ZE_CHECK(strict_has_api(15), INVALID_ARGUMENT);
    return ofz_give_import_function(name, import, release, address);
}
