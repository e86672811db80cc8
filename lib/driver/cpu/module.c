/* A module is a shared object. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/process.h"
#include "driver/cpu/parts.h"

/* The frames of a group's gangs may take this much, unless one gang needs more. */
enum { MOST_FRAME_BYTES = 64 << 20 };

struct ofz_backend_module {
    ofz_backend_device *device;
    const ofz_native *image;
    void *data, *library;
    int memory_file; /* or -1 */
};

offze_status ofz_cpu_lower(ofz_backend_device *device, const ofz_spirv *spirv,
                           ofz_omissions *omissions, void **bytes, size_t *size)
{
    (void)device;
    return ofz_lower_for_cpu(spirv, (ofz_lowering){.uses_cache = true}, omissions, bytes, size);
}

/* Kernels refer to its functions weakly, and do without those that it lacks. */
static void open_vector_math(void)
{
    dlopen("libmvec.so.1", RTLD_LAZY | RTLD_GLOBAL);
}

static void *write_and_open(const char *path, ofz_blob code)
{
    FILE *file = fopen(path, "we");
    const bool is_written = file && fwrite(code.bytes, 1, code.size, file) == code.size;
    if (!file || fclose(file) != 0 || !is_written) {
        ofz_error_set(OFFZE_ERROR_FILE, 0, "cannot write %s: %s", path, strerror(errno));
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        ofz_error_set(OFFZE_ERROR_BUILD, 0, "cannot load the module: %s", dlerror());
    return library;
}

typedef struct folder {
    ofz_scratch scratch;
    struct folder *next;
} folder;

static _Atomic(folder *) kept_folders;

__attribute__((destructor)) static void remove_kept_folders(void)
{
    for (folder *kept = kept_folders, *next; kept; kept = next) {
        next = kept->next;
        ofz_scratch_remove(&kept->scratch);
        free(kept);
    }
}

/* A file with a name is what gdb and valgrind can read. gdb has read it when dlopen returns, but a
 * newer valgrind waits until it has something to report. */
static void *open_from_folder(ofz_blob code)
{
    ofz_scratch scratch;
    if (ofz_scratch_create(&scratch) != OFFZE_OK)
        return NULL;
    void *library = write_and_open(ofz_scratch_path(&scratch, "kernels.so").text, code);
    const char *preloads = ofz_env_text(OFZ_ENV_LD_PRELOAD);
    folder *kept = preloads && strstr(preloads, "vgpreload") ? malloc(sizeof *kept) : NULL;
    if (kept) {
        kept->scratch = scratch;
        kept->next = atomic_exchange(&kept_folders, kept);
    } else {
        ofz_scratch_remove(&scratch);
    }
    return library;
}

/* For where TMPDIR cannot be written or run from. The file stays open, since dlopen would take
 * another with the same number for this one. */
static void *open_from_memory(ofz_blob code, int *file)
{
    char path[sizeof "/proc/2147483647/fd/2147483647"];
    if ((*file = memfd_create("offze kernels", MFD_CLOEXEC)) < 0)
        return NULL;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), *file);
    return write_and_open(path, code);
}

offze_status ofz_cpu_module_create(ofz_backend_device *device, const ofz_native *image, void *data,
                                   const ze_module_constants_t *constants,
                                   ofz_backend_module **module)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)constants;
    if (image->code.format != OFZ_NATIVE_CPU &&
        image->code.format != ofz_native_format_of_this_cpu())
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "the native image is not for this processor");
    ofz_backend_module *made = malloc(sizeof *made);
    if (!made)
        return ofz_out_of_memory();
    pthread_once(&once, open_vector_math);
    *made = (ofz_backend_module){device, image, data, open_from_folder(image->code.payload), -1};
    if (!made->library)
        made->library = open_from_memory(image->code.payload, &made->memory_file);
    if (!made->library) {
        ofz_cpu_module_destroy(made);
        return OFFZE_ERROR_BUILD;
    }
    *module = made;
    return OFFZE_OK;
}

void ofz_cpu_module_destroy(ofz_backend_module *module)
{
    if (module->library)
        dlclose(module->library);
    if (module->memory_file >= 0)
        close(module->memory_file);
    free(module);
}

/* A work-item that runs alone has its private variables on a thread's stack. Half of that is left
 * for what the compiler spills. */
static bool fits_a_stack(uint32_t private_bytes)
{
    struct rlimit stack;
    return getrlimit(RLIMIT_STACK, &stack) != 0 || private_bytes <= stack.rlim_cur / 2;
}

ze_result_t ofz_cpu_kernel_create(ofz_backend_module *module, const ofz_native_kernel *signature,
                                  ofz_backend_kernel **kernel, ofz_kernel_limits *limits)
{
    const size_t place = (size_t)(signature - module->image->kernels.items);
    const ofz_cpu_entry *entry =
        dlsym(module->library, ofz_entry_name_of(place, signature->name).text);
    OFZ_ZE_CHECK(entry, INVALID_KERNEL_NAME);
    OFZ_ZE_CHECK(fits_a_stack(limits->private_bytes), OUT_OF_DEVICE_MEMORY);
    OFZ_ZE_CHECK(*kernel = malloc(sizeof **kernel), OUT_OF_HOST_MEMORY);
    if (!signature->required_sub_group_size)
        limits->sub_group_size = entry->takes_lock ? 1 : module->device->sub_group_size;
    **kernel = (ofz_backend_kernel){entry, module->data, limits->sub_group_size};
    if (entry->stops && !signature->required_local[0]) {
        const uint32_t lanes = entry->has_sub_groups ? limits->sub_group_size : entry->width;
        const uint64_t gangs = OFZ_MAX(MOST_FRAME_BYTES / entry->frame_bytes / 2 * 2, 2);
        limits->max_group_size = (uint32_t)OFZ_MIN(gangs * lanes, limits->max_group_size);
    }
    return ZE_RESULT_SUCCESS;
}

void ofz_cpu_kernel_destroy(ofz_backend_kernel *kernel)
{
    free(kernel);
}
