/* What each work-item of sub_group.cl reports. */
#ifndef TEST_KERNEL_SUB_GROUP_REPORT_H
#define TEST_KERNEL_SUB_GROUP_REPORT_H

typedef struct sub_group_report {
    long lane, id, size, max_size, count;
    long sum, least_so_far, most_before, from_last, all, any;
    long from_neighbour, from_below;
    long ballot, odd_sum, odd_before, first_odd, is_elected; /* among those with odd values */
} sub_group_report;

#endif
