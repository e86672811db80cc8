/* Shows that the other tests reach every entry point that the library calls, and that the driver
 * refuses none but those that a test makes it refuse. */
#include <dlfcn.h>
#include <glob.h>
#include <regex.h>
#include <stdatomic.h>

#include <level_zero/layers/zel_tracing_api.h>
#include <level_zero/layers/zel_tracing_register_cb.h>

#include "intel.h"
#include "ze/recent.h"

typedef struct entry_point {
    char name[64];
    atomic_uint accepted, refused;
} entry_point;

static entry_point entry_points[128];
static size_t entry_point_count;
static module_counts modules;

static void add_entry_point(const char *name, int length)
{
    const char *whole = text_of("%.*s", length, name);
    for (size_t i = 0; i < entry_point_count; i++)
        if (strcmp(entry_points[i].name, whole) == 0)
            return;
    assert_true(entry_point_count < COUNT_OF(entry_points));
    snprintf(entry_points[entry_point_count++].name, sizeof entry_points->name, "%.63s", whole);
}

/* A call reads `ze->zeName(` or `OFZ_ZE(ze, zeName,`. */
static void find_entry_points(void)
{
    regex_t call;
    glob_t files;
    assert_int_equal(regcomp(&call, "(->|,[[:space:]]+)(ze[A-Z][[:alnum:]]+)[(,]", REG_EXTENDED),
                     0);
    assert_int_equal(glob(SOURCE_DIR "/lib/runtime/*/*.[ch]", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *text = read_whole_file(files.gl_pathv[i], NULL);
        regmatch_t match[3];
        for (char *rest = text; regexec(&call, rest, 3, match, 0) == 0; rest += match[0].rm_eo)
            add_entry_point(rest + match[2].rm_so, match[2].rm_eo - match[2].rm_so);
        free(text);
    }
    globfree(&files);
    regfree(&call);
}

/* Every callback of the tracing layer has this shape, but for the type of its first parameter. */
typedef void callback(void *parameters, ze_result_t result, void *tracer_data, void **call_data);

static void count_call(void *parameters, ze_result_t result, void *tracer_data, void **call_data)
{
    (void)call_data;
    entry_point *entry = tracer_data;
    bool accepted = result == ZE_RESULT_SUCCESS || result == ZE_RESULT_NOT_READY;
    if (strcmp(entry->name, "zeModuleCreate") == 0) {
        ze_module_format_t format = (*((ze_module_create_params_t *)parameters)->pdesc)->format;
        (accepted ? modules.accepted : modules.refused)[format]++;
    } else if (strcmp(entry->name, "zeContextMakeMemoryResident") == 0 ||
               strcmp(entry->name, "zeDeviceGetGlobalTimestamps") == 0) {
        accepted = true; /* the driver has no residency or clock in capture mode, and says so */
    } else if (strcmp(entry->name, "zeDriverGetExtensionFunctionAddress") == 0) {
        /* A refusal answers the question. */
    } else if (!accepted) {
        print_error("%s gave 0x%x\n", entry->name, result);
        entry->refused++;
    }
    entry->accepted += accepted;
}

unsigned count_accepted(const char *name)
{
    for (size_t i = 0; i < entry_point_count; i++)
        if (strcmp(entry_points[i].name, name) == 0)
            return entry_points[i].accepted;
    fail_now("lib/runtime does not call %s", name);
}

module_counts take_module_counts(void)
{
    module_counts taken = modules;
    modules = (module_counts){0};
    return taken;
}

static bool is_recent(const char *name)
{
#define IS_IT(table, prefix, member, index, minor) || strcmp(name, #prefix #member) == 0
    return false OFZ_ZE_RECENT_FUNCTIONS(IS_IT);
}

static void spy_on(entry_point *entry)
{
    ze_result_t (*register_callback)(zel_tracer_handle_t, zel_tracer_reg_t, callback *) =
        dlsym(RTLD_DEFAULT, text_of("zelTracer%sRegisterCallback", entry->name + strlen("ze")));
    if (!register_callback && is_recent(entry->name))
        return;
    if (!register_callback)
        fail_now("the loader cannot trace %s", entry->name);
    zel_tracer_desc_t desc = {.stype = ZEL_STRUCTURE_TYPE_TRACER_EXP_DESC, .pUserData = entry};
    zel_tracer_handle_t tracer;
    assert_ze(zelTracerCreate(&desc, &tracer));
    assert_ze(register_callback(tracer, ZEL_REGISTER_EPILOGUE, count_call));
    assert_ze(zelTracerSetEnabled(tracer, true));
}

void start_spying(void)
{
    assert_ze(zeInit(0));
    find_entry_points();
    for (size_t i = 0; i < entry_point_count; i++)
        spy_on(&entry_points[i]);
}

static bool timestamps_wrap(void)
{
    offze_ze_device handles;
    ze_device_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    assert_ok(offze_device_get_ze(selected_device(), &handles));
    assert_ze(zeDeviceGetProperties(handles.device, &properties));
    return properties.kernelTimestampValidBits < 64;
}

static void the_driver_accepted_every_entry_point(void **state)
{
    (void)state;
    size_t wrong = 0;
    for (const entry_point *entry = entry_points; entry < entry_points + entry_point_count;
         entry++) {
        /* In capture mode the driver crashes when asked about two cards, so this takes tiles. */
        bool out_of_reach = strcmp(entry->name, "zeDeviceCanAccessPeer") == 0 &&
                            selected_info()->sub_device_count == 0;
        /* The library calls it only when the host has no memory left. */
        out_of_reach |= strcmp(entry->name, "zeCommandQueueSynchronize") == 0;
        out_of_reach |=
            strcmp(entry->name, "zeDeviceGetGlobalTimestamps") == 0 && !timestamps_wrap();
        out_of_reach |= is_recent(entry->name) && !is_current_driver();
        out_of_reach |= !selected_info()->has_mutable_lists &&
                        (strstr(entry->name, "Mutable") || strstr(entry->name, "CommandId"));
        if ((entry->accepted || out_of_reach) && !entry->refused)
            continue;
        print_error("%s: %u accepted, %u refused\n", entry->name, entry->accepted, entry->refused);
        wrong++;
    }
    print_message("lib/runtime calls %zu entry points\n", entry_point_count);
    assert_true(entry_point_count > 40); /* or the search has gone blind */
    assert_int_equal(wrong, 0);
}

int run_coverage_tests(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_driver_accepted_every_entry_point)};
    return cmocka_run_group_tests_name("coverage", tests, NULL, NULL);
}
