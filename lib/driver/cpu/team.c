/* The team has a seat for each core. All but seat 0 have a worker, which spins for a moment after
 * its last task and then sleeps.
 *
 * Seat 0 stands for the core of the program's own thread. That thread takes it while it waits, so a
 * launch and a wait switch no threads. When the program is busy elsewhere a stand-in takes the
 * seat. Waking it would cost each launch a system call, so it looks for work by itself now and
 * then. */
#include "driver/cpu/team.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/guest.h"
#include "driver/common/result.h"

/* In nanoseconds. */
enum { WORKER_SPIN = 1000000, HOST_SPIN = 200000, SHORTEST_NAP = 100000, LONGEST_NAP = 3200000 };

enum { SPINS_PER_YIELD = 128, LOCK_TRIES = 256, GRAINS_PER_SHARE = 16, MOST_SPARES = 64 };

/* What a kernel may take of a host's stack beside its variables. */
enum { HOST_STACK_BYTES = 1 << 20 };

static struct {
    _Alignas(OFZ_CACHE_LINE) atomic_uint open_count; /* what spinning workers watch */

    _Alignas(OFZ_CACHE_LINE) pthread_mutex_t lock;
    TAILQ_HEAD(, ofz_cpu_line) open, blocked;
    uint64_t openings; /* how many tasks have been opened */
    uint32_t sleepers;
    int waker_core;
    bool is_first_seat_taken, has_host_helped, is_stand_in_dormant;

    pthread_cond_t for_workers, for_stand_in, for_hosts;
    const ofz_cpu_cores *cores;
    ofz_cpu_seat *seats; /* NULL until the threads have started */
    bool hosts_help;
} team = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .open = TAILQ_HEAD_INITIALIZER(team.open),
          .blocked = TAILQ_HEAD_INITIALIZER(team.blocked),
          .for_workers = PTHREAD_COND_INITIALIZER,
          .for_hosts = PTHREAD_COND_INITIALIZER};

/* The lock is held for far less time than a sleep takes. */
static void lock(void)
{
    for (int tries = 0; tries < LOCK_TRIES; tries++) {
        if (pthread_mutex_trylock(&team.lock) == 0)
            return;
        __builtin_ia32_pause();
    }
    pthread_mutex_lock(&team.lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&team.lock);
}

typedef struct spinner {
    uint64_t patience, deadline;
    unsigned spins;
} spinner;

/* False once its patience is over. It yields, for another process may need the core. */
static bool spin(spinner *self)
{
    __builtin_ia32_pause();
    if (++self->spins % SPINS_PER_YIELD)
        return true;
    sched_yield();
    const uint64_t now = ofz_now();
    if (!self->deadline)
        self->deadline = now + self->patience;
    return now < self->deadline;
}

static void open_task(ofz_cpu_line *line)
{
    const uint64_t units = line->first->unit_count;
    const uint32_t count = line->share_count = (uint32_t)OFZ_MIN(units, team.cores->thread_count);
    const uint64_t each = units / count, more = units % count;
    for (uint32_t i = 0; i < count; i++) {
        atomic_store_explicit(&line->shares[i].next, i * each + OFZ_MIN(i, more),
                              memory_order_relaxed);
        line->shares[i].end = (i + 1) * each + OFZ_MIN(i + 1, more);
    }
    line->grain = count == 1 ? units : OFZ_MAX(each / GRAINS_PER_SHARE, 1);
    atomic_store_explicit(&line->is_dealt_out, false, memory_order_relaxed);
    line->state = OFZ_LINE_OPEN;
    TAILQ_INSERT_TAIL(&team.open, line, link);
    atomic_fetch_add_explicit(&team.open_count, 1, memory_order_relaxed);
    team.openings++;
    if (team.sleepers > 0) {
        team.waker_core = sched_getcpu();
        (count > 1 ? pthread_cond_broadcast : pthread_cond_signal)(&team.for_workers);
    }
    if (team.is_stand_in_dormant)
        pthread_cond_signal(&team.for_stand_in);
}

/* No more workers join the line's task. */
static void close_task(ofz_cpu_line *line)
{
    if (line->state != OFZ_LINE_OPEN)
        return;
    line->state = OFZ_LINE_CLOSED;
    TAILQ_REMOVE(&team.open, line, link);
    atomic_fetch_sub_explicit(&team.open_count, 1, memory_order_relaxed);
}

static void end_task(ofz_cpu_line *line)
{
    ofz_cpu_task *task = line->first;
    line->first = task->next;
    if (task->type->end)
        task->type->end(task);
    if (line->spare_count < MOST_SPARES) {
        task->next = line->spares;
        line->spares = task;
        line->spare_count++;
    } else {
        free(task);
    }
    if (atomic_fetch_add_explicit(&line->ended, 1, memory_order_release) + 1 >= line->awaited) {
        line->awaited = UINT64_MAX;
        pthread_cond_broadcast(&team.for_hosts);
    }
}

static bool may_start(const ofz_cpu_task *task)
{
    return !task->type->may_start || task->type->may_start(task);
}

/* Goes on to the line's next task that needs workers, or has to wait. */
static void start_next(ofz_cpu_line *line)
{
    line->state = OFZ_LINE_IDLE;
    while (line->first && may_start(line->first) && !line->first->type->run)
        end_task(line);
    if (line->first && line->first->type->run) {
        open_task(line);
    } else if (line->first) {
        line->state = OFZ_LINE_BLOCKED;
        TAILQ_INSERT_TAIL(&team.blocked, line, link);
    }
}

/* One line that goes on may free any other, so the search then starts over. */
static void start_unblocked(void)
{
    for (ofz_cpu_line *line = TAILQ_FIRST(&team.blocked); line;) {
        if (!may_start(line->first)) {
            line = TAILQ_NEXT(line, link);
            continue;
        }
        TAILQ_REMOVE(&team.blocked, line, link);
        start_next(line);
        line = TAILQ_FIRST(&team.blocked);
    }
}

/* Its own share first, and then what is left of the others'. */
static void run_units(ofz_cpu_line *line, const ofz_cpu_task *task, ofz_cpu_seat *seat)
{
    for (uint32_t i = 0;
         i < line->share_count && !atomic_load_explicit(&line->is_dealt_out, memory_order_relaxed);
         i++) {
        ofz_cpu_share *share = &line->shares[(seat->number + i) % line->share_count];
        uint64_t first;
        while ((first = atomic_fetch_add_explicit(&share->next, line->grain,
                                                  memory_order_relaxed)) < share->end)
            if (!task->type->run(task, seat, first, OFZ_MIN(first + line->grain, share->end)))
                line->has_failed = true;
    }
    atomic_store_explicit(&line->is_dealt_out, true, memory_order_relaxed);
}

/* Works on an open line's task until none of it is left to take. It has the lock before and after.
 */
static void take_part(ofz_cpu_line *line, ofz_cpu_seat *seat)
{
    const ofz_cpu_task *task = line->first;
    if (++line->workers == line->share_count)
        close_task(line);
    unlock();
    run_units(line, task, seat);
    lock();
    close_task(line);
    if (--line->workers > 0)
        return;
    end_task(line);
    start_next(line);
    start_unblocked();
}

/* Spins until a task is open, and then has the lock. False if it has waited long enough. */
static bool watch_for_work(void)
{
    spinner waiting = {.patience = WORKER_SPIN};
    do {
        if (atomic_load_explicit(&team.open_count, memory_order_relaxed) &&
            pthread_mutex_trylock(&team.lock) == 0)
            return true;
    } while (spin(&waiting));
    return false;
}

/* Threads that are woken together often share a core for milliseconds while another core idles. So
 * each goes to one of its own, which is not the waker's. Binding it there would harm other work. */
static void sleep_until_work(const ofz_cpu_seat *seat)
{
    lock();
    team.sleepers++;
    while (TAILQ_EMPTY(&team.open))
        pthread_cond_wait(&team.for_workers, &team.lock);
    team.sleepers--;
    if (!team.cores->has_one_each)
        return;
    int core = ofz_core_at(&team.cores->set, seat->number);
    if (core == team.waker_core)
        core = ofz_core_at(&team.cores->set, 0);
    if (core == sched_getcpu())
        return;
    unlock();
    ofz_move_to_core(&team.cores->set, core);
    lock();
}

static void *work(void *seat)
{
    fesetenv(FE_DFL_ENV);
    for (sleep_until_work(seat);;) {
        while (!TAILQ_EMPTY(&team.open))
            take_part(TAILQ_FIRST(&team.open), seat);
        unlock();
        if (!watch_for_work())
            sleep_until_work(seat);
    }
    return NULL;
}

/* It naps longer while a host keeps taking the seat, and for good when nothing happens. */
static void *stand_in(void *seat)
{
    fesetenv(FE_DFL_ENV);
    lock();
    for (uint64_t nap = SHORTEST_NAP, seen = 0;;) {
        if (!team.is_first_seat_taken) {
            team.is_first_seat_taken = true;
            while (!TAILQ_EMPTY(&team.open))
                take_part(TAILQ_FIRST(&team.open), seat);
            team.is_first_seat_taken = false;
        }
        team.is_stand_in_dormant = team.openings == seen && !team.is_first_seat_taken;
        nap = team.has_host_helped || team.is_first_seat_taken ? OFZ_MIN(2 * nap, LONGEST_NAP)
                                                               : SHORTEST_NAP;
        seen = team.openings;
        team.has_host_helped = false;
        const struct timespec end = ofz_timespec(ofz_now() + nap);
        if (team.is_stand_in_dormant)
            pthread_cond_wait(&team.for_stand_in, &team.lock);
        else
            pthread_cond_timedwait(&team.for_stand_in, &team.lock, &end);
        team.is_stand_in_dormant = false;
    }
    return NULL;
}

/* Without some of its workers the team is only slower. */
static ze_result_t start_team(const ofz_cpu_cores *cores, bool hosts_help)
{
    ofz_cpu_seat *seats = calloc(cores->thread_count, sizeof *seats);
    OFZ_ZE_CHECK(seats, OUT_OF_HOST_MEMORY);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&team.for_stand_in, &attributes);
    pthread_condattr_destroy(&attributes);
    team.cores = cores;
    team.hosts_help = hosts_help;
    for (uint32_t i = 0; i < cores->thread_count; i++) {
        pthread_t thread;
        seats[i].number = i;
        if (ofz_guest_start_thread(&thread, i == 0 ? stand_in : work, &seats[i]) != 0)
            break;
        pthread_setaffinity_np(thread, sizeof cores->set, cores->set.parts);
        pthread_detach(thread);
        team.seats = seats;
    }
    if (team.seats)
        return ZE_RESULT_SUCCESS;
    free(seats);
    return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
}

ze_result_t ofz_cpu_line_init(ofz_cpu_line *line, const ofz_cpu_cores *cores, bool hosts_help)
{
    lock();
    const ze_result_t result = team.seats ? ZE_RESULT_SUCCESS : start_team(cores, hosts_help);
    unlock();
    OFZ_ZE_TRY(result);
    *line = (ofz_cpu_line){
        .awaited = UINT64_MAX,
        .shares = aligned_alloc(OFZ_CACHE_LINE, cores->thread_count * sizeof *line->shares)};
    return line->shares ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
}

void ofz_cpu_line_free(ofz_cpu_line *line)
{
    lock(); /* whoever ended the last task may still be at the line */
    unlock();
    for (ofz_cpu_task *task = line->spares, *next; task; task = next) {
        next = task->next;
        free(task);
    }
    free(line->shares);
}

ofz_cpu_task *ofz_cpu_line_add(ofz_cpu_line *line, ofz_cpu_task *task)
{
    task->next = NULL;
    lock();
    *(line->first ? &line->last->next : &line->first) = task;
    line->last = task;
    if (line->state == OFZ_LINE_IDLE)
        start_next(line);
    ofz_cpu_task *spare = line->spares;
    if (spare) {
        line->spares = spare->next;
        line->spare_count--;
    }
    unlock();
    return spare;
}

/* 0 on a stack that is not the thread's own, such as a coroutine's. */
static size_t free_stack_bytes(void)
{
    static _Thread_local void *bottom;
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (!bottom && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
    }
    const size_t below = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)bottom;
    return below < size ? below : 0;
}

static void hurry_stand_in(void)
{
    if (!team.is_first_seat_taken && !TAILQ_EMPTY(&team.open))
        pthread_cond_signal(&team.for_stand_in);
}

void ofz_cpu_team_hurry(void)
{
    if (!atomic_load_explicit(&team.open_count, memory_order_relaxed))
        return;
    lock();
    hurry_stand_in();
    unlock();
}

/* Spins, without the lock, until a task of the line has ended. False if it has waited long enough.
 */
static bool watch_line(const ofz_cpu_line *line)
{
    const uint64_t next = line->ended + 1;
    spinner waiting = {.patience = HOST_SPIN};
    unlock();
    while (!ofz_cpu_line_has_ended(line, next) && spin(&waiting))
        continue;
    lock();
    return ofz_cpu_line_has_ended(line, next);
}

/* A host runs only tasks that it waits for, since any other might never end. */
static void help(ofz_cpu_line *line, uint64_t count, size_t stack_bytes)
{
    team.is_first_seat_taken = team.has_host_helped = true;
    while (!ofz_cpu_line_has_ended(line, count) && line->state != OFZ_LINE_BLOCKED &&
           line->first->stack_bytes + HOST_STACK_BYTES <= stack_bytes) {
        if (line->state == OFZ_LINE_OPEN) {
            fenv_t host;
            ofz_guest_hold_traps(&host);
            take_part(line, team.seats);
            ofz_guest_restore_traps(&host);
        } else if (!watch_line(line)) {
            break;
        }
    }
    team.is_first_seat_taken = false;
}

void ofz_cpu_line_wait(ofz_cpu_line *line, uint64_t count)
{
    if (ofz_cpu_line_has_ended(line, count))
        return;
    const size_t stack_bytes = team.hosts_help ? free_stack_bytes() : 0;
    lock();
    if (!team.is_first_seat_taken)
        help(line, count, stack_bytes);
    hurry_stand_in();
    if (line->ended + 1 == count)
        watch_line(line);
    while (!ofz_cpu_line_has_ended(line, count)) {
        line->awaited = OFZ_MIN(line->awaited, count);
        pthread_cond_wait(&team.for_hosts, &team.lock);
    }
    unlock();
}
