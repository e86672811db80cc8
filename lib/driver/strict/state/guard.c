#include "driver/strict/state/guard.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver/strict/state/strays.h"
#include "driver/strict/state/threads.h"

static strict_allocation *guarded, *opened;
static struct sigaction earlier_action;

static void explain_fault(int signal, siginfo_t *info, void *context)
{
    const strict_allocation *allocation =
        info->si_code == SEGV_ACCERR ? ofz_strict_allocation_at(info->si_addr) : NULL;
    if (allocation)
        dprintf(STDERR_FILENO,
                "offze strict: %s is device memory, and was touched by the host, or by a kernel "
                "that has neither an argument in it nor indirect access\n",
                allocation->object.name);
    if (ofz_strict_is_marked_thread())
        ofz_strict_explain_stray(info->si_addr);
    if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN) {
        sigaction(signal, &earlier_action, NULL);
        raise(signal);
    } else if (earlier_action.sa_flags & SA_SIGINFO) {
        earlier_action.sa_sigaction(signal, info, context);
    } else {
        earlier_action.sa_handler(signal);
    }
}

void ofz_strict_catch_faults(void)
{
    static bool is_installed;
    const struct sigaction action = {.sa_sigaction = explain_fault,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    if (!is_installed)
        is_installed = sigaction(SIGSEGV, &action, &earlier_action) == 0;
}

static bool protect(const strict_allocation *allocation, int rights)
{
    return mprotect(allocation->start, allocation->padded_size, rights) == 0;
}

void ofz_strict_guard(strict_allocation *allocation)
{
    if (!allocation->block.has_fences || !protect(allocation, PROT_NONE))
        return;
    allocation->is_guarded = true;
    allocation->next_guarded = guarded;
    guarded = allocation;
}

void ofz_strict_unguard(strict_allocation *allocation)
{
    if (!allocation->is_guarded)
        return;
    protect(allocation, PROT_READ | PROT_WRITE);
    allocation->is_guarded = false;
    strict_allocation **link = &guarded;
    while (*link != allocation)
        link = &(*link)->next_guarded;
    *link = allocation->next_guarded;
}

void ofz_strict_open_memory(strict_allocation *allocation)
{
    if (!allocation->is_guarded || allocation->is_open)
        return;
    protect(allocation, PROT_READ | PROT_WRITE);
    allocation->is_open = true;
    allocation->next_open = opened;
    opened = allocation;
}

void ofz_strict_open_all_memory(bool only_resident)
{
    for (strict_allocation *each = guarded; each; each = each->next_guarded)
        if (each->is_resident || !only_resident)
            ofz_strict_open_memory(each);
}

void ofz_strict_close_all_memory(void)
{
    for (; opened; opened = opened->next_open) {
        protect(opened, PROT_NONE);
        opened->is_open = false;
    }
}

/* A leak checker reads what is still allocated at exit. */
__attribute__((destructor)) static void lift_guards(void)
{
    for (const strict_allocation *each = guarded; each; each = each->next_guarded)
        protect(each, PROT_READ | PROT_WRITE);
}
