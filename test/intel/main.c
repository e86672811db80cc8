/* test_intel GPU FOLDER DRIVER GROUP..., under capture.sh. */
#include <dlfcn.h>

#include "intel.h"

const intel_gpu *captured_gpu;
const char *bundle_folder, *image_folder;

static const intel_gpu gpus[] = {
    {"tgllp", false, 1}, {"dg2", false, 1}, {"pvc", true, 2}, {"mtl", true, 1},
    {"bmg", true, 1},    {"lnl", true, 1},  {"ptl", true, 1},
};

static const struct {
    const char *name;
    int (*run)(void);
} groups[] = {
    {"calls", run_call_tests},        {"paths", run_path_tests},
    {"waits", run_wait_tests},        {"ranks", run_rank_tests},
    {"images", run_image_tests},      {"repository", run_repository_tests},
    {"coverage", run_coverage_tests}, {"library", run_library_tests},
};

const intel_gpu *find_gpu(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(gpus); i++)
        if (strcmp(gpus[i].name, name) == 0)
            return &gpus[i];
    fail_now("there is no GPU %s", name);
}

static int run_group(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (strcmp(groups[i].name, name) == 0)
            return groups[i].run();
    fail_now("there is no group of tests %s", name);
}

int main(int argc, char **argv)
{
    if (argc < 5) {
        fputs("usage: capture.sh GPU test_intel GPU FOLDER system|current GROUP...\n", stderr);
        return 2;
    }
    captured_gpu = find_gpu(argv[1]);
    bundle_folder = text_of("%s/all", argv[2]);
    image_folder = text_of("%s/%s", argv[2], argv[3]);
    if (!dlopen("libze_intel_gpu.so.1", RTLD_LAZY)) {
        printf("skipped: %s\n", dlerror());
        return 77;
    }
    start_spying();
    printf("Intel's driver as %s: statuses and properties only, since nothing runs\n", argv[1]);
    int failures = 0;
    for (int i = 4; i < argc; i++)
        failures += run_group(argv[i]);
    return failures > 0;
}
