/* Compares ze/recent.h with Level Zero's own headers, where those are new enough. */
#include <level_zero/ze_ddi.h>
#include <stdio.h>

#include "ze/api.h"
#include "ze/recent.h"

#if defined(ZE_API_VERSION_CURRENT_M) && ZE_API_VERSION_CURRENT_M >= ZE_MAKE_VERSION(1, 15)

#include <string.h>

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours)
#define SAME_MEMBER(ours, theirs, member)                                                          \
    SAME(offsetof(ours, member), offsetof(theirs, member));                                        \
    _Static_assert(__builtin_types_compatible_p(__typeof__(((ours *)0)->member),                   \
                                                __typeof__(((theirs *)0)->member)),                \
                   #member)
#define SAME_STRUCT(ours, theirs, last_member)                                                     \
    SAME(sizeof(ours), sizeof(theirs));                                                            \
    SAME_MEMBER(ours, theirs, pNext);                                                              \
    SAME_MEMBER(ours, theirs, last_member)
#define SAME_FUNCTION(name)                                                                        \
    _Static_assert(__builtin_types_compatible_p(ofz_##name, __typeof__(name)), #name)

#define SAME_INDEX(table, prefix, member, index, minor)                                            \
    SAME((index) * sizeof(void *), offsetof(__typeof__(((ze_dditable_t *)0)->table), pfn##member));
OFZ_ZE_RECENT_FUNCTIONS(SAME_INDEX)

SAME(OFZ_ZE_QUEUE_FLAG_IN_ORDER, ZE_COMMAND_QUEUE_FLAG_IN_ORDER);
SAME(OFZ_ZE_LIST_FLAG_IN_ORDER, ZE_COMMAND_LIST_FLAG_IN_ORDER);
SAME(OFZ_ZE_QUEUE_FLAG_COPY_OFFLOAD, ZE_COMMAND_QUEUE_FLAG_COPY_OFFLOAD_HINT);
SAME(OFZ_ZE_LIST_FLAG_COPY_OFFLOAD, ZE_COMMAND_LIST_FLAG_COPY_OFFLOAD_HINT);
SAME(OFZ_ZE_COUNTER_EVENT_IMMEDIATE, ZE_EVENT_COUNTER_BASED_FLAG_IMMEDIATE);
SAME(OFZ_ZE_COUNTER_EVENT_NON_IMMEDIATE, ZE_EVENT_COUNTER_BASED_FLAG_NON_IMMEDIATE);
SAME(OFZ_ZE_COUNTER_EVENT_HOST_VISIBLE, ZE_EVENT_COUNTER_BASED_FLAG_HOST_VISIBLE);
SAME(OFZ_ZE_COUNTER_EVENT_DEVICE_TIMESTAMP, ZE_EVENT_COUNTER_BASED_FLAG_DEVICE_TIMESTAMP);
SAME(OFZ_ZE_MUTABLE_GROUP_COUNT, ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_COUNT);
SAME(OFZ_ZE_MUTABLE_OFFSET, ZE_MUTABLE_COMMAND_EXP_FLAG_GLOBAL_OFFSET);
SAME(OFZ_ZE_MUTABLE_ARGUMENTS, ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_ARGUMENTS);

SAME(OFZ_ZE_STYPE_COUNTER_EVENT_DESC, ZE_STRUCTURE_TYPE_EVENT_COUNTER_BASED_DESC);
SAME(OFZ_ZE_STYPE_MUTABLE_LIST_PROPERTIES, ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_PROPERTIES);
SAME(OFZ_ZE_STYPE_MUTABLE_LIST_DESC, ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_DESC);
SAME(OFZ_ZE_STYPE_MUTABLE_ID_DESC, ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_ID_EXP_DESC);
SAME(OFZ_ZE_STYPE_MUTATIONS_DESC, ZE_STRUCTURE_TYPE_MUTABLE_COMMANDS_EXP_DESC);
SAME(OFZ_ZE_STYPE_MUTABLE_GROUP_COUNT_DESC, ZE_STRUCTURE_TYPE_MUTABLE_GROUP_COUNT_EXP_DESC);
SAME(OFZ_ZE_STYPE_MUTABLE_OFFSET_DESC, ZE_STRUCTURE_TYPE_MUTABLE_GLOBAL_OFFSET_EXP_DESC);
SAME(OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC, ZE_STRUCTURE_TYPE_MUTABLE_KERNEL_ARGUMENT_EXP_DESC);

SAME_STRUCT(ofz_ze_counter_event_desc, ze_event_counter_based_desc_t, wait);
SAME_MEMBER(ofz_ze_counter_event_desc, ze_event_counter_based_desc_t, flags);
SAME_MEMBER(ofz_ze_counter_event_desc, ze_event_counter_based_desc_t, signal);
SAME_STRUCT(ofz_ze_mutable_list_properties, ze_mutable_command_list_exp_properties_t,
            mutableCommandFlags);
SAME_STRUCT(ofz_ze_mutable_desc, ze_mutable_command_list_exp_desc_t, flags);
SAME_STRUCT(ofz_ze_mutable_desc, ze_mutable_command_id_exp_desc_t, flags);
SAME_STRUCT(ofz_ze_mutable_desc, ze_mutable_commands_exp_desc_t, flags);
SAME_STRUCT(ofz_ze_mutable_group_count_desc, ze_mutable_group_count_exp_desc_t, pGroupCount);
SAME_STRUCT(ofz_ze_mutable_offset_desc, ze_mutable_global_offset_exp_desc_t, offsetZ);
SAME_STRUCT(ofz_ze_mutable_argument_desc, ze_mutable_kernel_argument_exp_desc_t, pArgValue);
SAME_MEMBER(ofz_ze_mutable_argument_desc, ze_mutable_kernel_argument_exp_desc_t, commandId);
SAME_MEMBER(ofz_ze_mutable_argument_desc, ze_mutable_kernel_argument_exp_desc_t, argIndex);
SAME_MEMBER(ofz_ze_mutable_argument_desc, ze_mutable_kernel_argument_exp_desc_t, argSize);

/* The other functions take descriptors of our own types. */
SAME_FUNCTION(zeDriverGetLastErrorDescription);
SAME_FUNCTION(zeCommandListHostSynchronize);
SAME_FUNCTION(zeCommandListImmediateAppendCommandListsExp);

int main(void)
{
    return strcmp(OFZ_ZE_APPEND_LISTS_EXTENSION, ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME) != 0 ||
           strcmp(OFZ_ZE_MUTABLE_LIST_EXTENSION, ZE_MUTABLE_COMMAND_LIST_EXP_NAME) != 0;
}

#else

int main(void)
{
    puts("skipped: the Level Zero headers are older than API 1.15");
    return 77;
}

#endif
