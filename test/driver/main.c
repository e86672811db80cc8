/* test_driver [--beside] [FILTER]. With --beside the loader has two drivers, and wraps handles. */
#include "fixture.h"

int main(int argc, char **argv)
{
    bool beside_another = argc > 1 && strcmp(argv[1], "--beside") == 0;
    if (argc > 1 + beside_another)
        cmocka_set_test_filter(argv[argc - 1]);
    setenv("OFFZE_CPU_THREADS", "4", 0); /* so that lists overlap on any machine */
    int status = open_driver(beside_another);
    if (status != 0)
        return status;
    int failures = run_device_tests() + run_memory_tests() + run_event_tests() + run_list_tests() +
                   run_module_tests() + run_kernel_tests() + run_recent_tests();
    return failures + close_driver() > 0;
}
