/* Which allocation a pointer belongs to, among those that users were given. Buffers' own memory has
 * no record here. */
#ifndef OFZ_RUNTIME_MEMORY_REGISTRY_H
#define OFZ_RUNTIME_MEMORY_REGISTRY_H

#include "runtime/memory/allocation.h"

/* An allocation may be borrowed several times, and is known until it has been given back as often.
 */
offze_status ofz_registry_add(const ofz_allocation *allocation);
void ofz_registry_remove(const ofz_allocation *allocation);
void ofz_registry_give_back(const ofz_allocation *allocation);

/* It finds retired allocations too. */
bool ofz_registry_find(const void *pointer, ofz_allocation *allocation);

/* The same, and adds to the allocation's users. */
bool ofz_registry_note_users(const void *pointer, uint64_t users, ofz_allocation *allocation);

/* Marks it as retired, and brings its users up to date. False if another thread was first. */
bool ofz_registry_retire(ofz_allocation *allocation);

#endif
