#include "trace/profile.h"

#include <string.h>

#include "base/rank.h"
#include "base/vector.h"

enum { NAME_CAPACITY = 96, MOST_ROWS = 4096, MOST_IN_FLIGHT = 1 << 16 };
enum { MANY_MOVES = 8, SMALL_GROUP = 32, LARGE_RANGE = 4096 };

/* In the order of their tables. */
typedef enum row_kind { ON_DEVICE, ON_HOST, BUFFER } row_kind;

typedef struct row {
    row_kind kind;
    char name[NAME_CAPACITY], site[NAME_CAPACITY];
    uint64_t calls, nanoseconds, bytes;
    uint64_t uploads, downloads; /* of a buffer */
    bool is_kernel;              /* whose name may be that of any other row */
    size_t small_group;          /* of a kernel that ran a large range in such groups */
    size_t spill_bytes;          /* of a kernel */
} row;

struct ofz_profile {
    OFZ_VECTOR(row) rows;
    uint16_t row_of[MOST_IN_FLIGHT]; /* by a command's id: 1 more than the place of its row */
};

offze_status ofz_profile_create(ofz_profile **profile)
{
    *profile = calloc(1, sizeof **profile);
    return *profile ? OFFZE_OK : ofz_out_of_memory();
}

static size_t count_of(offze_range range)
{
    size_t count = 1;
    for (size_t d = 0; d < range.dims; d++)
        count *= range.extent[d];
    return count;
}

static row name_row(row_kind kind, const char *lead, const char *name)
{
    row named = {.kind = kind};
    snprintf(named.name, sizeof named.name, "%s%s", lead, name ? name : "");
    return named;
}

/* NULL if there is no room for another. */
static row *find_row(ofz_profile *profile, row wanted)
{
    OFZ_EACH (each, &profile->rows)
        if (each->kind == wanted.kind && each->is_kernel == wanted.is_kernel &&
            strcmp(each->name, wanted.name) == 0 && strcmp(each->site, wanted.site) == 0)
            return each;
    if (profile->rows.count == MOST_ROWS || ofz_vector_push(&profile->rows, wanted) != OFFZE_OK)
        return NULL;
    return &profile->rows.items[profile->rows.count - 1];
}

static void count_move(ofz_profile *profile, const offze_trace_record *record)
{
    const offze_buffer_info *info = record->buffer;
    char place[NAME_CAPACITY];
    if (info->site.file)
        snprintf(place, sizeof place, "made at %.70s:%d", basename(info->site.file),
                 info->site.line);
    else
        snprintf(place, sizeof place, "number %zu", (size_t)info->id);
    row *buffer = find_row(profile, name_row(BUFFER, "", info->name ? info->name : place));
    if (buffer)
        ++*(record->kind == OFFZE_TRACE_UPLOAD ? &buffer->uploads : &buffer->downloads);
}

static void add_command(ofz_profile *profile, const offze_trace_record *record, row wanted)
{
    wanted.is_kernel = record->kind == OFFZE_TRACE_LAUNCH;
    row *found = find_row(profile, wanted);
    profile->row_of[record->command % MOST_IN_FLIGHT] =
        (uint16_t)(found ? found - profile->rows.items + 1 : 0);
    if (!found)
        return;
    found->calls++;
    found->spill_bytes = record->spill_bytes;
    found->bytes += record->bytes;
    if (record->kind == OFFZE_TRACE_LAUNCH && count_of(record->local) < SMALL_GROUP &&
        count_of(record->global) >= LARGE_RANGE)
        found->small_group = count_of(record->local);
}

/* One slow copy or launch must not hide among the others, so each place in the program has a row.
 */
static void add_by_site(ofz_profile *profile, const offze_trace_record *record, const char *what,
                        const char *detail)
{
    row wanted = name_row(ON_DEVICE, what, detail);
    if (record->site.file)
        snprintf(wanted.site, sizeof wanted.site, "%.70s:%d", basename(record->site.file),
                 record->site.line);
    add_command(profile, record, wanted);
}

void ofz_profile_add(const offze_trace_record *record, ofz_profile *profile)
{
    uint16_t place = profile->row_of[record->command % MOST_IN_FLIGHT];
    row *wait;
    switch (record->kind) {
    case OFFZE_TRACE_LAUNCH:
        add_by_site(profile, record, "", record->name);
        break;
    case OFFZE_TRACE_TASK:
        add_command(profile, record, name_row(ON_HOST, "task ", record->name));
        break;
    case OFFZE_TRACE_COPY:
        add_by_site(profile, record, "copy ", record->direction);
        break;
    case OFFZE_TRACE_FILL:
        add_by_site(profile, record, "fill", NULL);
        break;
    case OFFZE_TRACE_UPLOAD:
    case OFFZE_TRACE_DOWNLOAD:
        count_move(profile, record);
        add_by_site(profile, record,
                    record->kind == OFFZE_TRACE_UPLOAD ? "upload for " : "download for ",
                    record->cause);
        break;
    case OFFZE_TRACE_COMPLETE:
        if (place)
            profile->rows.items[place - 1].nanoseconds += record->duration;
        break;
    case OFFZE_TRACE_WAIT:
        if ((wait = find_row(profile, name_row(ON_HOST, "wait in ", record->name)))) {
            wait->calls++;
            wait->nanoseconds += record->duration;
        }
        break;
    default:
        break;
    }
}

static int compare_rows(const void *a, const void *b)
{
    const row *first = a, *second = b;
    return (first->nanoseconds < second->nanoseconds) - (first->nanoseconds > second->nanoseconds);
}

static void print_table(const ofz_profile *profile, row_kind kind, FILE *out)
{
    double total = 0;
    int width = 32;
    OFZ_EACH (each, &profile->rows) {
        total += each->kind == kind ? (double)each->nanoseconds : 0;
        width = each->kind == kind ? OFZ_MAX(width, OFZ_MIN((int)strlen(each->name), 56)) : width;
    }
    fprintf(out, "\n%-*s %9s %11s %11s %6s%s\n", width,
            kind == ON_DEVICE ? "On the device" : "On the host", "calls", "total ms", "mean us",
            "share", kind == ON_DEVICE ? "        bytes     GB/s  asked for at" : "");
    OFZ_EACH (each, &profile->rows) {
        double time = (double)each->nanoseconds;
        if (each->kind != kind)
            continue;
        fprintf(out, "%-*s %9lu %11.3f %11.2f %5.1f%%", width, each->name, each->calls, time / 1e6,
                time / 1e3 / (double)each->calls, total > 0 ? 100 * time / total : 0);
        if (each->bytes)
            fprintf(out, " %12lu %8.2f", each->bytes, time > 0 ? (double)each->bytes / time : 0);
        if (*each->site)
            fprintf(out, "%*s%s", each->bytes ? 2 : 24, "", each->site);
        fputc('\n', out);
    }
}

static bool is_first_of_kernel(const ofz_profile *profile, const row *wanted)
{
    for (const row *each = profile->rows.items; each < wanted; each++)
        if (each->is_kernel && strcmp(each->name, wanted->name) == 0)
            return false;
    return true;
}

static void print_hint(const ofz_profile *profile, const row *each, FILE *out)
{
    if (each->uploads >= MANY_MOVES && each->downloads >= MANY_MOVES)
        fprintf(out,
                "\nThe buffer %s moves back and forth: %lu uploads and %lu downloads. Map it less "
                "often, or only for reading, or map a sub-buffer.\n",
                each->name, each->uploads, each->downloads);
    if (each->spill_bytes && is_first_of_kernel(profile, each))
        fprintf(
            out,
            "\nThe kernel %s spills %zu bytes of registers to memory. Keep fewer values alive at "
            "once, or on an Intel GPU compile it with -ze-opt-large-register-file.\n",
            each->name, each->spill_bytes);
    if (each->small_group)
        fprintf(
            out,
            "\nThe kernel %s runs in groups of %zu, which are too small for the device. Give it "
            "a larger local size, with .pad if that does not divide the range.\n",
            each->name, each->small_group);
}

void ofz_profile_print(ofz_profile *profile, FILE *out)
{
    int rank;
    if (profile->rows.count > 0)
        qsort(profile->rows.items, profile->rows.count, sizeof(row), compare_rows);
    memset(profile->row_of, 0, sizeof profile->row_of);
    fputs("offze profile", out);
    if (ofz_world_rank(&rank))
        fprintf(out, " of rank %d", rank);
    fputc('\n', out);
    print_table(profile, ON_DEVICE, out);
    print_table(profile, ON_HOST, out);
    OFZ_EACH (each, &profile->rows)
        print_hint(profile, each, out);
}
