/* A task is a command, or another step of a stream, as the team of threads takes it. */
#ifndef OFZ_DRIVER_CPU_TASK_H
#define OFZ_DRIVER_CPU_TASK_H

#include "cpu_launch.h"
#include "driver/common/backend.h"

enum { OFZ_CACHE_LINE = 64, OFZ_TASK_ALIGNMENT = 128 /* of OpenCL's widest type */ };

/* A place in the team, with the memory that the thread there lends to kernels. */
typedef struct ofz_cpu_seat {
    uint32_t number;
    ofz_cpu_room *room;               /* or NULL */
    size_t room_bytes;                /* with what its pointers point to */
    unsigned long long ids_are_of[3]; /* the group size for which the room's ids are filled in */
} ofz_cpu_seat;

typedef struct ofz_cpu_task ofz_cpu_task;

typedef struct ofz_cpu_task_type {
    /* Runs the units from `first` up to `end`. False if memory ran out. NULL for a task of no
     * units. */
    bool (*run)(const ofz_cpu_task *task, ofz_cpu_seat *seat, uint64_t first, uint64_t end);
    /* Both are optional, and are called with the team's lock. A task starts once it may. */
    bool (*may_start)(const ofz_cpu_task *task);
    void (*end)(const ofz_cpu_task *task);
} ofz_cpu_task_type;

struct ofz_cpu_task {
    ofz_cpu_task *next;
    size_t capacity; /* of `bytes` */
    const ofz_cpu_task_type *type;
    uint64_t unit_count; /* they may run in any order, and at once */
    size_t stack_bytes;  /* that a unit is known to need */
    union {
        struct {
            ofz_cpu_launch launch;
            const ofz_cpu_entry *entry;
            ofz_cpu_runner *runner;
            size_t local_bytes, frame_bytes;
            bool prints;
        };
        struct {
            ofz_copy_command copy;
            uint64_t pieces_per_row, pieces_per_unit;
        };
        ofz_fill_command fill;
        ofz_backend_marker *marker;
    };
    _Alignas(OFZ_TASK_ALIGNMENT) unsigned char bytes[]; /* arguments, or a pattern */
};

#endif
