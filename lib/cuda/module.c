#include "cuda/module.h"

#include <dlfcn.h>
#include <endian.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include <offze/cuda/detail/launch.h>

/* Each device has a program of its own, so that one device can be reset alone. */
typedef struct loaded {
    const ofz_cuda_device *device;
    offze_program *program;
    struct loaded *next;
} loaded;

typedef struct ofz_cuda_module {
    const offze_detail_cuda_binary *wrapper;
    const char *binary;
    uint64_t head;      /* the binary's first word */
    const void *object; /* the executable or shared library that holds it */
    ofz_cuda_symbol *symbols;
    loaded *programs;
    bool is_retired;
    struct ofz_cuda_module *next;
} ofz_cuda_module;

/* It guards all of this file's. Constructors take it while dlopen holds the loader's lock, so
 * nothing that may load a library, such as building a program, runs under it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ofz_cuda_module *modules;
static atomic_size_t retired_count;
static _Atomic(loaded *) orphans;
ofz_cuda_map ofz_cuda_symbols;

/* Moves the programs of a device, or of every device if that is NULL, to another list. */
static loaded *move_programs(loaded **from, const ofz_cuda_device *device, loaded *to)
{
    while (*from) {
        loaded *first = *from;
        if (device && first->device != device) {
            from = &first->next;
            continue;
        }
        *from = first->next;
        first->next = to;
        to = first;
    }
    return to;
}

/* The wrapper is read here, since no object can be unloaded during this call. */
static int holds_module(struct dl_phdr_info *object, size_t size, void *argument)
{
    const ofz_cuda_module *module = argument;
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const uintptr_t offset =
            (uintptr_t)&module->wrapper->binary - object->dlpi_addr - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_R) && offset < segment->p_memsz)
            return module->wrapper->binary == module->binary;
    }
    return false;
}

static void free_module(ofz_cuda_module *module)
{
    for (ofz_cuda_symbol *symbol = module->symbols, *next; symbol; symbol = next) {
        for (ofz_cuda_instance *instance = symbol->instances, *after; instance; instance = after) {
            after = instance->next;
            free(instance);
        }
        next = symbol->next;
        free(symbol);
    }
    orphans = move_programs(&module->programs, NULL, orphans);
    free(module);
}

/* A file is unregistered before the static destructors that may still use its kernels. So it is
 * only retired then, and freed once its object has gone or been loaded anew. */
static void sweep(const offze_detail_cuda_binary *arriving)
{
    for (ofz_cuda_module **link = &modules; retired_count && *link;) {
        ofz_cuda_module *module = *link;
        if (module->is_retired &&
            (module->wrapper == arriving || !dl_iterate_phdr(holds_module, module))) {
            *link = module->next;
            retired_count--;
            free_module(module);
        } else {
            link = &module->next;
        }
    }
}

/* Without memory a file or a symbol stays unknown, and a use of it fails. */
void *__hipRegisterFatBinary(const offze_detail_cuda_binary *wrapper)
{
    ofz_cuda_module *module = malloc(sizeof *module);
    Dl_info holder = {0};
    uint64_t head;
    dladdr(wrapper, &holder);
    memcpy(&head, wrapper->binary, sizeof head);
    pthread_mutex_lock(&lock);
    sweep(wrapper);
    if (module) {
        *module = (ofz_cuda_module){wrapper, wrapper->binary, le64toh(head), holder.dli_fbase,
                                    .next = modules};
        modules = module;
    }
    pthread_mutex_unlock(&lock);
    return module;
}

/* A file registers twice; see detail/launch.h. */
static void add_symbol(ofz_cuda_module *module, const void *address, const char *name,
                       bool is_kernel, size_t bytes)
{
    if (!module || !address)
        return;
    pthread_mutex_lock(&lock);
    ofz_cuda_symbol *last = ofz_cuda_map_get(&ofz_cuda_symbols, address);
    while (last && last->module != module && last->spare)
        last = last->spare;
    ofz_cuda_symbol *symbol = last && last->module == module ? NULL : malloc(sizeof *symbol);
    if (symbol) {
        *symbol =
            (ofz_cuda_symbol){NULL, is_kernel, module, address, name, bytes, module->symbols, NULL};
        if (last)
            last->spare = symbol;
        if (last || ofz_cuda_map_set(&ofz_cuda_symbols, address, symbol))
            module->symbols = symbol;
        else
            free(symbol);
    }
    pthread_mutex_unlock(&lock);
}

int __hipRegisterFunction(void *module, const void *kernel, const char *function, const char *name,
                          int threadLimit, void *thread, void *block, void *blockSize,
                          void *gridSize, int *warpSize)
{
    (void)function, (void)threadLimit, (void)thread, (void)block, (void)blockSize, (void)gridSize;
    (void)warpSize;
    add_symbol(module, kernel, name, true, 0);
    return 0;
}

void __hipRegisterVar(void *module, const void *symbol, const char *variable, const char *name,
                      int isExternal, size_t bytes, int isConstant, int isGlobal)
{
    (void)variable, (void)isExternal, (void)isConstant, (void)isGlobal;
    add_symbol(module, symbol, name, false, bytes);
}

static void withdraw(const ofz_cuda_symbol *symbol)
{
    ofz_cuda_symbol *before = ofz_cuda_map_get(&ofz_cuda_symbols, symbol->address);
    if (before == symbol) {
        ofz_cuda_map_set(&ofz_cuda_symbols, symbol->address, symbol->spare);
        return;
    }
    while (before->spare != symbol)
        before = before->spare;
    before->spare = symbol->spare;
}

void __hipUnregisterFatBinary(void *module)
{
    ofz_cuda_module *leaving = module;
    if (!leaving)
        return;
    pthread_mutex_lock(&lock);
    for (const ofz_cuda_symbol *symbol = leaving->symbols; symbol; symbol = symbol->next)
        withdraw(symbol);
    leaving->is_retired = true;
    retired_count++;
    pthread_mutex_unlock(&lock);
}

static ofz_cuda_symbol *find_symbol(const void *address)
{
    ofz_cuda_symbol *symbol = ofz_cuda_map_get(&ofz_cuda_symbols, address);
    if (!symbol)
        sweep(NULL);
    for (const ofz_cuda_module *module = modules; module && !symbol; module = module->next) {
        symbol = module->is_retired ? module->symbols : NULL;
        while (symbol && symbol->address != address)
            symbol = symbol->next;
    }
    return symbol;
}

static ofz_cuda_module *find_linked(const ofz_cuda_module *part)
{
    ofz_cuda_module *module = modules;
    while (module && !(module->head & OFFZE_DETAIL_CUDA_LINKED && module->object == part->object))
        module = module->next;
    return module;
}

static offze_status get_program(ofz_cuda_module *module, const ofz_cuda_device *device,
                                offze_program **program)
{
    module = module->head == OFFZE_DETAIL_CUDA_PART ? find_linked(module) : module;
    const uint64_t size = module ? module->head & ~OFFZE_DETAIL_CUDA_LINKED : 0;
    if (size == 0)
        return offze_set_last_error(OFFZE_ERROR_NOT_FOUND, "its file has no device code");
    for (const loaded *known = module->programs; known; known = known->next)
        if (known->device == device) {
            *program = known->program;
            return OFFZE_OK;
        }
    loaded *made = malloc(sizeof *made);
    if (!made)
        return offze_set_last_error(OFFZE_ERROR_OUT_OF_MEMORY, "out of host memory");
    const offze_status status = offze_program_create(module->binary + sizeof size, size, program);
    if (status != OFFZE_OK) {
        free(made);
        return status;
    }
    offze_keep_until_exit(*program);
    *made = (loaded){device, *program, module->programs};
    module->programs = made;
    return OFFZE_OK;
}

static ofz_cuda_instance *add_instance(ofz_cuda_symbol *symbol, const ofz_cuda_device *device,
                                       const offze_kernel *kernel)
{
    const size_t count = kernel ? offze_kernel_get_info(kernel)->parameter_count : 0;
    ofz_cuda_instance *instance = malloc(sizeof *instance + count * sizeof *instance->args);
    if (!instance)
        return NULL;
    const bool takes_shared =
        count && offze_kernel_get_parameter(kernel, count - 1)->kind == OFFZE_PARAMETER_LOCAL;
    *instance = (ofz_cuda_instance){symbol->instances,    device,      NULL, symbol->bytes,
                                    count - takes_shared, takes_shared};
    for (size_t i = 0; i < instance->count; i++) {
        const offze_parameter *parameter = offze_kernel_get_parameter(kernel, i);
        instance->args[i] = parameter->kind == OFFZE_PARAMETER_VALUE
                                ? (offze_arg){OFFZE_ARG_VALUE, .size = parameter->type.size}
                                : OFFZE_POINTER(NULL);
    }
    symbol->instances = instance;
    return instance;
}

static offze_status instantiate(ofz_cuda_symbol *symbol, const ofz_cuda_device *device,
                                offze_program *program, const ofz_cuda_instance **result)
{
    offze_kernel *kernel = NULL;
    void *memory = NULL;
    const offze_status status =
        symbol->is_kernel
            ? offze_program_find_kernel(program, symbol->name, &kernel)
            : offze_program_get_table(program, device->handle, symbol->name, &memory, &(size_t){0});
    if (status != OFFZE_OK)
        return status;
    pthread_mutex_lock(&lock);
    ofz_cuda_instance *instance = ofz_cuda_instance_on(symbol, device);
    if (instance || (instance = add_instance(symbol, device, kernel)))
        instance->handle = kernel ? (void *)kernel : memory;
    pthread_mutex_unlock(&lock);
    *result = instance;
    return instance ? OFFZE_OK
                    : offze_set_last_error(OFFZE_ERROR_OUT_OF_MEMORY, "out of host memory");
}

cudaError_t ofz_cuda_load(const void *address, bool is_kernel, ofz_cuda_device *device,
                          const ofz_cuda_instance **instance)
{
    const cudaError_t unknown = is_kernel ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidSymbol;
    offze_program *program = NULL;
    pthread_mutex_lock(&lock);
    ofz_cuda_symbol *symbol = find_symbol(address);
    const bool is_known = symbol && symbol->is_kernel == is_kernel;
    offze_status status = is_known ? get_program(symbol->module, device, &program) : OFFZE_OK;
    pthread_mutex_unlock(&lock);
    if (!is_known)
        return FAIL(unknown, "%p is not the address of %s", address,
                    is_kernel ? "a __global__ function" : "a __device__ or __constant__ variable");
    if (status == OFFZE_OK)
        status = instantiate(symbol, device, program, instance);
    if (status == OFFZE_ERROR_NOT_FOUND)
        return FAIL(unknown, "%s: %s", symbol->name, offze_last_error()->message);
    return ofz_cuda_check(device, status);
}

void ofz_cuda_unload_programs(const ofz_cuda_device *device)
{
    pthread_mutex_lock(&lock);
    for (ofz_cuda_module *module = modules; module; module = module->next) {
        for (const ofz_cuda_symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
            ofz_cuda_instance *instance = ofz_cuda_instance_on(symbol, device);
            if (instance)
                instance->handle = NULL;
        }
        orphans = move_programs(&module->programs, device, orphans);
    }
    pthread_mutex_unlock(&lock);
}

static loaded *take_orphans(const ofz_cuda_device *device)
{
    pthread_mutex_lock(&lock);
    sweep(NULL);
    loaded *others = orphans, *taken = move_programs(&others, device, NULL);
    orphans = others;
    pthread_mutex_unlock(&lock);
    return taken;
}

offze_status ofz_cuda_wait_and_collect(ofz_cuda_device *device)
{
    loaded *taken = retired_count || orphans ? take_orphans(device) : NULL;
    const offze_status status = offze_device_wait(device->handle);
    if (taken && status != OFFZE_OK) { /* the next wait tries again */
        pthread_mutex_lock(&lock);
        orphans = move_programs(&taken, NULL, orphans);
        pthread_mutex_unlock(&lock);
    }
    for (loaded *next; taken; taken = next) {
        next = taken->next;
        offze_program_destroy(taken->program);
        free(taken);
    }
    return status;
}
