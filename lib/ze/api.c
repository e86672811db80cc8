#include "ze/api.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include <level_zero/ze_ddi.h>

#include "base/vector.h"

/* In the order of ofz_ze's members. */
static const struct entry {
    const char *name, *table;
    size_t offset_in_table;
} entries[] = {
#define ENTRY(table, prefix, member)                                                               \
    {#prefix #member, #table, offsetof(__typeof__(((ze_dditable_t *)0)->table), pfn##member)},
    OFZ_ZE_FUNCTIONS(ENTRY)
#undef ENTRY
#define ENTRY(table, prefix, member, index, minor)                                                 \
    {#prefix #member, #table, (index) * sizeof(ofz_ze_function)},
        OFZ_ZE_RECENT_FUNCTIONS(ENTRY)
#undef ENTRY
};

_Static_assert(sizeof(ofz_ze) == OFZ_COUNT(entries) * sizeof(ofz_ze_function), "one slot an entry");

/* The caller cleans up the arguments on every ABI that has Level Zero, so one function stands in
 * for any. */
static ze_result_t unsupported(void)
{
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

bool ofz_ze_is_present(ofz_ze_function function)
{
    return function != (ofz_ze_function)unsupported;
}

static void set_entry(ofz_ze *ze, size_t index, const void *address_of_function)
{
    ofz_ze_function function;
    memcpy(&function, address_of_function, sizeof function);
    if (!function)
        function = (ofz_ze_function)unsupported;
    memcpy((char *)ze + index * sizeof function, &function, sizeof function);
}

void ofz_ze_fill_from_loader(ofz_ze *ze, void *library)
{
    for (size_t i = 0; i < OFZ_COUNT(entries); i++) {
        void *symbol = dlsym(library, entries[i].name);
        set_entry(ze, i, &symbol);
    }
}

static void get_table(void *library, const char *table_name, ofz_ze_function *room)
{
    char name[64];
    snprintf(name, sizeof name, "zeGet%sProcAddrTable", table_name);
    void *symbol = dlsym(library, name);
    ofz_ze_table_getter *getter;
    memcpy(&getter, &symbol, sizeof getter);
    memset(room, 0, OFZ_ZE_TABLE_ROOM * sizeof *room);
    if (getter)
        getter(OFZ_ZE_RECENT_VERSION, room);
}

void ofz_ze_fill_from_driver(ofz_ze *ze, void *library)
{
    ofz_ze_function room[OFZ_ZE_TABLE_ROOM];
    for (size_t i = 0; i < OFZ_COUNT(entries); i++) {
        if (i == 0 || strcmp(entries[i].table, entries[i - 1].table) != 0)
            get_table(library, entries[i].table, room);
        set_entry(ze, i, (char *)room + entries[i].offset_in_table);
    }
}

ofz_ze_function ofz_ze_find(const ofz_ze *ze, const char *name)
{
    ofz_ze_function function = NULL;
    for (size_t i = 0; i < OFZ_COUNT(entries) && !function; i++)
        if (strcmp(entries[i].name, name) == 0)
            memcpy(&function, (const char *)ze + i * sizeof function, sizeof function);
    return function;
}
