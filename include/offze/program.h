/* Programs: the kernels and device images of one bundle or SPIR-V module. A program belongs to no
 * device, and is built for one at its first launch there. */
#ifndef OFFZE_PROGRAM_H
#define OFFZE_PROGRAM_H

#include <offze/error.h>
#include <offze/range.h>

OFFZE_BEGIN_DECLARATIONS

/* Make a program, the caller's to destroy, from a bundle or bare SPIR-V. They fail with FILE,
 * DAMAGED, TOO_NEW or TOO_LARGE. */
OFFZE_API offze_status offze_program_load(const char *path, offze_program **program);
OFFZE_API offze_status offze_program_create(const void *bytes, size_t size,
                                            offze_program **program);

/* Blocks until its launches are done, and frees the program with its kernels and images; a graph
 * that uses them keeps them alive. Fails with IN_USE for an embedded program, or DEADLOCK. */
OFFZE_API offze_status offze_program_destroy(offze_program *program);

/* A bundle inside the executable, as `offze compile` writes it. */
typedef struct offze_embedded_program {
    const char *name;
    const void *bytes;
    size_t size;
    offze_program *program; /* the library's; starts as NULL */
} offze_embedded_program;

/* The program behind generated stubs. The library owns it, and keeps `embedded`. Fails as
 * offze_program_create does. */
OFFZE_API offze_status offze_program_get_embedded(offze_embedded_program *embedded,
                                                  offze_program **program);

/* Builds now what the first launch would, blocking meanwhile. Fails with BUILD. */
OFFZE_API offze_status offze_program_build(offze_program *program, offze_device *device);

/* Sets a specialization constant for later launches, which build the program anew with the
 * tables as they were. Blocks until earlier launches and offze_queue_set_table are done; no other
 * thread may use the program meanwhile. Fails with NOT_FOUND, ARGUMENT_TYPE (a wrong size), IN_USE
 * (by a graph) or DEADLOCK. */
OFFZE_API offze_status offze_program_set_constant(offze_program *program, uint32_t id,
                                                  const void *value, size_t size);

/* A table is a variable at file scope: a `global` one, or a `constant` one marked OFFZE_SETTABLE.
 * Each device has its own copy. This gives its size and its memory, which moves when the program
 * gets a new constant; your own copies to and from it must be done by then. It blocks and fails as
 * offze_program_build does, and with NOT_FOUND. */
OFFZE_API offze_status offze_program_get_table(offze_program *program, offze_device *device,
                                               const char *name, void **memory, size_t *bytes);

/* Enqueues a copy to the start of a table, as offze_queue_copy would. It also fails as
 * offze_program_get_table does. */
OFFZE_API offze_status offze_queue_set_table(offze_queue *queue, offze_program *program,
                                             const char *name, const void *from, size_t bytes);

typedef struct offze_program_info {
    const char *name;
    size_t kernel_count, image_count;
} offze_program_info;

/* Lives as long as the program. NULL for a null program. */
OFFZE_API const offze_program_info *offze_program_get_info(const offze_program *program);

/* A kernel, which its program owns, by index or by its plain, mangled or demangled name. They fail
 * with NOT_FOUND. */
OFFZE_API offze_status offze_program_get_kernel(offze_program *program, size_t index,
                                                offze_kernel **kernel);
OFFZE_API offze_status offze_program_find_kernel(offze_program *program, const char *name,
                                                 offze_kernel **kernel);

typedef struct offze_kernel_info {
    const char *name;         /* as in the SPIR-V */
    const char *display_name; /* demangled */
    offze_features features;
    offze_range required_local; /* absent unless the kernel fixes it */
    size_t parameter_count;
} offze_kernel_info;

typedef enum offze_parameter_kind {
    OFFZE_PARAMETER_VALUE = 0,
    OFFZE_PARAMETER_GLOBAL = 1,
    OFFZE_PARAMETER_CONSTANT = 2,
    OFFZE_PARAMETER_LOCAL = 3,
    OFFZE_PARAMETER_OPAQUE = 4 /* an image, sampler or pipe: such a kernel cannot be launched */
} offze_parameter_kind;

typedef struct offze_parameter {
    const char *name; /* "arg0", "arg1"... if the SPIR-V has none */
    offze_parameter_kind kind;
    offze_access access; /* what the kernel may do through a global or constant pointer */
    /* The value, or what the pointer points to. Its size is 0 for void or an unknown type. A vector
     * has its components' kind and its own whole size. */
    offze_type type;
    size_t component_size; /* of one component of a vector; otherwise type.size */
} offze_parameter;

/* They live as long as the kernel. NULL for a null kernel, or past the last parameter. */
OFFZE_API const offze_kernel_info *offze_kernel_get_info(const offze_kernel *kernel);
OFFZE_API const offze_parameter *offze_kernel_get_parameter(const offze_kernel *kernel,
                                                            size_t index);

/* The most work-items that a group of this kernel may have on a device. Blocks and fails as
 * offze_program_build does, and with UNSUPPORTED. */
OFFZE_API offze_status offze_kernel_get_max_group_size(offze_kernel *kernel, offze_device *device,
                                                       size_t *size);

/* What a device's compiler has made of a kernel. A number that its driver does not give is 0. */
typedef struct offze_kernel_resources {
    size_t struct_size;    /* set it before the call; later releases add fields */
    size_t sub_group_size; /* the SIMD width */
    size_t registers;      /* of a thread, in the device's own units */
    size_t spill_bytes, private_bytes, local_bytes;
    size_t max_group_size;
    size_t preferred_group_size; /* for a large range of one dimension */
} offze_kernel_resources;

/* Blocks and fails as offze_kernel_get_max_group_size does. */
OFFZE_API offze_status offze_kernel_get_resources(offze_kernel *kernel, offze_device *device,
                                                  offze_kernel_resources *resources);

typedef enum offze_image_format {
    OFFZE_IMAGE_SPIRV = 0,
    OFFZE_IMAGE_NATIVE = 1
} offze_image_format;

/* Device code as zeModuleCreate takes it. The image and its bytes live as long as the program. */
typedef struct offze_image {
    offze_backend backend;
    offze_image_format format;
    const char *target;      /* such as "spirv-1.2", "ptx" or "pvc" */
    offze_features features; /* all that its code uses */
    const void *bytes;
    size_t size;
} offze_image;

/* An image that the program was loaded with. The first is its whole SPIR-V. Fails with
 * NOT_FOUND. */
OFFZE_API offze_status offze_program_get_image(offze_program *program, size_t index,
                                               const offze_image **image);

/* The binary that the device's driver made of the program. Fails with NOT_BUILT. */
OFFZE_API offze_status offze_program_get_native_image(offze_program *program, offze_device *device,
                                                      const offze_image **image);

/* A copy of the image's `size` bytes, the caller's to free(). */
OFFZE_API offze_status offze_image_copy(const offze_image *image, void **bytes);

OFFZE_END_DECLARATIONS
#endif
