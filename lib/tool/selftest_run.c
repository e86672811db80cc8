#include "tool/selftest_run.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/environment.h"

enum { SECONDS_FOR_A_CHECK = 20 };

/* What a child leaves for its parent, however it ends. */
typedef struct shared {
    ofz_findings found;
    ofz_finding *in_hand;
} shared;

static void begin(shared *state, ofz_finding *finding)
{
    state->in_hand = finding;
    alarm(SECONDS_FOR_A_CHECK);
}

static void conclude(ofz_finding *finding, offze_status status)
{
    finding->verdict = status == OFFZE_OK      ? OFZ_PASSED
                       : status == OFZ_NO_ROOM ? OFZ_SKIPPED
                                               : OFZ_FAILED;
    snprintf(finding->message, sizeof finding->message, "%s",
             status == OFFZE_OK ? "" : offze_last_error()->message);
}

static void work(shared *state, uint32_t wanted, const char *disabled)
{
    ofz_findings *found = &state->found;
    const char *already = ofz_env_text(OFZ_ENV_DISABLE);
    char all[1024];
    offze_device *device;
    snprintf(all, sizeof all, "%s,%s", disabled, already ? already : "");
    setenv(ofz_variables[OFZ_ENV_DISABLE].name, all, true);
    signal(SIGALRM, SIG_DFL);
    begin(state, &found->selection);
    conclude(&found->selection, offze_device_select(NULL, &device));
    if (found->selection.verdict != OFZ_PASSED)
        return;
    found->device = *offze_device_get_info(device);
    snprintf(found->name, sizeof found->name, "%s", found->device.name);
    snprintf(found->selector, sizeof found->selector, "%s", found->device.selector);
    for (size_t i = 0; i < OFZ_CHECK_COUNT; i++) {
        ofz_finding *finding = &found->checks[i];
        if (!(wanted >> i & 1) || finding->verdict != OFZ_NOT_RUN)
            continue;
        begin(state, finding);
        conclude(finding, ofz_check_run(&ofz_checks[i], device, &finding->figure));
    }
}

static void note_end(ofz_finding *finding, int status)
{
    bool has_hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    finding->verdict = has_hung ? OFZ_HUNG : OFZ_CRASHED;
    if (has_hung)
        snprintf(finding->message, sizeof finding->message, "it did not end within %d seconds",
                 SECONDS_FOR_A_CHECK);
    else if (WIFSIGNALED(status))
        snprintf(finding->message, sizeof finding->message, "%s", strsignal(WTERMSIG(status)));
    else
        snprintf(finding->message, sizeof finding->message, "the process exited with %d",
                 WEXITSTATUS(status));
}

/* Gives whether another child should go on with the checks that are left. */
static bool run_child(shared *state, uint32_t wanted, const char *disabled)
{
    int status;
    fflush(NULL);
    state->in_hand = &state->found.selection;
    pid_t child = fork();
    if (child == 0) {
        work(state, wanted, disabled);
        exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, &status, 0) != child) {
        conclude(&state->found.selection,
                 ofz_fail(OFFZE_ERROR_OUT_OF_MEMORY, "cannot run a process: %s", strerror(errno)));
        return false;
    }
    if (status == 0)
        return false;
    bool was_cut_short = state->in_hand->verdict == OFZ_NOT_RUN;
    note_end(state->in_hand, status);
    return was_cut_short && state->in_hand->verdict == OFZ_CRASHED &&
           state->in_hand != &state->found.selection;
}

void ofz_selftest_run(uint32_t wanted, const char *disabled, ofz_findings *findings)
{
    shared *state =
        mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (state == MAP_FAILED) {
        *findings = (ofz_findings){0};
        conclude(&findings->selection, ofz_out_of_memory());
        return;
    }
    while (run_child(state, wanted, disabled))
        continue;
    *findings = state->found;
    munmap(state, sizeof *state);
}
