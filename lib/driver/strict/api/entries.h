/* Each file of this folder replaces its own entry points. */
#ifndef OFZ_STRICT_ENTRIES_H
#define OFZ_STRICT_ENTRIES_H

#include "driver/common/entry_points.h"

void ofz_strict_wrap_devices(ze_dditable_t *table);
void ofz_strict_wrap_contexts(ze_dditable_t *table);
void ofz_strict_wrap_memory(ze_dditable_t *table);
void ofz_strict_wrap_modules(ze_dditable_t *table);
void ofz_strict_wrap_kernels(ze_dditable_t *table);
void ofz_strict_wrap_events(ofz_entry_points *entries);
void ofz_strict_wrap_mutations(ofz_entry_points *table);
void ofz_strict_wrap_queues(ofz_entry_points *entries);
void ofz_strict_wrap_appends(ze_dditable_t *table);
void ofz_strict_wrap_transfers(ze_dditable_t *table);
void ofz_strict_wrap_lists(ofz_entry_points *table);

/* The functions that are in no table. */
ze_result_t ofz_strict_give_import_function(const char *name, void **address);
ofz_zeOffzeTitleNextLaunch ofz_strict_title_next_launch;

#endif
