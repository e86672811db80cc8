/* The heat equation over MPI. Each rank has a device and a strip of rows, and exchanges its edge
 * rows while the device works on the others. This one uses raw memory and events, not buffers.
 * Usage: mpirun -n RANKS heat_mpi [cells along a side [steps]] */
#include <inttypes.h>
#include <string.h>

#include <mpi.h>

#include "example.h"
#include "heat.offze.h"
#include "plate.h"

enum { ABOVE, BELOW };

typedef struct strip {
    offze_queue *queue;
    int n, rows, neighbours[2];
    size_t width;
    float *now, *next;                /* on the device, with a ghost row above and below */
    float *outgoing[2], *incoming[2]; /* a pinned row each */
} strip;

static int first_row(int n, int rank, int ranks)
{
    return (int)((int64_t)n * rank / ranks);
}

static float *allocate_rows(const strip *s, offze_memory_kind kind, int rows)
{
    void *memory;
    const size_t count = (size_t)rows * s->width;
    check(
        offze_memory_alloc(offze_queue_get_device(s->queue), kind, count * sizeof(float), &memory));
    check(offze_queue_fill(s->queue, memory, &(float){0}, sizeof(float), count));
    return memory;
}

static float *row_of(const strip *s, int row)
{
    return s->now + (size_t)row * s->width;
}

static void copy_rows(const strip *s, float *to, const float *from, int rows)
{
    check(offze_queue_copy(s->queue, to, from, (size_t)rows * s->width * sizeof *to));
}

static strip create_strip(int n, int rank, int ranks)
{
    const int first = first_row(n, rank, ranks);
    strip s = {.n = n, .rows = first_row(n, rank + 1, ranks) - first, .width = (size_t)n + 2};
    s.neighbours[ABOVE] = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    s.neighbours[BELOW] = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;

    offze_device *device;
    check(offze_device_select_for_rank(OFFZE_RANK_FROM_LAUNCHER, &device));
    check(offze_queue_create(OFFZE_QUEUE(.device = device), &s.queue));
    s.now = allocate_rows(&s, OFFZE_MEMORY_DEVICE, s.rows + 2);
    s.next = allocate_rows(&s, OFFZE_MEMORY_DEVICE, s.rows + 2);
    for (int side = ABOVE; side <= BELOW; side++) {
        s.outgoing[side] = allocate_rows(&s, OFFZE_MEMORY_PINNED, 1);
        s.incoming[side] = allocate_rows(&s, OFFZE_MEMORY_PINNED, 1);
    }

    float *start = plate_solution(n, 0, first, s.rows + 2);
    copy_rows(&s, s.now, start, s.rows + 2);
    check(offze_queue_wait(s.queue));
    free(start);
    return s;
}

static void destroy_strip(const strip *s)
{
    check(offze_memory_free(s->now));
    check(offze_memory_free(s->next));
    for (int side = ABOVE; side <= BELOW; side++) {
        check(offze_memory_free(s->outgoing[side]));
        check(offze_memory_free(s->incoming[side]));
    }
    check(offze_queue_destroy(s->queue));
}

static void diffuse_rows(const strip *s, const char *label, int first, int count)
{
    check(diffuse_launch(s->queue,
                         OFFZE_ND_RANGE(.global = OFFZE_RANGE(s->n, count),
                                        .offset = OFFZE_RANGE(0, first), .label = label),
                         s->now, s->next, PLATE_RATE));
}

static void advance(strip *s)
{
    offze_event *edges_are_out;
    copy_rows(s, s->outgoing[ABOVE], row_of(s, 1), 1);
    copy_rows(s, s->outgoing[BELOW], row_of(s, s->rows), 1);
    check(offze_queue_mark(s->queue, &edges_are_out));
    diffuse_rows(s, "interior", 1, s->rows - 2);

    /* This waits for the copies only, so the messages travel while the interior runs. */
    check(offze_event_wait(edges_are_out));
    check(offze_event_destroy(edges_are_out));
    for (int side = ABOVE; side <= BELOW; side++)
        MPI_Sendrecv(s->outgoing[side], s->n + 2, MPI_FLOAT, s->neighbours[side], 0,
                     s->incoming[!side], s->n + 2, MPI_FLOAT, s->neighbours[!side], 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    copy_rows(s, row_of(s, 0), s->incoming[ABOVE], 1);
    copy_rows(s, row_of(s, s->rows + 1), s->incoming[BELOW], 1);
    diffuse_rows(s, "top", 0, 1);
    diffuse_rows(s, "bottom", s->rows - 1, 1);

    float *old = s->now;
    s->now = s->next;
    s->next = old;
}

/* The whole field on rank 0, the caller's to free(). */
static float *gather(const strip *s, int rank, int ranks)
{
    float *field = allocate(s->width * (rank == 0 ? s->width : (size_t)s->rows + 1), sizeof *field);
    copy_rows(s, field + s->width, row_of(s, 1), s->rows);
    check(offze_queue_wait(s->queue));
    if (rank > 0)
        MPI_Send(field + s->width, s->rows * (s->n + 2), MPI_FLOAT, 0, 1, MPI_COMM_WORLD);
    for (int other = 1; rank == 0 && other < ranks; other++) {
        int first = first_row(s->n, other, ranks), rows = first_row(s->n, other + 1, ranks) - first;
        MPI_Recv(field + (size_t)(first + 1) * s->width, rows * (s->n + 2), MPI_FLOAT, other, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return field;
}

static uint64_t checksum(const float *field, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &field[i], sizeof bits);
        sum = sum * 1000003 + bits;
    }
    return sum;
}

int main(int argc, char **argv)
{
    /* Drivers start threads of their own, which never call MPI. */
    int thread_support, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int least = ranks > 16 ? 2 * ranks : 32;
    const int n = number_argument(argc, argv, 1, "number of cells along a side", least, 32768,
                                  least > 1024 ? least : 1024);
    const int steps = number_argument(argc, argv, 2, "number of steps", 1, 100000000, 500);

    strip s = create_strip(n, rank, ranks);
    printf("rank %d: %d rows on %s\n", rank, s.rows, device_name(s.queue));
    for (int step = 0; step < steps; step++)
        advance(&s);

    float *field = gather(&s, rank, ranks);
    int status = EXIT_SUCCESS;
    if (rank == 0) {
        printf("checksum of the field: %016" PRIx64 "\n", checksum(field, s.width * s.width));
        status = verdict(plate_check(n, steps, field));
    }
    free(field);
    destroy_strip(&s);
    MPI_Finalize();
    return status;
}
