#include "driver/strict/state/strays.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct watch {
    struct watch *next;
    const char *title;
    const strict_allocation *allocation;
    unsigned char *start;
    bool is_saved;
    unsigned char slack[];
} watch;

static watch *oldest, *newest, *first_of_kernel;
static const char *latest; /* the title of the last launch */
static char running[256];  /* that of the one that the real list has got to */

static ze_result_t copy(ze_command_list_handle_t list, void *to, const void *from, size_t size)
{
    return size ? ofz_real.ze.CommandList.pfnAppendMemoryCopy(list, to, from, size, NULL, 0, NULL)
                : ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_watch_kernel(ze_command_list_handle_t list, const char *title)
{
    const char *previous = latest;
    if (title == previous)
        return ZE_RESULT_SUCCESS;
    for (; first_of_kernel; first_of_kernel = first_of_kernel->next) {
        size_t size = first_of_kernel->allocation->size;
        OFZ_ZE_TRY(copy(list, first_of_kernel->slack, first_of_kernel->start + size,
                        ofz_strict_slack_after(size)));
        first_of_kernel->is_saved = true;
    }
    latest = title;
    if (previous)
        return copy(list, running, title, OFZ_MIN(strlen(title) + 1, sizeof running - 1));
    snprintf(running, sizeof running, "%s", title);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_watch_argument(const strict_allocation *allocation, unsigned char *start)
{
    for (const watch *each = first_of_kernel; each; each = each->next)
        if (each->start == start)
            return ZE_RESULT_SUCCESS;
    watch *added = malloc(sizeof *added + ofz_strict_slack_after(allocation->size));
    OFZ_ZE_CHECK(added, OUT_OF_HOST_MEMORY);
    *added = (watch){.title = latest, .allocation = allocation, .start = start};
    *(oldest ? &newest->next : &oldest) = added;
    newest = added;
    first_of_kernel = first_of_kernel ? first_of_kernel : added;
    return ZE_RESULT_SUCCESS;
}

/* Later kernels saw the same damage, so only the first is blamed. */
static void inspect(const watch *watched)
{
    size_t size = watched->allocation->size, slack = ofz_strict_slack_after(size), offset = 0;
    const unsigned char *bytes = watched->is_saved ? watched->slack : watched->start + size;
    while (offset < slack && bytes[offset] == STRICT_PAINT)
        offset++;
    if (offset == slack)
        return;
    ofz_strict_report("%s wrote outside %s, which has %zu bytes, at offset %zu", watched->title,
                      watched->allocation->object.name, size, size + offset);
    memset(watched->start + size, STRICT_PAINT, slack);
    for (watch *later = watched->next; later; later = later->next)
        later->is_saved &= later->start != watched->start;
}

void ofz_strict_report_strays(void)
{
    while (oldest) {
        watch *done = oldest;
        inspect(done);
        oldest = done->next;
        free(done);
    }
    first_of_kernel = NULL;
    latest = NULL;
}

void ofz_strict_explain_stray(const void *address)
{
    const watch *nearest = NULL;
    ptrdiff_t offset = 0;
    size_t distance = SIZE_MAX;
    for (const watch *each = oldest; each; each = each->next) {
        ptrdiff_t from_start = (ptrdiff_t)((uintptr_t)address - (uintptr_t)each->start);
        size_t outside =
            from_start < 0 ? -(size_t)from_start : (size_t)from_start - each->allocation->size;
        if (outside < distance && strncmp(each->title, running, sizeof running - 1) == 0)
            nearest = each, offset = from_start, distance = outside;
    }
    if (nearest)
        dprintf(STDERR_FILENO,
                "offze strict: %s read or wrote outside its arguments; the nearest is %s, which "
                "has %zu bytes, and the offset from that is %td\n",
                running, nearest->allocation->object.name, nearest->allocation->size, offset);
    else if (latest)
        dprintf(STDERR_FILENO, "offze strict: %s read or wrote at %p\n", running, address);
}
