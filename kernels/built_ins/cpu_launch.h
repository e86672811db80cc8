/* What the CPU driver and the code of its native images agree on. Both are compiled with this file,
 * so a change to it needs a new version of the images. */
#ifndef OFZ_KERNELS_BUILT_INS_CPU_LAUNCH_H
#define OFZ_KERNELS_BUILT_INS_CPU_LAUNCH_H

/* A gang is the work-items that go through a kernel together, each in a lane of the processor's
 * vectors. It is a part of a row, or a sub-group in a kernel that uses those. */
enum { OFZ_CPU_NARROWEST_GANG = 8, OFZ_CPU_GANG_WIDTH = 16, OFZ_CPU_WIDEST_GANG = 32 };

enum { OFZ_CPU_MAX_GROUP_SIZE = 4096, OFZ_CPU_ROOM_ALIGNMENT = 4096 };

typedef struct ofz_cpu_launch {
    unsigned long long group_count[3], group_size[3], offset[3];
    unsigned dimensions, sub_group_size;
    unsigned char *arguments; /* as the kernel's signature lays them out */
    unsigned char *data;      /* the module's */
} ofz_cpu_launch;

/* What a thread lends to the groups that it runs. */
typedef struct ofz_cpu_room {
    unsigned char *local;  /* the kernel's local variables, and then its local arguments */
    unsigned char *frames; /* one for each gang if the kernel stops, and otherwise one */
    /* Where gangs are sub-groups, each local linear id's three local ids. */
    unsigned ids[3][OFZ_CPU_MAX_GROUP_SIZE + OFZ_CPU_WIDEST_GANG];
    unsigned long long totals[2][16]; /* of work-group functions, by turn and by component */
} ofz_cpu_room;

/* Runs the groups whose linear ids are from `first` up to `end`. */
typedef void ofz_cpu_runner(const ofz_cpu_launch *launch, ofz_cpu_room *room,
                            unsigned long long first, unsigned long long end);

enum { OFZ_CPU_TRIALS = 8 };

/* In each trial, some groups run as gangs and their neighbours as items. */
typedef struct ofz_cpu_contest {
    unsigned started, ended, items_have_won;
    float leads[OFZ_CPU_TRIALS]; /* how much sooner each item was done alone, in nanoseconds */
} ofz_cpu_contest;

/* What an image exports for each kernel. */
typedef struct ofz_cpu_entry {
    ofz_cpu_runner *run_items, *run_gangs; /* either may be missing */
    unsigned long long local_bytes, frame_bytes;
    unsigned width; /* of a gang */
    /* The shortest row for which gangs are faster; 0 if only a lone work-item can do without. */
    unsigned shortest_row;
    unsigned has_sub_groups, stops;
    unsigned takes_lock;      /* then its work-items cannot run in step */
    ofz_cpu_contest *contest; /* if either runner may be used, and both give the same bits */
} ofz_cpu_entry;

#endif
