/* The one table of a driver's entry points, which the exported getters copy from. */
#ifndef OFZ_DRIVER_ENTRY_POINTS_H
#define OFZ_DRIVER_ENTRY_POINTS_H

#include <level_zero/ze_ddi.h>
#include <string.h>

#include "ze/recent.h"

typedef struct ofz_entry_points {
    ze_dditable_t ze; /* no entry of API 1.4 is NULL */
    /* Later ones, which older headers have no place for. */
#define OFZ_MEMBER(table, prefix, member, index, minor) ofz_##prefix##member *prefix##member;
    OFZ_ZE_RECENT_FUNCTIONS(OFZ_MEMBER)
#undef OFZ_MEMBER
} ofz_entry_points;

/* Answers zeDriverGetExtensionFunctionAddress, for the two functions that are in no table. */
static inline ze_result_t ofz_give_import_function(const char *name,
                                                   ofz_zexDriverImportExternalPointer *import,
                                                   ofz_zexDriverReleaseImportedPointer *release,
                                                   void **address)
{
    if (strcmp(name, "zexDriverImportExternalPointer") == 0)
        memcpy(address, &import, sizeof import);
    else if (strcmp(name, "zexDriverReleaseImportedPointer") == 0)
        memcpy(address, &release, sizeof release);
    else
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    return ZE_RESULT_SUCCESS;
}

/* Each object's file fills in its own. */
void ofz_add_driver_entries(ofz_entry_points *table);
void ofz_add_device_entries(ofz_entry_points *table);
void ofz_add_context_entries(ofz_entry_points *table);
void ofz_add_memory_entries(ofz_entry_points *table);
void ofz_add_event_entries(ofz_entry_points *table);
void ofz_add_queue_entries(ofz_entry_points *table);
void ofz_add_list_entries(ofz_entry_points *table);
void ofz_add_append_entries(ofz_entry_points *table);
void ofz_add_mutation_entries(ofz_entry_points *table);
void ofz_add_module_entries(ofz_entry_points *table);
void ofz_add_kernel_entries(ofz_entry_points *table);

#endif
