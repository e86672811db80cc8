/* Takes a program's device code, as SPIR-V and as the device's own binary, makes a kernel of each
 * with raw Level Zero, and launches that through offze again. */
#include <string.h>

#include <offze/interop.h>

#include "example.h"
#include "round_trip.offze.h"

enum { N = 1024, EXIT_SKIPPED = 77 };

static void check_ze(ze_result_t result)
{
    if (result != ZE_RESULT_SUCCESS) {
        fprintf(stderr, "Level Zero gave %#x\n", (unsigned)result);
        exit(EXIT_FAILURE);
    }
}

/* The bundled drivers may need LLVM's tools for SPIR-V, and then their log says what to install. */
static void explain_and_exit(offze_device *device, ze_module_build_log_handle_t log)
{
    char text[4096] = "";
    size_t size = 0;
    check_ze(OFFZE_ZE(device, zeModuleBuildLogGetString)(log, &size, NULL));
    if (size <= sizeof text)
        check_ze(OFFZE_ZE(device, zeModuleBuildLogGetString)(log, &size, text));
    const bool lacks_tool = strstr(text, "install") != NULL;
    fprintf(stderr, "%s: %s\n", lacks_tool ? "skipped" : "the build failed", text);
    exit(lacks_tool ? EXIT_SKIPPED : EXIT_FAILURE);
}

static ze_module_handle_t create_module(offze_device *device, const offze_image *image)
{
    offze_ze_device handles;
    check(offze_device_get_ze(device, &handles));
    const ze_module_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
        .format = image->format == OFFZE_IMAGE_SPIRV ? ZE_MODULE_FORMAT_IL_SPIRV
                                                     : ZE_MODULE_FORMAT_NATIVE,
        .inputSize = image->size,
        .pInputModule = image->bytes, /* a view; offze_image_copy would give a copy */
    };
    ze_module_handle_t module;
    ze_module_build_log_handle_t log = NULL;
    if (OFFZE_ZE(device, zeModuleCreate)(handles.context, handles.device, &desc, &module, &log) !=
        ZE_RESULT_SUCCESS)
        explain_and_exit(device, log);
    check_ze(OFFZE_ZE(device, zeModuleBuildLogDestroy)(log));
    return module;
}

static int count_wrong_squares(offze_queue *queue, offze_kernel *kernel)
{
    int squares[N] = {0}, wrong = 0;
    offze_buffer *buffer;
    check(
        offze_buffer_create(OFFZE_BUFFER(int, .host = squares, .range = OFFZE_RANGE(N)), &buffer));
    check(offze_queue_launch(queue, kernel, OFFZE_ND_RANGE(.global = OFFZE_RANGE(N)),
                             &OFFZE_USE(buffer), 1));
    check(offze_buffer_destroy(buffer));
    for (int i = 0; i < N; i++)
        wrong += squares[i] != i * i;
    return wrong;
}

static int round_trip(offze_queue *queue, offze_program *source, const offze_image *image)
{
    offze_device *device = offze_queue_get_device(queue);
    ze_module_handle_t module = create_module(device, image);
    const ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = "square"};
    ze_kernel_handle_t handle;
    check_ze(OFFZE_ZE(device, zeKernelCreate)(module, &desc, &handle));

    offze_program *program;
    offze_kernel *kernel;
    check(offze_program_adopt(device, module, source, OFFZE_TAKE, &program));
    check(offze_kernel_adopt(program, handle, OFFZE_TAKE, &kernel));
    const int wrong = count_wrong_squares(queue, kernel);
    check(offze_program_destroy(program)); /* and both handles with it */
    printf("%s, %zu bytes: %d wrong values\n", image->target, image->size, wrong);
    return wrong;
}

int main(void)
{
    offze_queue *queue;
    offze_program *program;
    const offze_image *spirv, *native;
    check(offze_queue_create(NULL, &queue));
    check(round_trip_get_program(&program));
    check(offze_program_get_image(program, 0, &spirv));
    check(offze_program_build(program, offze_queue_get_device(queue)));
    check(offze_program_get_native_image(program, offze_queue_get_device(queue), &native));

    printf("on %s\n", device_name(queue));
    if (round_trip(queue, program, native) != 0)
        return verdict(false);
    const int wrong = round_trip(queue, program, spirv);
    check(offze_queue_destroy(queue));
    return verdict(wrong == 0);
}
