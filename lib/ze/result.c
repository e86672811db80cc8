/* From ze_result_t to a status and a message. */
#include "ze/api.h"

static const char *result_name(ze_result_t result)
{
#define NAME(suffix)                                                                               \
    case ZE_RESULT_ERROR_##suffix:                                                                 \
        return #suffix
    switch (result) {
        NAME(DEVICE_LOST);
        NAME(OUT_OF_HOST_MEMORY);
        NAME(OUT_OF_DEVICE_MEMORY);
        NAME(MODULE_BUILD_FAILURE);
        NAME(MODULE_LINK_FAILURE);
        NAME(DEVICE_REQUIRES_RESET);
        NAME(INSUFFICIENT_PERMISSIONS);
        NAME(NOT_AVAILABLE);
        NAME(DEPENDENCY_UNAVAILABLE);
        NAME(UNINITIALIZED);
        NAME(UNSUPPORTED_VERSION);
        NAME(UNSUPPORTED_FEATURE);
        NAME(INVALID_ARGUMENT);
        NAME(INVALID_NULL_HANDLE);
        NAME(HANDLE_OBJECT_IN_USE);
        NAME(INVALID_NULL_POINTER);
        NAME(INVALID_SIZE);
        NAME(UNSUPPORTED_SIZE);
        NAME(UNSUPPORTED_ALIGNMENT);
        NAME(INVALID_SYNCHRONIZATION_OBJECT);
        NAME(INVALID_ENUMERATION);
        NAME(INVALID_NATIVE_BINARY);
        NAME(INVALID_KERNEL_NAME);
        NAME(INVALID_GROUP_SIZE_DIMENSION);
        NAME(INVALID_GLOBAL_WIDTH_DIMENSION);
        NAME(INVALID_KERNEL_ARGUMENT_INDEX);
        NAME(INVALID_KERNEL_ARGUMENT_SIZE);
        NAME(INVALID_MODULE_UNLINKED);
        NAME(OVERLAPPING_REGIONS);
    default:
        return "an error";
    }
#undef NAME
}

static offze_status status_of(ze_result_t result)
{
    switch (result) {
    case ZE_RESULT_ERROR_DEVICE_LOST:
    case ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET:
        return OFFZE_ERROR_DEVICE_LOST;
    case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
    case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
        return OFFZE_ERROR_OUT_OF_MEMORY;
    case ZE_RESULT_ERROR_MODULE_BUILD_FAILURE:
    case ZE_RESULT_ERROR_MODULE_LINK_FAILURE:
    case ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE:
        return OFFZE_ERROR_BUILD;
    case ZE_RESULT_ERROR_UNSUPPORTED_FEATURE:
        return OFFZE_ERROR_UNSUPPORTED;
    default:
        return OFFZE_ERROR_DRIVER;
    }
}

offze_status ofz_ze_fail(ze_result_t result, const char *function)
{
    offze_status status = status_of(result);
    ofz_error_set(status, (uint32_t)result, "%s gave %s (%#x)%s", function, result_name(result),
                  (unsigned)result,
                  status == OFFZE_ERROR_DEVICE_LOST ? ": a kernel faulted, or the device went away"
                                                    : "");
    return status;
}
