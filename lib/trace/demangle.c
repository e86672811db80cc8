/* Demangling, by the C++ runtime that the system has. It is opened at first need, so that programs
 * with no C++ kernels neither link nor load it. */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include <offze/trace.h>

#include "base/vector.h"

enum { CXA_OUT_OF_MEMORY = -1 };

static char *(*cxa_demangle)(const char *name, char *buffer, size_t *size, int *status);

static void find_demangler(void)
{
    static const char *const runtimes[] = {"libstdc++.so.6", "libc++abi.so.1"};
    for (size_t i = 0; i < OFZ_COUNT(runtimes) && !cxa_demangle; i++) {
        void *runtime = dlopen(runtimes[i], RTLD_LAZY | RTLD_LOCAL);
        void *symbol = runtime ? dlsym(runtime, "__cxa_demangle") : NULL;
        memcpy(&cxa_demangle, &symbol, sizeof symbol);
    }
}

/* SYCL names a kernel by the symbol of its type's name. */
static void drop_type_name_prefix(char *text)
{
    static const char prefix[] = "typeinfo name for ";
    const size_t length = sizeof prefix - 1;
    if (strncmp(text, prefix, length) == 0)
        memmove(text, text + length, strlen(text + length) + 1);
}

offze_status offze_demangle(const char *name, char **readable)
{
    OFZ_REQUIRE(name);
    OFZ_REQUIRE(readable);
    char *text = NULL;
    /* Without the test for _Z, a kernel called "f" would read "float". */
    if (strncmp(name, "_Z", 2) == 0) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        int status = 0;
        pthread_once(&once, find_demangler);
        text = cxa_demangle ? cxa_demangle(name, NULL, NULL, &status) : NULL;
        if (status == CXA_OUT_OF_MEMORY)
            return ofz_out_of_memory();
    }
    if (text)
        drop_type_name_prefix(text);
    else if (!(text = strdup(name)))
        return ofz_out_of_memory();
    *readable = text;
    return OFFZE_OK;
}
