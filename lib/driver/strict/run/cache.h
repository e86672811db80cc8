/* The device's cache: writes to memory that the host can reach, kept from it until an event with
 * host scope, a fence or a synchronization flushes them. */
#ifndef OFZ_STRICT_CACHE_H
#define OFZ_STRICT_CACHE_H

#include "driver/strict/run/command.h"

/* Keeps back what a job is about to write, where that is possible. */
void ofz_strict_hold_writes(const strict_job *job);

/* The address at which the job is to make this access. */
unsigned char *ofz_strict_address_for(const strict_job *job, const strict_access *access);

/* A cache may evict at any time, so flushing more than was asked for is never wrong. */
void ofz_strict_flush_writes_of(strict_set *jobs);
void ofz_strict_flush_writes_to(const strict_allocation *allocation);
void ofz_strict_flush_writes_for(const strict_command *command);

#endif
