/* test_intel GPU FOLDER, under capture.sh. */
#include <dlfcn.h>

#include "intel.h"

const char *captured_gpu, *bundle_folder;

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: test/intel/capture.sh GPU test_intel GPU FOLDER\n", stderr);
        return 2;
    }
    captured_gpu = argv[1];
    bundle_folder = argv[2];
    if (!dlopen("libze_intel_gpu.so.1", RTLD_LAZY)) {
        printf("skipped: %s\n", dlerror());
        return 77;
    }
    printf("Intel's driver as %s: statuses and properties only, since nothing runs\n", argv[1]);
    int failures = run_call_tests();
    failures += run_image_tests();
    if (!is_beside_another())
        failures += run_coverage_tests();
    return failures > 0;
}
