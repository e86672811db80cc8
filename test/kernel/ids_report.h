/* What each work-item of ids.cl says of itself. */
#ifndef OFZ_TEST_KERNEL_IDS_REPORT_H
#define OFZ_TEST_KERNEL_IDS_REPORT_H

typedef struct report {
    unsigned id[3]; /* get_global_id */
    unsigned global_linear, local_linear, group_linear, local_linear_of_group;
    unsigned global_count, local_count, group_count;
    unsigned inverse[3]; /* of global_linear */
} report;

#endif
