/* Modules from SPIR-V and from native binaries, and their build logs. */
#include "fixture.h"
#include "spirv/module.h"

static void assert_step_works(ze_module_handle_t module)
{
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_HOST, 4);
    ze_command_list_handle_t list = new_immediate_list();
    *value = 4;
    append_step(list, new_kernel(module, "advance"), value, 5, NULL, NULL);
    finish(list);
    assert_int_equal(*value, 17);
}

static image native_binary_of(ze_module_handle_t module)
{
    image binary = {0};
    assert_ze(zeModuleGetNativeBinary(module, &binary.size, NULL));
    binary.bytes = new_memory(ZE_MEMORY_TYPE_HOST, binary.size);
    assert_ze(zeModuleGetNativeBinary(module, &binary.size, binary.bytes));
    return binary;
}

static ze_module_handle_t build_spirv(const ze_module_constants_t *constants)
{
    ze_module_handle_t module;
    char log[256] = "";
    /* A loader with two drivers crashes on the log of a build that failed. */
    ze_result_t result = try_module(ZE_MODULE_FORMAT_IL_SPIRV, the.spirv, constants, &module,
                                    the.has_company ? NULL : log);
    if (result == ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE)
        skip_because(*log ? log : "the driver lacks a tool that it needs to build SPIR-V");
    assert_string_equal(log, "");
    assert_ze(result);
    return module;
}

static void a_native_binary_makes_the_same_module(void **state)
{
    ze_module_handle_t module;
    (void)state;
    image binary = native_binary_of(the.module);
    assert_ze(try_module(ZE_MODULE_FORMAT_NATIVE, binary, NULL, &module, NULL));
    memset(binary.bytes, 0, binary.size); /* the module has its own copy */
    assert_step_works(module);
}

static void spirv_is_built_and_specialized(void **state)
{
    const int count = -12;
    const double scale = 1e100;
    const ze_module_constants_t constants = {2, (const uint32_t[]){7, 1},
                                             (const void *[]){&scale, &count}};
    double *out = new_memory(ZE_MEMORY_TYPE_HOST, 3 * sizeof *out);
    ze_module_handle_t module = build_spirv(&constants);
    ze_kernel_handle_t kernel = new_kernel(module, "constants");
    (void)state;
    set_argument(kernel, 0, out);
    run(kernel, 1);
    assert_memory_equal(out, ((double[]){count, scale, 30}), 3 * sizeof *out);
    assert_step_works(module);
}

static void kernels_are_listed_by_name(void **state)
{
    const ze_kernel_desc_t unknown = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                                      .pKernelName = "advanc"};
    const char *names[32];
    uint32_t count = 32, internal = 0;
    (void)state;
    assert_ze(zeModuleGetKernelNames(the.module, &count, names));
    for (uint32_t i = 0; i < count; i++) {
        char name[64];
        size_t size = sizeof name;
        assert_ze(zeKernelGetName(new_kernel(the.module, names[i]), &size, name));
        assert_string_equal(name, names[i]);
        assert_int_equal(size, strlen(name) + 1);
        internal += strcmp(name, OFZ_HIDDEN_MARK) == 0;
    }
    assert_int_equal(count - internal, 13);
    assert_refused(zeKernelCreate(the.module, &unknown, &(ze_kernel_handle_t){0}),
                   INVALID_KERNEL_NAME);
}

static void damaged_code_is_refused_with_a_log(void **state)
{
    ze_module_handle_t module;
    char log[256];
    image binary = native_binary_of(the.module);
    (void)state;
    if (the.has_company)
        skip_because("a loader with two drivers crashes on the log of a build that failed");
    assert_refused(try_module(ZE_MODULE_FORMAT_IL_SPIRV, binary, NULL, &module, log),
                   MODULE_BUILD_FAILURE);
    assert_contains(log, "SPIR-V");
    assert_refused(try_module(ZE_MODULE_FORMAT_NATIVE, the.spirv, NULL, &module, log),
                   INVALID_NATIVE_BINARY);
    assert_contains(log, "not a native image");
    for (size_t size = 1; size < binary.size; size += size / 4 + 1)
        assert_refused(
            try_module(ZE_MODULE_FORMAT_NATIVE, (image){binary.bytes, size}, NULL, &module, NULL),
            INVALID_NATIVE_BINARY);
    binary.bytes[binary.size / 2] ^= 1;
    assert_refused(try_module(ZE_MODULE_FORMAT_NATIVE, binary, NULL, &module, log),
                   INVALID_NATIVE_BINARY);
    assert_contains(log, "damaged");
    binary.bytes[4] = 99;
    assert_refused(try_module(ZE_MODULE_FORMAT_NATIVE, binary, NULL, &module, log),
                   INVALID_NATIVE_BINARY);
    assert_contains(log, "version 99");
}

static void the_other_back_ends_binary_is_refused(void **state)
{
    (void)state;
    if (!the.foreign.bytes)
        skip_because("the build had no tools for the other back end");
    assert_refused(
        try_module(ZE_MODULE_FORMAT_NATIVE, the.foreign, NULL, &(ze_module_handle_t){0}, NULL),
        INVALID_NATIVE_BINARY);
}

int run_module_tests(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(a_native_binary_makes_the_same_module),
        driver_test(spirv_is_built_and_specialized),
        driver_test(kernels_are_listed_by_name),
        driver_test(damaged_code_is_refused_with_a_log),
        driver_test(the_other_back_ends_binary_is_refused),
    };
    return cmocka_run_group_tests_name("modules", tests, NULL, NULL);
}
