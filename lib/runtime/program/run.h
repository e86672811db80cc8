/* A run is a row of dispatches that a step has held back, with copies of their values. */
#ifndef OFZ_RUNTIME_PROGRAM_RUN_H
#define OFZ_RUNTIME_PROGRAM_RUN_H

#include "runtime/program/dispatch.h"

enum { OFZ_RUN_MAX_DISPATCHES = 1024, OFZ_RUN_MAX_BYTES = 256 << 10 };

/* Zeros are an empty one. */
typedef struct ofz_dispatch_run {
    OFZ_VECTOR(ofz_dispatch) dispatches;
    OFZ_VECTOR(char) bytes; /* their values, each row followed by the bytes of its large ones */
    uint64_t hash;          /* of all that a list cannot change */
} ofz_dispatch_run;

/* False if the run is full, memory is short, or the dispatch cannot be kept in a list. */
bool ofz_run_add(ofz_dispatch_run *run, const ofz_dispatch *dispatch);
void ofz_run_clear(ofz_dispatch_run *run);
void ofz_run_free(ofz_dispatch_run *run);

/* The count of pointers in which `wanted` differs from `held`, or SIZE_MAX if they differ in what a
 * list cannot change. The bindings of `held` need no longer exist. */
size_t ofz_run_count_moves(const ofz_dispatch_run *held, const ofz_dispatch_run *wanted);

/* With `ids`, the list is mutable and each dispatch gets one. */
offze_status ofz_run_append(const ofz_dispatch_run *run, ofz_list *list, uint64_t *ids);

typedef OFZ_VECTOR(ofz_ze_mutation) ofz_changes;

/* Makes the closed and idle list of `held` that of `wanted`. `changes` is room to work in. */
offze_status ofz_run_update(const ofz_dispatch_run *held, const ofz_dispatch_run *wanted,
                            const ofz_list *list, const uint64_t *ids, ofz_changes *changes);

#endif
