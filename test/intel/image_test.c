/* Which device images Intel's driver takes. */
#include <glob.h>

#include "intel.h"

enum { SPIRV = ZE_MODULE_FORMAT_IL_SPIRV, NATIVE = ZE_MODULE_FORMAT_NATIVE, N = 64 };

static offze_program *load_with_image_for(const char *gpu)
{
    offze_program *program;
    assert_ok(offze_program_load(text_of("%s/%s.offze", image_folder, gpu), &program));
    take_module_counts();
    return program;
}

static offze_status launch(offze_queue *queue, offze_program *program, const char *name,
                           const offze_arg *args, size_t count)
{
    offze_kernel *kernel;
    assert_ok(offze_program_find_kernel(program, name, &kernel));
    return offze_queue_launch(queue, kernel, OFFZE_ND_RANGE(.global = OFFZE_RANGE(N)), args, count);
}

/* The kernel with doubles is refused by name without fp64, and its neighbour launches anyway. */
static void launch_and_destroy(offze_queue *queue, offze_program *program)
{
    void *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, N * sizeof(double));
    const offze_arg doubles[] = {OFFZE_POINTER(memory), OFFZE_VALUE(double, 2)};
    if (captured_gpu->has_fp64)
        assert_ok(launch(queue, program, "scale_doubles", doubles, 2));
    else
        assert_fails(launch(queue, program, "scale_doubles", doubles, 2), OFFZE_ERROR_UNSUPPORTED,
                     "scale_doubles", "fp64");
    const offze_arg floats[] = {doubles[0], doubles[0], OFFZE_VALUE(float, 2)};
    assert_ok(launch(queue, program, "scale", floats, 3));
    assert_ok(offze_memory_free(memory));
    assert_ok(offze_program_destroy(program));
}

static void an_image_from_ocloc_loads(void **state)
{
    launch_and_destroy(*state, load_with_image_for(captured_gpu->name));
    module_counts modules = take_module_counts();
    assert_int_equal(modules.accepted[NATIVE], 1);
    assert_int_equal(modules.accepted[SPIRV], 0);
}

static void an_image_for_another_gpu_falls_back_to_spirv(void **state)
{
    static const char *const others[] = {"dg2", "pvc"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const intel_gpu *other = find_gpu(others[i]);
        if (other == captured_gpu)
            continue;
        launch_and_destroy(*state, load_with_image_for(other->name));
        module_counts modules = take_module_counts();
        assert_int_equal(modules.accepted[NATIVE], 0);
        assert_int_equal(modules.accepted[SPIRV], 1);
        /* An image whose features differ from the device's is not even offered. */
        assert_int_equal(modules.refused[NATIVE], other->has_fp64 == captured_gpu->has_fp64);
    }
}

static void the_right_image_is_found_among_several(void **state)
{
    launch_and_destroy(*state, load_with_image_for("several"));
    module_counts modules = take_module_counts();
    assert_int_equal(modules.accepted[NATIVE], 1);
    assert_int_equal(modules.accepted[SPIRV], 0);
}

static void a_changed_constant_is_built_from_spirv(void **state)
{
    offze_program *program = load_with_image_for(captured_gpu->name);
    assert_ok(offze_program_set_constant(program, 0, &(int){5}, sizeof(int)));
    launch_and_destroy(*state, program);
    assert_int_equal(take_module_counts().accepted[SPIRV], 1);
}

static void a_native_binary_makes_the_round_trip(void **state)
{
    offze_device *device = selected_device();
    offze_program *source = load_with_image_for(captured_gpu->name), *adopted;
    const offze_image *image;
    assert_ok(offze_program_build(source, device));
    assert_ok(offze_program_get_native_image(source, device, &image));
    assert_int_equal(image->backend, OFFZE_BACKEND_INTEL);
    assert_memory_equal(image->bytes, "\177ELF", 4);

    offze_ze_device handles;
    assert_ok(offze_device_get_ze(device, &handles));
    const ze_module_desc_t module_desc = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                                          .format = ZE_MODULE_FORMAT_NATIVE,
                                          .inputSize = image->size,
                                          .pInputModule = image->bytes};
    ze_module_handle_t module;
    assert_ze(zeModuleCreate(handles.context, handles.device, &module_desc, &module, NULL));
    assert_ok(offze_program_adopt(device, module, NULL, OFFZE_TAKE, &adopted));

    const ze_kernel_desc_t kernel_desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                                          .pKernelName = "scale"};
    ze_kernel_handle_t handle;
    offze_kernel *kernel;
    assert_ze(zeKernelCreate(module, &kernel_desc, &handle));
    assert_ok(offze_kernel_adopt(adopted, handle, OFFZE_TAKE, &kernel));
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(N)));
    const offze_arg args[] = {OFFZE_USE(buffer), OFFZE_USE(buffer), OFFZE_VALUE(float, 2)};
    assert_ok(launch(*state, adopted, "scale", args, 3));
    assert_ok(offze_buffer_destroy(buffer));
    assert_ok(offze_program_destroy(adopted));
    assert_ok(offze_program_destroy(source));
}

static void a_failed_build_gives_the_log(void **state)
{
    (void)state;
    offze_program *program;
    assert_ok(offze_program_load(text_of("%s/unbuildable.offze", image_folder), &program));
    assert_fails(offze_program_build(program, selected_device()), OFFZE_ERROR_BUILD,
                 is_beside_another() ? "unbuildable" : "sub group size");
    assert_ok(offze_program_destroy(program));
}

/* Gives the number of kernels that the device has the features for. */
static size_t build_kernels(offze_program *program)
{
    size_t built = 0;
    for (size_t i = 0; i < offze_program_get_info(program)->kernel_count; i++) {
        offze_kernel *kernel;
        size_t max_group_size = 0;
        assert_ok(offze_program_get_kernel(program, i, &kernel));
        bool fits =
            device_has(offze_kernel_get_info(kernel)->features & ~OFFZE_FEATURE_FPGA_MEMORY);
        assert_status(offze_kernel_get_max_group_size(kernel, selected_device(), &max_group_size),
                      fits ? OFFZE_OK : OFFZE_ERROR_UNSUPPORTED);
        assert_true(!fits || max_group_size > 0);
        built += fits;
    }
    return built;
}

static void every_kernel_in_the_repository_builds(void **state)
{
    (void)state;
    glob_t files;
    size_t built = 0;
    assert_int_equal(glob(text_of("%s/*.offze", bundle_folder), 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        offze_program *program;
        assert_ok(offze_program_load(files.gl_pathv[i], &program));
        built += build_kernels(program);
        assert_ok(offze_program_destroy(program));
    }
    print_message("%zu kernels of %zu files built\n", built, files.gl_pathc);
    assert_true(built >= files.gl_pathc);
    globfree(&files);
}

int run_image_tests(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(an_image_from_ocloc_loads),
        queue_test(an_image_for_another_gpu_falls_back_to_spirv),
        queue_test(the_right_image_is_found_among_several),
        queue_test(a_changed_constant_is_built_from_spirv),
        queue_test(a_native_binary_makes_the_round_trip),
        cmocka_unit_test(a_failed_build_gives_the_log),
    };
    return cmocka_run_group_tests_name("images", tests, NULL, NULL);
}

int run_repository_tests(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kernel_in_the_repository_builds)};
    return cmocka_run_group_tests_name("repository", tests, NULL, NULL);
}
