/* Programs from files and memory, their kernels and images, features and constants. */
#include "constants.offze.h"
#include "mixed.offze.h"
#include "runtime/common.h"

enum { SPIRV_MAGIC = 0x07230203 };

/* Destroys the program with its launch in flight. */
static void run_and_destroy(offze_queue *queue, offze_program *program)
{
    require_built_from_spirv(offze_program_build(program, selected_device()));
    tracked *data = new_tracked_buffer();
    advance_with(queue, kernel_named(program, "advance"), data, 1);
    assert_ok(offze_program_destroy(program));
    finish_tracked_buffer(data);
}

/* The bytes are at an odd address, and gone before the program is used. */
static offze_status create_from_copy(const void *bytes, size_t size, offze_program **program)
{
    char *copy = malloc(size + 1);
    memcpy(copy + 1, bytes, size);
    offze_status status = offze_program_create(copy + 1, size, program);
    explicit_bzero(copy, size + 1);
    free(copy);
    return status;
}

static void bundle_from_a_file_and_from_memory(void **state)
{
    run_and_destroy(*state, new_common_program());
    size_t size;
    char *bytes = read_whole_file(common_bundle_path(), &size);
    offze_program *program;
    assert_ok(create_from_copy(bytes, size, &program));
    free(bytes);
    run_and_destroy(*state, program);
}

static void bare_spirv_from_a_file(void **state)
{
    const offze_image *spirv = spirv_of(program_of(common_get_program));
    write_whole_file(scratch_path("bare.spv"), spirv->bytes, spirv->size);
    offze_program *program;
    assert_ok(offze_program_load(scratch_path("bare.spv"), &program));
    assert_int_equal(offze_program_get_info(program)->image_count, 1);
    run_and_destroy(*state, program);
}

static void byte_swapped_spirv_from_memory(void **state)
{
    const offze_image *spirv = spirv_of(program_of(common_get_program));
    void *bytes;
    assert_ok(offze_image_copy(spirv, &bytes));
    for (uint32_t *word = bytes; word < (uint32_t *)bytes + spirv->size / 4; word++)
        *word = __builtin_bswap32(*word);
    offze_program *program;
    assert_ok(create_from_copy(bytes, spirv->size, &program));
    free(bytes);
    run_and_destroy(*state, program);
}

static void bad_files_are_named(void **state)
{
    offze_program *program;
    const char *path = scratch_path("bad.offze");
    assert_fails(offze_program_load(path, &program), OFFZE_ERROR_FILE, path, "No such file");
    assert_fails(offze_program_load(scratch_folder(), &program), OFFZE_ERROR_FILE,
                 scratch_folder());
    size_t size;
    char *bytes = read_whole_file(common_bundle_path(), &size);
    const size_t cuts[] = {0, 3, size / 2, size - 1};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        write_whole_file(path, bytes, cuts[i]);
        assert_fails(offze_program_load(path, &program), OFFZE_ERROR_DAMAGED, path);
    }
    bytes[size / 2] ^= 1;
    assert_refused(*state, offze_program_create(bytes, size, &program), OFFZE_ERROR_DAMAGED,
                   "checksum");
    free(bytes);
    const uint32_t future[] = {SPIRV_MAGIC, 0x00090300, 0, 1, 0};
    assert_fails(offze_program_create(future, sizeof future, &program), OFFZE_ERROR_TOO_NEW, "9.3");
}

static void oversized_program_is_refused_unread(void **state)
{
    offze_program *program;
    assert_refused(*state, offze_program_create("", SIZE_MAX / 2, &program), OFFZE_ERROR_TOO_LARGE,
                   number(SIZE_MAX / 2));
}

/* No device's compiler knows the set of instructions that this module now imports. */
static void failed_build_gives_the_compilers_log(void **state)
{
    if (selected_info()->backend == OFFZE_BACKEND_INTEL)
        skip_because("Intel's compiler ends the process when it cannot read a module");
    const offze_image *spirv = spirv_of(program_of(common_get_program));
    void *bytes;
    assert_ok(offze_image_copy(spirv, &bytes));
    char *set = memmem(bytes, spirv->size, "OpenCL.std", sizeof "OpenCL.std");
    assert_non_null(set);
    memcpy(set, "Absent.set", sizeof "Absent.set");
    offze_program *program;
    assert_ok(offze_program_create(bytes, spirv->size, &program));
    free(bytes);
    const offze_status status = offze_program_build(program, selected_device());
    assert_ok(offze_program_destroy(program));
    assert_refused(*state, status, OFFZE_ERROR_BUILD, selected_info()->name, "\n");
    assert_int_equal(offze_last_error()->ze_result, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE);
}

static void kernels_are_listed_and_found(void **state)
{
    offze_program *program = program_of(common_get_program);
    const size_t count = offze_program_get_info(program)->kernel_count;
    assert_int_equal(count, 4);
    offze_kernel *kernel;
    for (size_t i = 0; i < count; i++) {
        assert_ok(offze_program_get_kernel(program, i, &kernel));
        const offze_kernel_info *info = offze_kernel_get_info(kernel);
        assert_string_equal(info->display_name, info->name);
        assert_int_equal(info->required_local.dims, 0);
        assert_ptr_equal(kernel_named(program, info->name), kernel);
    }
    assert_status(offze_program_get_kernel(program, count, &kernel), OFFZE_ERROR_NOT_FOUND);
    assert_refused(*state, offze_program_find_kernel(program, "advanc3", &kernel),
                   OFFZE_ERROR_NOT_FOUND, "advanc3", "common");
    assert_refused(*state, offze_program_destroy(program), OFFZE_ERROR_IN_USE, "common");
}

static void parameters_are_described(void **state)
{
    (void)state;
    offze_kernel *kernel = kernel_named(program_of(common_get_program), "combine");
    const offze_parameter want[] = {
        {.name = "in", .kind = OFFZE_PARAMETER_GLOBAL, .access = OFFZE_READ},
        {.name = "out", .kind = OFFZE_PARAMETER_GLOBAL, .access = OFFZE_READ | OFFZE_WRITE},
        {.name = "count", .kind = OFFZE_PARAMETER_VALUE}};
    assert_int_equal(offze_kernel_get_info(kernel)->parameter_count, COUNT_OF(want));
    for (size_t i = 0; i < COUNT_OF(want); i++) {
        const offze_parameter *got = offze_kernel_get_parameter(kernel, i);
        assert_string_equal(got->name, want[i].name);
        assert_int_equal(got->kind, want[i].kind);
        assert_int_equal(got->access, want[i].access);
        assert_int_equal(got->type.kind, OFFZE_TYPE_UNSIGNED);
        assert_int_equal(got->type.size, sizeof(uint32_t));
    }
    assert_null(offze_kernel_get_parameter(kernel, COUNT_OF(want)));
}

static void images_give_a_view_and_a_copy(void **state)
{
    (void)state;
    offze_program *program = new_common_program();
    const offze_image *image = spirv_of(program);
    assert_int_equal(image->backend, OFFZE_BACKEND_GENERIC);
    assert_int_equal(image->format, OFFZE_IMAGE_SPIRV);
    assert_memory_equal(image->bytes, &(uint32_t){SPIRV_MAGIC}, 4);
    const size_t count = offze_program_get_info(program)->image_count;
    for (size_t i = 0; i < count; i++) {
        assert_ok(offze_program_get_image(program, i, &image));
        assert_true(*image->target && image->size);
        assert_true(image->format == OFFZE_IMAGE_SPIRV || image->backend != OFFZE_BACKEND_GENERIC);
        void *copy;
        assert_ok(offze_image_copy(image, &copy));
        assert_ptr_not_equal(copy, image->bytes);
        assert_memory_equal(copy, image->bytes, image->size);
        free(copy);
    }
    assert_fails(offze_program_get_image(program, count, &image), OFFZE_ERROR_NOT_FOUND,
                 number(count));
    assert_ok(offze_program_destroy(program));
}

static void native_image_needs_a_build_for_that_device(void **state)
{
    (void)state;
    offze_program *program = new_common_program();
    const offze_image *image, *again;
    assert_fails(offze_program_get_native_image(program, selected_device(), &image),
                 OFFZE_ERROR_NOT_BUILT, selected_info()->name);
    assert_ok(offze_program_build(program, selected_device()));
    assert_ok(offze_program_get_native_image(program, selected_device(), &image));
    assert_int_equal(image->format, OFFZE_IMAGE_NATIVE);
    assert_int_equal(image->backend, selected_info()->backend);
    assert_ok(offze_program_get_native_image(program, selected_device(), &again));
    assert_ptr_equal(again->bytes, image->bytes);
    assert_status(offze_program_get_native_image(program, second_device(), &image),
                  OFFZE_ERROR_NOT_BUILT);
    assert_ok(offze_program_destroy(program));
}

static void float_kernel_runs_beside_double_ones(void **state)
{
    offze_program *program = program_of(mixed_get_program);
    assert_int_equal(offze_kernel_get_info(kernel_named(program, "halve_float"))->features, 0);
    assert_int_equal(offze_kernel_get_info(kernel_named(program, "hidden_double"))->features,
                     OFFZE_FEATURE_FP64);
    float *value = upload(*state, &(float){5}, sizeof *value);
    assert_ok(halve_float_launch(*state, ONE_ITEM, value));
    assert_memory_holds(*state, value, &(float){2.5f}, sizeof *value);
    assert_ok(offze_memory_free(value));
}

static void double_kernel_runs_or_names_the_feature(void **state)
{
    const int64_t third = ((int64_t)1 << 40) + 1;
    double *real = upload(*state, &(double){0x1.0000000001p0}, sizeof *real);
    int64_t *whole = upload(*state, &(int64_t){3 * third}, sizeof *whole);
    const offze_double2 more = {3, 1};
    if (device_has(OFFZE_FEATURE_FP64)) {
        assert_ok(scale_double_launch(*state, ONE_ITEM, real, 2, more));
        assert_ok(hidden_double_launch(*state, ONE_ITEM, whole));
        assert_memory_holds(*state, real, &(double){0x4.0000000002p0}, sizeof *real);
        assert_memory_holds(*state, whole, &third, sizeof *whole);
    } else {
        assert_refused(*state, scale_double_launch(*state, ONE_ITEM, real, 2, more),
                       OFFZE_ERROR_UNSUPPORTED, "scale_double", "fp64", selected_info()->name);
        assert_refused(*state, hidden_double_launch(*state, ONE_ITEM, whole),
                       OFFZE_ERROR_UNSUPPORTED, "hidden_double", "fp64");
    }
    assert_ok(offze_memory_free(real));
    assert_ok(offze_memory_free(whole));
}

static void constants_apply_to_later_launches(void **state)
{
    offze_program *program = program_of(constants_get_program);
    const int64_t base = (int64_t)1 << 50, want[] = {-5 + 3 * 3, -5 + 10 * 3, base + 10 * 8};
    int64_t *out = new_memory(NULL, OFFZE_MEMORY_DEVICE, sizeof want);
    assert_ok(specialized_launch(*state, ONE_ITEM, out));
    assert_ok(offze_program_set_constant(program, 0, &(int32_t){10}, sizeof(int32_t)));
    require_built_from_spirv(specialized_launch(*state, ONE_ITEM, out + 1));
    assert_ok(offze_program_set_constant(program, 7, &(float){4}, sizeof(float)));
    assert_ok(offze_program_set_constant(program, 1000, &base, sizeof base));
    assert_ok(specialized_launch(*state, ONE_ITEM, out + 2));
    assert_memory_holds(*state, out, want, sizeof want);
    assert_ok(offze_memory_free(out));
}

static void constants_are_checked(void **state)
{
    offze_program *program = program_of(constants_get_program);
    const int64_t value = 1;
    assert_fails(offze_program_set_constant(program, 4321, &value, 4), OFFZE_ERROR_NOT_FOUND,
                 "4321");
    assert_fails(offze_program_set_constant(program, 1000, &value, 4), OFFZE_ERROR_ARGUMENT_TYPE,
                 "1000", " 4", " 8");
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(specialized_launch(*state, ONE_ITEM, (int64_t *)NULL));
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_fails(offze_program_set_constant(program, 1000, &value, 8), OFFZE_ERROR_IN_USE, "graph");
    assert_ok(offze_graph_destroy(graph));
}

static void a_table_survives_new_constants(void **state)
{
    offze_program *program;
    const offze_image *spirv = spirv_of(program_of(constants_get_program));
    int64_t *out = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *out);
    static const int weights[] = {10, 20, 30};
    assert_ok(offze_program_create(spirv->bytes, spirv->size, &program));
    require_built_from_spirv(
        offze_queue_set_table(*state, program, "weights", weights, sizeof weights));
    for (int place = 0; place < 4; place++) {
        assert_ok(offze_program_set_constant(program, 0, &place, sizeof place));
        assert_ok(offze_queue_launch(*state, kernel_named(program, "weighted"), ONE_ITEM,
                                     &OFFZE_POINTER(out), 1));
        assert_ok(offze_queue_wait(*state));
        assert_int_equal(*out, place < 3 ? weights[place] : 1);
    }
    assert_ok(offze_program_destroy(program));
    assert_ok(offze_memory_free(out));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(bundle_from_a_file_and_from_memory),
        queue_test(bare_spirv_from_a_file),
        queue_test(byte_swapped_spirv_from_memory),
        queue_test(bad_files_are_named),
        queue_test(oversized_program_is_refused_unread),
        queue_test(failed_build_gives_the_compilers_log),
        queue_test(kernels_are_listed_and_found),
        cmocka_unit_test(parameters_are_described),
        cmocka_unit_test(images_give_a_view_and_a_copy),
        cmocka_unit_test(native_image_needs_a_build_for_that_device),
        queue_test(float_kernel_runs_beside_double_ones),
        queue_test(double_kernel_runs_or_names_the_feature),
        queue_test(constants_are_checked),
        queue_test(constants_apply_to_later_launches),
        queue_test(a_table_survives_new_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
