/* What Level Zero added after API 1.4 and offze uses. Debian 12's headers end at 1.4, so these are
 * declared here under names of our own, which hold beside headers of any age.
 * test/driver/recent_header.c compares them with the real ones where the headers have those. */
#ifndef OFZ_ZE_RECENT_H
#define OFZ_ZE_RECENT_H

#include <level_zero/ze_api.h>

/* The newest version that this file describes, and so the one to ask a table's getter for. */
#define OFZ_ZE_RECENT_VERSION ((ze_api_version_t)ZE_MAKE_VERSION(1, 15))

/* Lists. */

/* The in-order flags are in ze/api.h. These hints are API 1.14's, and an older driver may refuse
 * them. The queue's flag is for an immediate list. */
enum { OFZ_ZE_QUEUE_FLAG_COPY_OFFLOAD = 1 << 2, OFZ_ZE_LIST_FLAG_COPY_OFFLOAD = 1 << 5 };

typedef ze_result_t ofz_zeCommandListHostSynchronize(ze_command_list_handle_t immediate,
                                                     uint64_t timeout_ns);

#define OFZ_ZE_APPEND_LISTS_EXTENSION "ZE_experimental_immediate_command_list_append"

typedef ze_result_t ofz_zeCommandListImmediateAppendCommandListsExp(
    ze_command_list_handle_t immediate, uint32_t count, ze_command_list_handle_t *regular_lists,
    ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits);

/* Counter-based events. One stands for the last command of an in-order list that was appended with
 * it, and is complete until there is one. It is never reset, and the host cannot signal it. */

#define OFZ_ZE_STYPE_COUNTER_EVENT_DESC ((ze_structure_type_t)0x2003a)

enum {
    OFZ_ZE_COUNTER_EVENT_IMMEDIATE = 1 << 0,
    OFZ_ZE_COUNTER_EVENT_NON_IMMEDIATE = 1 << 1,
    OFZ_ZE_COUNTER_EVENT_HOST_VISIBLE = 1 << 2,
    OFZ_ZE_COUNTER_EVENT_DEVICE_TIMESTAMP = 1 << 4,
};

typedef struct ofz_ze_counter_event_desc {
    ze_structure_type_t stype;
    const void *pNext;
    uint32_t flags;
    ze_event_scope_flags_t signal, wait;
} ofz_ze_counter_event_desc;

typedef ze_result_t ofz_zeEventCounterBasedCreate(ze_context_handle_t context,
                                                  ze_device_handle_t device,
                                                  const ofz_ze_counter_event_desc *desc,
                                                  ze_event_handle_t *event);

/* Mutable lists. The id that is taken before a launch is appended names it in later updates. A list
 * must be idle for an update, and closed again after it. */

#define OFZ_ZE_MUTABLE_LIST_EXTENSION "ZE_experimental_mutable_command_list"

#define OFZ_ZE_STYPE_MUTABLE_LIST_PROPERTIES ((ze_structure_type_t)0x20015)
#define OFZ_ZE_STYPE_MUTABLE_LIST_DESC ((ze_structure_type_t)0x20016)
#define OFZ_ZE_STYPE_MUTABLE_ID_DESC ((ze_structure_type_t)0x20017)
#define OFZ_ZE_STYPE_MUTATIONS_DESC ((ze_structure_type_t)0x20018)
#define OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC ((ze_structure_type_t)0x20019)
#define OFZ_ZE_STYPE_MUTABLE_GROUP_COUNT_DESC ((ze_structure_type_t)0x2001a)
#define OFZ_ZE_STYPE_MUTABLE_OFFSET_DESC ((ze_structure_type_t)0x2001c)

enum {
    OFZ_ZE_MUTABLE_ARGUMENTS = 1 << 0,
    OFZ_ZE_MUTABLE_GROUP_COUNT = 1 << 1,
    OFZ_ZE_MUTABLE_OFFSET = 1 << 3,
    OFZ_ZE_MUTABLE_ARGUMENTS_AND_RANGE =
        OFZ_ZE_MUTABLE_ARGUMENTS | OFZ_ZE_MUTABLE_GROUP_COUNT | OFZ_ZE_MUTABLE_OFFSET
};

/* Chained to ze_device_properties_t. */
typedef struct ofz_ze_mutable_list_properties {
    ze_structure_type_t stype;
    void *pNext;
    uint32_t mutableCommandListFlags;
    uint32_t mutableCommandFlags; /* OFZ_ZE_MUTABLE_ARGUMENTS and others */
} ofz_ze_mutable_list_properties;

/* The shape of three descriptors. As MUTABLE_LIST_DESC it is chained to ze_command_list_desc_t. As
 * MUTABLE_ID_DESC its flags say what may change. As MUTATIONS_DESC it heads a chain of changes. */
typedef struct ofz_ze_mutable_desc {
    ze_structure_type_t stype;
    const void *pNext;
    uint32_t flags;
} ofz_ze_mutable_desc;

typedef struct ofz_ze_mutable_argument_desc {
    ze_structure_type_t stype;
    const void *pNext;
    uint64_t commandId;
    uint32_t argIndex;
    size_t argSize;
    const void *pArgValue;
} ofz_ze_mutable_argument_desc;

typedef struct ofz_ze_mutable_group_count_desc {
    ze_structure_type_t stype;
    const void *pNext;
    uint64_t commandId;
    const ze_group_count_t *pGroupCount;
} ofz_ze_mutable_group_count_desc;

typedef struct ofz_ze_mutable_offset_desc {
    ze_structure_type_t stype;
    const void *pNext;
    uint64_t commandId;
    uint32_t offsetX, offsetY, offsetZ;
} ofz_ze_mutable_offset_desc;

/* Any change in a chain; its `stype` says which. */
typedef union ofz_ze_mutation {
    struct {
        ze_structure_type_t stype;
        const void *pNext;
        uint64_t commandId;
    };
    ofz_ze_mutable_argument_desc argument;
    ofz_ze_mutable_group_count_desc groups;
    ofz_ze_mutable_offset_desc offset;
} ofz_ze_mutation;

typedef ze_result_t ofz_zeCommandListGetNextCommandIdExp(ze_command_list_handle_t list,
                                                         const ofz_ze_mutable_desc *desc,
                                                         uint64_t *id);
typedef ze_result_t ofz_zeCommandListUpdateMutableCommandsExp(ze_command_list_handle_t list,
                                                              const ofz_ze_mutable_desc *changes);

/* Properties. A driver that does not know one of these leaves it as it is. */

/* Chained to ze_device_properties_t. */
#define OFZ_ZE_STYPE_USABLE_MEMORY ((ze_structure_type_t)0x20041)
typedef struct ofz_ze_usable_memory {
    ze_structure_type_t stype;
    void *pNext;
    uint64_t currUsableMemSize;
} ofz_ze_usable_memory;

/* Intel's. Chained to ze_kernel_properties_t. */
#define OFZ_ZE_STYPE_REGISTER_FILE ((ze_structure_type_t)0x30012)
typedef struct ofz_ze_register_file {
    ze_structure_type_t stype;
    void *pNext;
    uint32_t registerFileSize;
} ofz_ze_register_file;

/* Drivers. */

typedef ze_result_t ofz_zeDriverGetLastErrorDescription(ze_driver_handle_t driver,
                                                        const char **text);

/* Intel's, in no table: zeDriverGetExtensionFunctionAddress gives them. The loader does not
 * translate their handle. */
typedef ze_result_t ofz_zexDriverImportExternalPointer(ze_driver_handle_t driver, void *start,
                                                       size_t size);
typedef ze_result_t ofz_zexDriverReleaseImportedPointer(ze_driver_handle_t driver, void *start);

/* The NVIDIA driver's, found in the same way. It blocks until all that was appended to the list is
 * in the stream. What the caller then puts there runs before whatever is appended next. */
#define OFZ_ZE_NATIVE_STREAM_FUNCTION "zeOffzeCommandListGetNativeStream"
typedef ze_result_t ofz_zeOffzeCommandListGetNativeStream(ze_command_list_handle_t immediate,
                                                          void **stream);

/* Strict mode's, found in the same way. Its messages give this title to the next launch that the
 * thread appends. The text must last. */
#define OFZ_ZE_TITLE_FUNCTION "zeOffzeTitleNextLaunch"
typedef void ofz_zeOffzeTitleNextLaunch(const char *title);

/* The bundled drivers' own extensions, which have no functions. Constants can be set in a native
 * image, and get_global_size does not wrap at 32 bits. */
#define OFZ_ZE_NATIVE_SPECIALIZATION_EXTENSION "ZE_OFFZE_native_specialization"
#define OFZ_ZE_WIDE_GLOBAL_SIZE_EXTENSION "ZE_OFFZE_wide_global_size"

/* X(dispatch table, prefix of the function's name, member, index in the table, minor version that
 * brought it), grouped by table. The type of zeFoo is ofz_zeFoo. */
/* clang-format off */
#define OFZ_ZE_RECENT_FUNCTIONS(X)                                                                 \
    X(Driver, zeDriver, GetLastErrorDescription, 6, 6)                                             \
    X(CommandList, zeCommandList, HostSynchronize, 28, 6)                                          \
    X(CommandListExp, zeCommandList, ImmediateAppendCommandListsExp, 1, 9)                         \
    X(CommandListExp, zeCommandList, GetNextCommandIdExp, 2, 9)                                    \
    X(CommandListExp, zeCommandList, UpdateMutableCommandsExp, 3, 9)                               \
    X(Event, zeEvent, CounterBasedCreate, 11, 15)
/* clang-format on */

/* zeGet<table>ProcAddrTable. Older drivers lack CommandListExp's. A driver may fill in every entry
 * that it has, whatever the version asked for, so give room for OFZ_ZE_TABLE_ROOM entries. */
typedef ze_result_t ofz_ze_table_getter(ze_api_version_t version, void *table);
enum { OFZ_ZE_TABLE_ROOM = 256 };

#endif
