/* offze-bench: offze beside its peers. docs/performance.md has the method. */
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "base/vector.h"
#include "gpu.h"
#include "plain.h"

#define WORKLOAD(name, workload, devices, peer, contestant)                                        \
    {                                                                                              \
        name, peer, devices, workload, bench_measure_workload, contestant                          \
    }

#define KERNEL(name, workload)                                                                     \
    WORKLOAD(name, workload, BENCH_ON_CPU, "OpenMP", "openmp"),                                    \
        WORKLOAD(name, workload, BENCH_ON_CUDA, "nvcc", "cuda")

#define PLAIN_ROW(name, devices, peer, contestant_name)                                            \
    {                                                                                              \
        name, peer, devices, .measure = bench_measure_plain, .contestant = (contestant_name)       \
    }

#define PLAIN(name, ...)                                                                           \
    PLAIN_ROW(#name, BENCH_ON_CUDA, "nvcc", "cuda"),                                               \
        PLAIN_ROW(#name, BENCH_ON_CPU, "PoCL", "pocl"),                                            \
        PLAIN_ROW(#name, BENCH_ON_CPU, "Intel's OpenCL", "intel"),

static const bench_row rows[] = {
    WORKLOAD("control", BENCH_LAUNCH, BENCH_ON_ANY, "offze itself", "offze"),
    WORKLOAD("launch", BENCH_LAUNCH, BENCH_ON_ANY, "raw Level Zero", "level_zero"),
    WORKLOAD("launch_wait", BENCH_LAUNCH_WAIT, BENCH_ON_ANY, "raw Level Zero", "level_zero"),
    WORKLOAD("launch_wait", BENCH_LAUNCH_WAIT, BENCH_ON_CPU, "OpenMP", "openmp"),
    WORKLOAD("launch_spread", BENCH_LAUNCH_SPREAD, BENCH_ON_CPU, "OpenMP", "openmp"),
    WORKLOAD("launch_native", BENCH_LAUNCH, BENCH_ON_CPU, "PoCL", "pocl"),
    WORKLOAD("launch_native", BENCH_LAUNCH, BENCH_ON_CPU, "Intel's OpenCL", "intel"),
    WORKLOAD("launch_native", BENCH_LAUNCH, BENCH_ON_CUDA, "CUDA <<<>>>", "cuda"),
    WORKLOAD("launch_sycl", BENCH_LAUNCH, BENCH_ON_CPU, "DPC++", "sycl"),
    KERNEL("copy", BENCH_COPY),
    KERNEL("mul", BENCH_MUL),
    KERNEL("add", BENCH_ADD),
    KERNEL("triad", BENCH_TRIAD),
    KERNEL("dot", BENCH_DOT),
    KERNEL("stencil", BENCH_STENCIL),
    KERNEL("nbody", BENCH_NBODY),
    WORKLOAD("math", BENCH_MATH, BENCH_ON_CPU, "OpenMP", "openmp"),
    {"reduce", "CUB", BENCH_ON_CUDA, .measure = bench_measure_reduce},
    {"scan", "CUB", BENCH_ON_CUDA, .measure = bench_measure_algorithm},
    {"select", "CUB", BENCH_ON_CUDA, .measure = bench_measure_algorithm},
    {"sort", "CUB", BENCH_ON_CUDA, .measure = bench_measure_algorithm},
    {"graph", "CUDA graph", BENCH_ON_CUDA, .measure = bench_measure_graph_against_graph},
    {"graph", "CUDA stream launches", BENCH_ON_CUDA,
     .measure = bench_measure_graph_against_launches},
    {"step", "CUDA stream launches", BENCH_ON_CUDA, .measure = bench_measure_step},
    {"cg", "CUDA graph", BENCH_ON_CUDA, .measure = bench_measure_cg},
    {"upload", "cudaMemcpy, pinned", BENCH_ON_CUDA, .measure = bench_measure_transfer},
    {"upload", "cudaMemcpy, pageable", BENCH_ON_CUDA, .measure = bench_measure_transfer},
    {"download", "cudaMemcpy, pinned", BENCH_ON_CUDA, .measure = bench_measure_transfer},
    {"download", "cudaMemcpy, pageable", BENCH_ON_CUDA, .measure = bench_measure_transfer},
    {"alloc", "cudaMallocAsync", BENCH_ON_CUDA, .measure = bench_measure_alloc},
    {"live_buffers", "offze, 10 buffers", BENCH_ON_ANY, .measure = bench_measure_live_buffers},
    {"record", "offze, 1000 nodes", BENCH_ON_ANY, .measure = bench_measure_recording},
    BENCH_PLAIN_KERNELS(PLAIN)};

static const char usage[] =
    "usage: offze-bench [--json] [--quick] [ROW]...\n"
    "       offze-bench --first CONTESTANT   one checked launch: offze, pocl, sycl or cuda\n"
    "       offze-bench --first-use NAME     the time of a process's first reduce, scan or sort\n"
    "       offze-bench --launches COUNT     unchecked launches through offze, for a profiler\n"
    "Runs on the device that OFFZE_DEVICE selects. --quick checks the rows at small sizes.\n";

bench_setting bench;
static bool writes_json;
static bool control_is_off; /* by over a tenth */

/* These rows measure the host's launches, as the control does. */
static bool needs_control(const bench_row *row)
{
    return strncmp(row->name, "launch", strlen("launch")) == 0 ||
           strcmp(row->name, "live_buffers") == 0;
}

static bool has_ratio(const bench_row *row)
{
    return !control_is_off || !needs_control(row);
}

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("offze-bench: ", stderr);
    vfprintf(stderr, format, arguments); /* NOLINT(clang-analyzer-valist.*): it was started */
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static void write_json(const bench_row *row, const bench_result *result)
{
    static const char *separator = "";
    printf("%s\n  {\"name\": \"%s\", \"peer\": \"%s\", \"unit\": ", separator, row->name,
           row->peer);
    separator = ",";
    ofz_json_write_string(stdout, result->unit);
    if (result->skipped) {
        fputs(", \"ours\": null, \"theirs\": null, \"ratio\": null, \"skipped\": ", stdout);
        ofz_json_write_string(stdout, result->skipped);
    } else {
        printf(", \"ours\": %.5g, \"theirs\": %.5g, \"ours_spread\": %.3g, \"theirs_spread\": %.3g",
               result->ours, result->theirs, result->ours_spread, result->theirs_spread);
        printf(has_ratio(row) ? ", \"ratio\": %.4g" : ", \"ratio\": null", result->ratio);
    }
    putchar('}');
}

void bench_report(const bench_row *row, const bench_result *result)
{
    if (row == rows)
        control_is_off = fabs(result->ratio - 1) > 0.1;
    if (writes_json) {
        write_json(row, result);
    } else if (result->skipped) {
        printf("%-23s %-22s skipped: %s\n", row->name, row->peer, result->skipped);
    } else {
        printf("%-23s %-22s %-8s %9.4g %5.1f%% %9.4g %5.1f%% ", row->name, row->peer, result->unit,
               result->ours, 100 * result->ours_spread, result->theirs,
               100 * result->theirs_spread);
        printf(has_ratio(row) ? "%6.2f\n" : "  none: the control is off\n", result->ratio);
    }
    fflush(stdout);
}

static bool fits_device(const bench_row *row)
{
    bench_devices ours = bench.info->backend == OFFZE_BACKEND_CPU    ? BENCH_ON_CPU
                         : bench.info->backend == OFFZE_BACKEND_CUDA ? BENCH_ON_CUDA
                                                                     : BENCH_ON_ANY;
    return (row->devices & ours) == ours;
}

static void choose_rows(const char *name, bool chosen[])
{
    bool is_known = false;
    for (size_t i = 0; i < OFZ_COUNT(rows); i++)
        if (strcmp(rows[i].name, name) == 0) {
            is_known = chosen[i] = true;
            chosen[0] |= needs_control(&rows[i]);
        }
    if (!is_known)
        bench_fail("there is no row or option \"%s\"\n%s", name, usage);
}

static void run_rows(const bool *chosen)
{
    /* PoCL allocates each command, and frees it on another thread. By default glibc then trims the
     * heap and faults it in again, at a cost that depends on what the other side left there. */
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_MXFAST, 0);
    bench_open_device();
    if (writes_json)
        putchar('[');
    else
        printf("%s\n%-23s %-22s %-8s %9s %6s %9s %6s %6s\n", bench.info->name, "name", "peer",
               "unit", "ours", "spread", "theirs", "spread", "ratio");
    for (size_t i = 0; i < OFZ_COUNT(rows); i++)
        if ((!chosen || chosen[i]) && fits_device(&rows[i]))
            rows[i].measure(&rows[i]);
    if (writes_json)
        puts("\n]");
}

static void run_alone(const char *name, unsigned long launches, bool checks)
{
    const char *problem;
    if (launches == 0 || launches > UINT32_MAX)
        bench_fail("the count of launches must be from 1 to %u", UINT32_MAX);
    const bench_contestant *contestant = bench_start_contestant(name, &problem);
    if (!contestant)
        bench_fail("%s", problem);
    bench_launch_alone(contestant, (uint32_t)launches, checks);
}

int main(int argc, char **argv)
{
    bool chosen[OFZ_COUNT(rows)] = {false}, any_chosen = false;
    if (argc == 2 && strcmp(argv[1], "--help") == 0)
        return fputs(usage, stdout) == EOF;
    if (argc == 3 && strcmp(argv[1], "--first") == 0) {
        run_alone(argv[2], 1, true);
    } else if (argc == 3 && strcmp(argv[1], "--first-use") == 0) {
        bench_time_first_use(argv[2]);
    } else if (argc == 3 && strcmp(argv[1], "--launches") == 0) {
        run_alone("offze", strtoul(argv[2], NULL, 10), false);
    } else {
        for (int i = 1; i < argc; i++) {
            if (strcmp(argv[i], "--json") == 0) {
                writes_json = true;
            } else if (strcmp(argv[i], "--quick") == 0) {
                bench.is_quick = true;
            } else {
                choose_rows(argv[i], chosen);
                any_chosen = true;
            }
        }
        run_rows(any_chosen ? chosen : NULL);
    }
    if (bench.queue)
        BENCH_CHECK(offze_queue_destroy(bench.queue));
    return EXIT_SUCCESS;
}
