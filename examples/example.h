/* The little that the examples share. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <offze/offze.h>

static inline void check(offze_status status)
{
    if (status != OFFZE_OK) {
        fprintf(stderr, "%s\n", offze_last_error()->message);
        exit(EXIT_FAILURE);
    }
}

/* Zeroed memory. */
static inline void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        fprintf(stderr, "out of memory for %zu elements of %zu bytes\n", count, size);
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* A number from the command line, or `fallback` if the line is too short. */
static inline int number_argument(int argc, char **argv, int index, const char *name, int least,
                                  int most, int fallback)
{
    if (index >= argc)
        return fallback;
    char *end;
    long number = strtol(argv[index], &end, 10);
    if (end == argv[index] || *end || number < least || number > most) {
        fprintf(stderr, "%s: argument %d is the %s, from %d to %d, not \"%s\"\n", argv[0], index,
                name, least, most, argv[index]);
        exit(EXIT_FAILURE);
    }
    return (int)number;
}

static inline const char *device_name(const offze_queue *queue)
{
    return offze_device_get_info(offze_queue_get_device(queue))->name;
}

static inline double seconds_now(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The larger of two errors. Unlike fmax, it does not hide a NaN. */
static inline double worse(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

/* Prints the outcome of an example's own check, and gives the exit status. */
static inline int verdict(bool is_right)
{
    puts(is_right ? "passed" : "FAILED");
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
