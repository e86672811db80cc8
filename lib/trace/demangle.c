/* Demangling, by the C++ runtime that the system has. It is opened at first need, so that programs
 * with no C++ kernels neither link nor load it. */
#include <ctype.h>
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include <offze/trace.h>

#include "base/vector.h"

/* Back-references let a name of 200 bytes stand for terabytes of text, and the C++ runtime would
 * write it all. Each of them can double the text, and each pack expansion can multiply it. */
enum {
    MAX_MANGLED = 4096,
    MAX_READABLE = 32768,
    MAX_PARAMETER_REFERENCES = 16,
    MAX_PACK_EXPANSIONS = 2,
    SUBSTITUTIONS_PER_TRY = 8
};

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

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Whether what the name does with template parameters (T_, T0_ and so on) cannot explode. */
static bool has_tame_parameters(const char *name)
{
    size_t references = 0;
    for (const char *at = name; (at = strchr(at, 'T')); at++)
        references += at[1 + strspn(at + 1, "0123456789")] == '_';
    bool has_expressions = strstr(name, "DT") || strstr(name, "Dt") || strchr(name, 'X');
    size_t expansions = count_of(name, "Dp") + (has_expressions ? count_of(name, "sp") : 0);
    return references == 0 ||
           (references <= MAX_PARAMETER_REFERENCES && expansions <= MAX_PACK_EXPANSIONS);
}

/* Points every substitution (S1_, S2_ and so on) after the first `kept` at the name's second
 * component, which is short. Returns whether there was one. */
static bool blunt_substitutions(char *name, size_t kept)
{
    size_t seen = 0;
    for (char *at = name; (at = strchr(at, 'S')); at++) {
        size_t digits = 0;
        while (digits < 3 &&
               (isdigit((unsigned char)at[1 + digits]) || isupper((unsigned char)at[1 + digits])))
            digits++;
        if (digits > 0 && at[1 + digits] == '_' && ++seen > kept)
            memset(at + 1, '0', digits);
    }
    return seen > kept;
}

/* Lets a few more substitutions count at each try, and gives up (with NULL) once the text is too
 * long, so that no try can run away. */
static offze_status demangle_within_limits(const char *name, char **readable)
{
    for (size_t kept = SUBSTITUTIONS_PER_TRY;; kept += SUBSTITUTIONS_PER_TRY) {
        char attempt[MAX_MANGLED + 1];
        memcpy(attempt, name, strlen(name) + 1);
        bool is_whole = !blunt_substitutions(attempt, kept);
        int status = 0;
        char *text = cxa_demangle(attempt, NULL, NULL, &status);
        if (status == CXA_OUT_OF_MEMORY)
            return ofz_out_of_memory();
        bool fits = text && strlen(text) <= MAX_READABLE;
        if (fits && is_whole) {
            *readable = text;
            return OFFZE_OK;
        }
        free(text);
        if (!fits)
            return OFFZE_OK;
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
    if (strncmp(name, "_Z", 2) == 0 && strlen(name) <= MAX_MANGLED && has_tame_parameters(name)) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, find_demangler);
        if (cxa_demangle)
            OFZ_TRY(demangle_within_limits(name, &text));
    }
    if (text)
        drop_type_name_prefix(text);
    else if (!(text = strdup(name)))
        return ofz_out_of_memory();
    *readable = text;
    return OFFZE_OK;
}
