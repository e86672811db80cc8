/* Programs and their kernels. */
#ifndef OFZ_RUNTIME_PROGRAM_PROGRAM_H
#define OFZ_RUNTIME_PROGRAM_PROGRAM_H

#include <offze/launch.h>

#include "image/bundle.h"
#include "runtime/program/binding.h"

typedef struct ofz_parameter {
    offze_parameter info;
    offze_arg_kind takes; /* BUFFER, which includes pointers, VALUE or LOCAL */
    ofz_filter filter;
} ofz_parameter;

struct offze_kernel {
    offze_kernel_info info;
    ofz_parameter *parameters; /* NULL in a module that was adopted without its source */
    _Atomic(ofz_binding *) bindings;
    offze_program *program;
    bool follows_pointers;
    ze_kernel_handle_t adopted_handle; /* until a binding takes it */
    bool borrows_handle;
};

typedef struct ofz_module {
    offze_device *device;
    ze_module_handle_t handle;
    bool borrowed;
    offze_image *native; /* once someone has asked */
} ofz_module;

typedef struct ofz_constant {
    uint32_t id;
    offze_features features; /* the module for a device without them lacks the constant */
    uint64_t bits;
} ofz_constant;

struct offze_program {
    offze_program_info info;
    atomic_size_t holders;       /* the user, recorded launches, and programs adopted with it */
    atomic_size_t graph_holders; /* the recorded launches among them */
    bool embedded;
    void *bytes; /* what the bundle points into, unless that is the executable */
    ofz_bundle bundle;
    offze_kernel *kernels;
    offze_device *only_device; /* for an adopted module */
    offze_program *source;

    pthread_mutex_t bindings_lock; /* for changing any kernel's bindings; taken before the next */
    pthread_mutex_t modules_lock;  /* for all below */
    OFZ_VECTOR(ofz_module) modules;
    OFZ_VECTOR(ofz_constant) constants;
    OFZ_VECTOR(offze_image *) native_images; /* kept even when their modules are built anew */
};

/* A program with room for its kernels, which the caller then describes. */
offze_status ofz_program_allocate(const char *name, size_t kernel_count, offze_program **program);
void ofz_program_release(offze_program *program);

/* Waits for the program's launches, on every queue. Fails with DEADLOCK. */
offze_status ofz_program_quiesce(offze_program *program);

/* `signature` may be NULL. */
offze_status ofz_kernel_describe(offze_kernel *kernel, const char *name,
                                 const ofz_spirv_kernel *signature);
void ofz_kernel_clear(offze_kernel *kernel);

/* Puts the kernel's name before the message of a failure. */
static inline offze_status ofz_kernel_blame(const offze_kernel *kernel, offze_status status)
{
    if (status != OFFZE_OK)
        ofz_error_prefix("kernel %s", kernel->info.display_name);
    return status;
}

static inline ofz_binding *ofz_kernel_find_binding(const offze_kernel *kernel,
                                                   const struct ofz_stream *stream)
{
    ofz_binding *binding = kernel->bindings;
    while (binding && binding->stream != stream)
        binding = binding->next;
    return binding;
}

/* Builds the module if need be. */
offze_status ofz_program_get_module(offze_program *program, offze_device *device,
                                    ze_module_handle_t *module);

/* Destroys the kernels' handles and the modules, once their launches are done. */
void ofz_program_unbuild(offze_program *program);

#endif
