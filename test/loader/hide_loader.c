/* An LD_AUDIT module under which the dynamic linker finds no Level Zero loader. */
#include <link.h>
#include <string.h>

unsigned la_version(unsigned version)
{
    return version;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    (void)cookie, (void)flag;
    return strstr(name, "/libze_loader.so") ? NULL : (char *)name;
}
