/* The one table of a driver's entry points, which the exported getters copy from. */
#ifndef OFZ_DRIVER_ENTRY_POINTS_H
#define OFZ_DRIVER_ENTRY_POINTS_H

#include <level_zero/ze_ddi.h>

typedef struct ofz_entry_points {
    ze_dditable_t ze; /* no entry of API 1.4 is NULL */
    /* Those of API 1.6, which older headers have no place for. They may be NULL. */
    ze_result_t (*list_host_synchronize)(ze_command_list_handle_t list, uint64_t timeout);
    ze_result_t (*get_last_error_description)(ze_driver_handle_t driver, const char **text);
} ofz_entry_points;

/* Each object's file fills in its own. */
void ofz_add_driver_entries(ofz_entry_points *table);
void ofz_add_device_entries(ofz_entry_points *table);
void ofz_add_context_entries(ofz_entry_points *table);
void ofz_add_memory_entries(ofz_entry_points *table);
void ofz_add_event_entries(ofz_entry_points *table);
void ofz_add_queue_entries(ofz_entry_points *table);
void ofz_add_list_entries(ofz_entry_points *table);
void ofz_add_append_entries(ofz_entry_points *table);
void ofz_add_module_entries(ofz_entry_points *table);
void ofz_add_kernel_entries(ofz_entry_points *table);

#endif
