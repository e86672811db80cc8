/* Solves an integral equation. A kernel assembles the system, LAPACK solves it as a host task, with
 * no wrapper, and the device measures the error. The host waits only for that last number.
 * Usage: lapack [unknowns] */
#include "example.h"
#include "lapack.offze.h"

void sgesv_(const int *n, const int *columns, float *a, const int *a_stride, int *pivots, float *b,
            const int *b_stride, int *info);

int main(int argc, char **argv)
{
    const int n = number_argument(argc, argv, 1, "number of unknowns", 64, 16384, 512);
    offze_queue *queue;
    offze_buffer *matrix, *u;
    check(offze_queue_create(NULL, &queue));
    check(offze_buffer_create(OFFZE_BUFFER(float, .name = "matrix", .range = OFFZE_RANGE(n, n)),
                              &matrix));
    check(offze_buffer_create(OFFZE_BUFFER(float, .name = "u", .range = OFFZE_RANGE(n)), &u));
    printf("%d unknowns, on %s\n", n, device_name(queue));

    check(assemble_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(n, n)), matrix, u));

    /* Each buffer arrives as a host pointer to its current contents. */
    int *pivots = allocate((size_t)n, sizeof *pivots), info = -1;
    const offze_arg size = OFFZE_REFERENCE(int, n), one = OFFZE_REFERENCE(int, 1);
    const offze_arg args[] = {size,         one,  OFFZE_USE(matrix),   size, OFFZE_POINTER(pivots),
                              OFFZE_USE(u), size, OFFZE_POINTER(&info)};
    check(offze_queue_call(queue, OFFZE_TASK(sgesv_), args, sizeof args / sizeof *args));

    float squares;
    check(subtract_exact_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(n)), u));
    check(
        offze_queue_reduce(queue, OFFZE_REDUCTION(float, .operation = OFFZE_DOT, .x = OFFZE_USE(u),
                                                  .y = OFFZE_USE(u), .result = &squares)));
    check(offze_buffer_destroy(matrix));
    check(offze_buffer_destroy(u));
    check(offze_queue_destroy(queue));
    free(pivots);

    const float error = sqrtf(squares / (float)n);
    printf("sgesv gave info %d; root mean square error %.1e\n", info, error);
    return verdict(info == 0 && error < 2e-4f);
}
