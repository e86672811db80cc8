#include "tool/info.h"

#include <stdio.h>
#include <string.h>

#include <offze/device.h>

#include "base/environment.h"
#include "image/bundle.h"
#include "tool/info_report.h"

static const char usage[] = "usage: offze info [--variables] [--json]\n"
                            "Lists the devices, and says why each absent driver is absent.\n"
                            "With --variables, it lists the environment variables instead.\n";

typedef struct survey {
    offze_device *selected; /* or NULL */
    ofz_json json;
    char problem[OFZ_MESSAGE_CAPACITY]; /* the first failure, or "" */
} survey;

static bool succeeds(survey *found, offze_status status)
{
    if (status != OFFZE_OK && !*found->problem)
        snprintf(found->problem, sizeof found->problem, "%s", offze_last_error()->message);
    return status == OFFZE_OK;
}

typedef void device_printer(survey *found, offze_device *device);

/* The sub-devices of `parent`, or the root devices if that is NULL. */
static void print_devices(survey *found, offze_device *parent, device_printer *print)
{
    size_t count = parent ? offze_device_get_info(parent)->sub_device_count : 0;
    if (!parent && !succeeds(found, offze_device_count(&count)))
        return;
    for (size_t i = 0; i < count; i++) {
        offze_device *device;
        if (succeeds(found, parent ? offze_device_get_sub_device(parent, i, &device)
                                   : offze_device_get(i, &device)))
            print(found, device);
    }
}

static void print_bytes(size_t bytes, const char *after)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < OFZ_COUNT(units); unit++)
        amount /= 1024;
    printf("%.4g %s%s", amount, units[unit], after);
}

static const char *yes_or_no(bool value)
{
    return value ? "yes" : "no";
}

static void print_limits(const offze_device_info *info)
{
    printf("    type            %s, vendor 0x%04x, device 0x%04x, Level Zero %u.%u\n",
           info->is_gpu ? "GPU" : "CPU", info->vendor_id, info->device_id, info->api_major,
           info->api_minor);
    printf("    compute units   %u\n    features        ", info->compute_units);
    ofz_report_features(info->features);
    printf("\n    memory          ");
    print_bytes(info->memory_bytes, ", at most ");
    print_bytes(info->max_allocation_bytes, " in one allocation\n    local memory    ");
    print_bytes(info->local_memory_bytes, "\n    arguments       ");
    print_bytes(info->max_argument_bytes, "\n");
    printf("    group size      %zu, within %zu x %zu x %zu\n", info->max_group_size,
           info->max_group_extent[0], info->max_group_extent[1], info->max_group_extent[2]);
    printf("    group count     %zu x %zu x %zu\n", info->max_group_count[0],
           info->max_group_count[1], info->max_group_count[2]);
    printf("    timer           %.4g ns a tick\n", info->timer_resolution * 1e9);
    printf("    shared memory   %s\n    copy engine     %s\n    sub-groups     ",
           yes_or_no(info->has_shared_memory), yes_or_no(info->has_copy_engine));
    for (uint32_t i = 0; i < info->sub_group_size_count; i++)
        printf("%s %u", i ? "," : "", info->sub_group_sizes[i]);
    printf("\n    paths           ");
    ofz_report_paths(info);
    putchar('\n');
}

static void print_device_text(survey *found, offze_device *device)
{
    const offze_device_info *info = offze_device_get_info(device);
    printf("%s%s  ", info->parent ? "    sub-device      " : "  ", info->selector);
    if (info->parent) {
        printf("%u compute units, ", info->compute_units);
        print_bytes(info->memory_bytes, "");
    } else {
        ofz_report_text(info->name);
    }
    puts(device == found->selected ? "  (selected)" : "");
    if (!info->parent)
        print_limits(info);
    print_devices(found, device, print_device_text);
}

static void print_text(survey *found)
{
    printf("offze %s\n\nDevices:\n", offze_version());
    print_devices(found, NULL, print_device_text);
    puts("\nDrivers:");
    const offze_driver_info *driver;
    for (size_t i = 0; (driver = offze_driver_get_info(i)); i++) {
        printf("  %-8s", driver->name);
        if (driver->problem)
            fputs("absent: ", stdout);
        else
            printf("%zu device%s from ", driver->device_count,
                   driver->device_count == 1 ? "" : "s");
        ofz_report_text(driver->problem ? driver->problem : driver->path);
        putchar('\n');
    }
}

static void print_triple(ofz_json *json, const char *key, const size_t values[3])
{
    ofz_json_literal(json, key, "[%zu, %zu, %zu]", values[0], values[1], values[2]);
}

static void print_device_json(survey *found, offze_device *device)
{
    const offze_device_info *info = offze_device_get_info(device);
    ofz_json *json = &found->json;
    ofz_json_open(json, NULL, '{');
    ofz_json_string(json, "selector", info->selector);
    ofz_json_string(json, "name", info->name);
    ofz_json_string(json, "backend", ofz_backend_name(info->backend));
    ofz_json_bool(json, "selected", device == found->selected);
    ofz_json_bool(json, "is_gpu", info->is_gpu);
    ofz_json_size(json, "vendor_id", info->vendor_id);
    ofz_json_size(json, "device_id", info->device_id);
    ofz_json_size(json, "api_major", info->api_major);
    ofz_json_size(json, "api_minor", info->api_minor);
    ofz_json_features(json, info->features);
    ofz_json_size(json, "compute_units", info->compute_units);
    ofz_json_size(json, "memory_bytes", info->memory_bytes);
    ofz_json_size(json, "max_allocation_bytes", info->max_allocation_bytes);
    ofz_json_size(json, "local_memory_bytes", info->local_memory_bytes);
    ofz_json_size(json, "max_argument_bytes", info->max_argument_bytes);
    ofz_json_size(json, "max_group_size", info->max_group_size);
    print_triple(json, "max_group_extent", info->max_group_extent);
    print_triple(json, "max_group_count", info->max_group_count);
    ofz_json_literal(json, "timer_resolution", "%g", info->timer_resolution);
    ofz_json_bool(json, "has_shared_memory", info->has_shared_memory);
    ofz_json_bool(json, "has_copy_engine", info->has_copy_engine);
    ofz_json_paths(json, info);
    ofz_json_open(json, "sub_group_sizes", '[');
    for (uint32_t i = 0; i < info->sub_group_size_count; i++)
        ofz_json_size(json, NULL, info->sub_group_sizes[i]);
    ofz_json_close(json, ']');
    ofz_json_open(json, "sub_devices", '[');
    print_devices(found, device, print_device_json);
    ofz_json_close(json, ']');
    ofz_json_close(json, '}');
}

static void print_json(survey *found)
{
    ofz_json *json = &found->json;
    ofz_json_open(json, NULL, '{');
    ofz_json_string(json, "version", offze_version());
    ofz_json_string(json, "selected",
                    found->selected ? offze_device_get_info(found->selected)->selector : NULL);
    ofz_json_open(json, "devices", '[');
    print_devices(found, NULL, print_device_json);
    ofz_json_close(json, ']');
    ofz_json_open(json, "drivers", '[');
    const offze_driver_info *driver;
    for (size_t i = 0; (driver = offze_driver_get_info(i)); i++) {
        ofz_json_open(json, NULL, '{');
        ofz_json_string(json, "name", driver->name);
        ofz_json_string(json, "path", driver->path);
        ofz_json_size(json, "device_count", driver->device_count);
        ofz_json_string(json, "problem", driver->problem);
        ofz_json_close(json, '}');
    }
    ofz_json_close(json, ']');
    ofz_json_string(json, "problem", *found->problem ? found->problem : NULL);
    ofz_json_close(json, '}');
}

static void print_variables_text(void)
{
    for (ofz_variable_id id = 0; id < OFZ_ENV_COUNT; id++) {
        const ofz_variable *variable = &ofz_variables[id];
        printf("%s%s", variable->name, ofz_env_text(id) ? "=" : "");
        ofz_report_text(ofz_env_text(id) ? ofz_env_text(id) : "");
        printf("\n    %s\n    default: %s\n", variable->help, variable->fallback);
    }
}

static void print_variables_json(void)
{
    ofz_json json = {0};
    ofz_json_open(&json, NULL, '[');
    for (ofz_variable_id id = 0; id < OFZ_ENV_COUNT; id++) {
        ofz_json_open(&json, NULL, '{');
        ofz_json_string(&json, "name", ofz_variables[id].name);
        ofz_json_string(&json, "value", ofz_env_text(id));
        ofz_json_string(&json, "default", ofz_variables[id].fallback);
        ofz_json_string(&json, "help", ofz_variables[id].help);
        ofz_json_close(&json, '}');
    }
    ofz_json_close(&json, ']');
}

int ofz_tool_info(int argc, char **argv)
{
    bool wants_json = false, wants_variables = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(usage, stdout);
            return ofz_report_end(NULL);
        }
        if (strcmp(argv[i], "--json") == 0)
            wants_json = true;
        else if (strcmp(argv[i], "--variables") == 0)
            wants_variables = true;
        else
            return ofz_report_misuse(usage, "unknown argument %s", argv[i]);
    }
    if (wants_variables) {
        (wants_json ? print_variables_json : print_variables_text)();
        return ofz_report_end(NULL);
    }
    survey found = {0};
    if (!succeeds(&found, offze_device_select(NULL, &found.selected)))
        found.selected = NULL;
    (wants_json ? print_json : print_text)(&found);
    return ofz_report_end(*found.problem ? found.problem : NULL);
}
