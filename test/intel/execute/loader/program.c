#include "loader/program.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "decode/kernel.h"

typedef struct program {
    module *module;
    OFZ_VECTOR(const kernel *) kernels;
    OFZ_VECTOR(word) driver_addresses; /* of variables */
} program;

/* Guards every program, and the folder into which the compiler writes. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char dump_folder[PATH_MAX];

/* Each process needs a folder of its own, and the compiler reads its name only once. */
static void make_dump_folder(void)
{
    snprintf(dump_folder, sizeof dump_folder, "%s/ir.XXXXXX", run_folder());
    if (!mkdtemp(dump_folder))
        stop("%s cannot be made", dump_folder);
    setenv("IGC_DumpToCustomDir", dump_folder, 1);
    setenv("IGC_ShaderDumpEnable", "1", 1);
    setenv("IGC_ShaderDumpRegexFilter", ".*_(optimized|afterUnification)[.]ll", 1);
    setenv("IGC_ShowFullVectorsInShaderDumps", "1", 1);
}

REPLACE(zeInit, ze_init_flags_t flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_dump_folder);
    return REAL(zeInit)(flags);
}

static char *read_text(const char *path)
{
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t room = 0;
    if (!file || getdelim(&text, &room, '\0', file) < 0)
        stop("%s cannot be read", path);
    fclose(file);
    return text;
}

/* A further attempt at kernels that spilled has a number in its name, and so a longer one. */
static int by_attempt(const void *left, const void *right)
{
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    return strlen(a) == strlen(b) ? strcmp(a, b) : strlen(a) < strlen(b) ? -1 : 1;
}

static glob_t dumps_named(const char *ending)
{
    char pattern[PATH_MAX + 32];
    snprintf(pattern, sizeof pattern, "%s/*%s", dump_folder, ending);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    return found;
}

/* Gives NULL if the compiler wrote none at that stage. */
static module *read_dumps(const char *ending)
{
    glob_t found = dumps_named(ending);
    if (found.gl_pathc)
        qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, by_attempt);
    module *latest = NULL;
    for (size_t i = 0; i < found.gl_pathc; i++)
        latest = read_module(read_text(found.gl_pathv[i]), latest);
    globfree(&found);
    return latest;
}

/* A module that is built without optimization has no later stage. */
static module *read_last_stage(void)
{
    module *optimized = read_dumps("_optimized.ll");
    return optimized ? optimized : read_dumps("_afterUnification.ll");
}

/* They go where execute.sh can keep them, and where no later build takes them for its own. */
static void clear_dumps(void)
{
    glob_t found = dumps_named(".ll");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char kept[PATH_MAX];
        snprintf(kept, sizeof kept, "%s%s", run_folder(), strrchr(found.gl_pathv[i], '/'));
        rename(found.gl_pathv[i], kept);
    }
    globfree(&found);
}

REPLACE(zeModuleCreate, ze_context_handle_t context, ze_device_handle_t device,
        const ze_module_desc_t *desc, ze_module_handle_t *handle, ze_module_build_log_handle_t *log)
{
    if (!dump_folder[0])
        stop("the program builds a module without having called zeInit");
    pthread_mutex_lock(&lock);
    clear_dumps();
    const ze_result_t result = REAL(zeModuleCreate)(context, device, desc, handle, log);
    module *read = result == ZE_RESULT_SUCCESS ? read_last_stage() : NULL;
    pthread_mutex_unlock(&lock);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    if (!read && desc->format == ZE_MODULE_FORMAT_NATIVE) { /* offze then builds from SPIR-V */
        fputs("execute.sh: a native image is refused, since machine code cannot be executed\n",
              stderr);
        ((__typeof__(&zeModuleDestroy))real_function("zeModuleDestroy"))(*handle);
        *handle = NULL;
        return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    }
    attach(*handle, duplicate(&(program){.module = read}, sizeof(program)));
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeModuleDestroy, ze_module_handle_t handle)
{
    program *destroyed = detach(handle, "module");
    OFZ_EACH (address, &destroyed->driver_addresses)
        remove_region(*address);
    free_module(destroyed->module);
    ofz_vector_free(&destroyed->kernels);
    ofz_vector_free(&destroyed->driver_addresses);
    free(destroyed);
    return REAL(zeModuleDestroy)(handle);
}

/* The driver's address becomes a second one for the variable's bytes. */
REPLACE(zeModuleGetGlobalPointer, ze_module_handle_t handle, const char *name, size_t *size,
        void **pointer)
{
    size_t own_size;
    size = size ? size : &own_size;
    FORWARD(zeModuleGetGlobalPointer, handle, name, size, pointer);
    program *owner = record_of(handle, "module");
    pthread_mutex_lock(&lock);
    const region memory = variable_memory(owner->module, name);
    if (memory.size < *size)
        stop("Intel's IR lacks the variable %s", name);
    if (pointer && !find_region((uintptr_t)*pointer).size) {
        add_region((region){(uintptr_t)*pointer, *size, memory.bytes});
        PUSH(&owner->driver_addresses, (uintptr_t)*pointer);
    }
    pthread_mutex_unlock(&lock);
    return ZE_RESULT_SUCCESS;
}

static const kernel *kernel_named(program *owner, const char *name)
{
    OFZ_EACH (known, &owner->kernels)
        if (strcmp((*known)->name, name) == 0)
            return *known;
    if (!owner->module)
        stop("Intel's compiler wrote no IR for the kernel %s", name);
    const kernel *decoded = decode_kernel(owner->module, name);
    PUSH(&owner->kernels, decoded);
    return decoded;
}

/* A kernel's record is the launch that it would be now. */
REPLACE(zeKernelCreate, ze_module_handle_t module, const ze_kernel_desc_t *desc,
        ze_kernel_handle_t *handle)
{
    FORWARD(zeKernelCreate, module, desc, handle);
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    if (zeKernelGetProperties(*handle, &properties) != ZE_RESULT_SUCCESS)
        stop("the driver gives no properties of the kernel %s", desc->pKernelName);
    pthread_mutex_lock(&lock);
    const kernel *code = kernel_named(record_of(module, "module"), desc->pKernelName);
    pthread_mutex_unlock(&lock);
    const launch made = {.kernel = code,
                         .arguments = allocate(code->argument_size),
                         .width = properties.maxSubgroupSize,
                         .fixed_local_size = properties.localMemSize,
                         .group_size = {1, 1, 1}};
    attach(*handle, duplicate(&made, sizeof made));
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeKernelDestroy, ze_kernel_handle_t handle)
{
    launch *destroyed = detach(handle, "kernel");
    free(destroyed->arguments);
    free(destroyed);
    return REAL(zeKernelDestroy)(handle);
}

void set_argument(launch *launch, uint32_t index, size_t size, const void *value)
{
    if (index >= launch->kernel->parameter_count)
        stop("Intel's IR of the kernel %s lacks parameter %u", launch->kernel->name, index);
    const parameter *set = &launch->kernel->parameters[index];
    uint8_t *place = launch->arguments + set->offset;
    memset(place, 0, set->size);
    if (set->is_local)
        memcpy(place, &(word){size}, sizeof(word));
    else if (value)
        memcpy(place, value, OFZ_MIN(size, set->size));
}

REPLACE(zeKernelSetArgumentValue, ze_kernel_handle_t kernel, uint32_t index, size_t size,
        const void *value)
{
    FORWARD(zeKernelSetArgumentValue, kernel, index, size, value);
    set_argument(record_of(kernel, "kernel"), index, size, value);
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeKernelSetGroupSize, ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z)
{
    FORWARD(zeKernelSetGroupSize, kernel, x, y, z);
    launch *next = record_of(kernel, "kernel");
    memcpy(next->group_size, (uint32_t[]){x, y, z}, sizeof next->group_size);
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeKernelSetGlobalOffsetExp, ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z)
{
    FORWARD(zeKernelSetGlobalOffsetExp, kernel, x, y, z);
    launch *next = record_of(kernel, "kernel");
    memcpy(next->global_offset, (uint32_t[]){x, y, z}, sizeof next->global_offset);
    return ZE_RESULT_SUCCESS;
}

launch launch_of(ze_kernel_handle_t kernel, const ze_group_count_t *groups)
{
    launch made = *(launch *)record_of(kernel, "kernel");
    made.arguments = duplicate(made.arguments, made.kernel->argument_size);
    made.group_count[0] = groups->groupCountX;
    made.group_count[1] = groups->groupCountY;
    made.group_count[2] = groups->groupCountZ;
    return made;
}
