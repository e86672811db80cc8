/* Intel's current driver needs a newer C library, and so that library's dynamic linker. The harness
 * is preloaded into every process of the command, and starts again under that linker each one that
 * may use Level Zero. /proc/self/exe then names the linker, which the functions at the end hide. */
#undef _FORTIFY_SOURCE /* it would define some of those in the headers */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "loader/replace.h"

#define EXPORTED __attribute__((visibility("default")))
#define NEXT(name) ((__typeof__(&(name)))real_function(#name))

static const char self_link[] = "/proc/self/exe";

/* Sets `*found` if the program itself, which comes first, names the loader anywhere. */
static int names_loader(struct dl_phdr_info *program, size_t size, void *found)
{
    (void)size;
    static const char loader[] = "libze_loader.so";
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &program->dlpi_phdr[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as numbers */
        const void *start = (const void *)(program->dlpi_addr + part->p_vaddr);
        if (part->p_type == PT_LOAD && part->p_flags & PF_R)
            *(bool *)found |= memmem(start, part->p_filesz, loader, sizeof loader - 1) != NULL;
    }
    return 1;
}

/* The command's own process counts in any case, since it may load offze later. */
static bool may_use_level_zero(void)
{
    const char *script = getenv("OFFZE_TEST_EXECUTE_PID");
    bool found = (script && strtol(script, NULL, 10) == getppid()) ||
                 dlsym(RTLD_DEFAULT, "offze_last_error");
    if (!found)
        dl_iterate_phdr(names_loader, &found);
    return found;
}

/* The kernel reports no dynamic linker for a process that it starts as one. */
static bool is_restarted(void)
{
    return getauxval(AT_BASE) == 0;
}

__attribute__((constructor)) static void restart(int argc, char **argv)
{
    if (is_restarted() || !may_use_level_zero())
        return;
    const char *folder = run_folder(), *others = getenv("LD_LIBRARY_PATH");
    char program[PATH_MAX], *linker, *libraries;
    if (!realpath(self_link, program) ||
        asprintf(&linker, "%s/driver/ld-linux-x86-64.so.2", folder) < 0 ||
        asprintf(&libraries, "%s/real:%s/driver%s%s", folder, folder, others ? ":" : "",
                 others ? others : "") < 0)
        stop("%s cannot be started again", argv[0]);
    char *const start[] = {linker, "--library-path", libraries, "--argv0", argv[0], program};
    char **arguments = allocate(sizeof start + (size_t)argc * sizeof *argv);
    memcpy(arguments, start, sizeof start);
    memcpy(arguments + OFZ_COUNT(start), argv + 1, (size_t)argc * sizeof *argv);
    execv(linker, arguments);
    stop("%s cannot be started", linker);
}

/* The dynamic linker says that the program is what was started. */
static const char *meant_by(const char *path)
{
    const bool is_self = path && is_restarted() && strcmp(path, self_link) == 0;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): getauxval gives every value as a number */
    return is_self ? (const char *)getauxval(AT_EXECFN) : path;
}

EXPORTED ssize_t readlink(const char *restrict path, char *restrict buf, size_t len)
{
    const char *program = meant_by(path);
    if (program == path)
        return NEXT(readlink)(path, buf, len);
    len = strnlen(program, len);
    memcpy(buf, program, len);
    return (ssize_t)len;
}

EXPORTED char *realpath(const char *restrict name, char *restrict resolved)
{
    return NEXT(realpath)(meant_by(name), resolved);
}

/* What a fortified program calls instead. */
EXPORTED char *__realpath_chk(const char *name, char *resolved, size_t room);
char *__realpath_chk(const char *name, char *resolved, size_t room)
{
    return NEXT(__realpath_chk)(meant_by(name), resolved, room);
}

EXPORTED int execv(const char *path, char *const argv[])
{
    return NEXT(execv)(meant_by(path), argv);
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
    return NEXT(execve)(meant_by(path), argv, envp);
}
