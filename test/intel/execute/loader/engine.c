#include "loader/engine.h"

#include <fenv.h>
#include <signal.h>
#include <time.h>

typedef struct pending {
    command command;
    point awaited; /* what a counter-based event stood for when the wait was submitted */
    struct pending *next;
} pending;

/* It is never freed, since points refer to it. */
struct engine {
    ze_device_handle_t device;
    bool is_synchronous, is_retired, has_launched;
    uint64_t submitted, done;
    pending *first, *last;
    pthread_cond_t has_work;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;

enum { NS_IN_SECOND = 1000000000 };

/* A driver, too, makes the program wait when it is far ahead. */
enum { MAX_PENDING = 1 << 14 };

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now); /* the clock of a timed wait */
    return (uint64_t)now.tv_sec * NS_IN_SECOND + (uint64_t)now.tv_nsec;
}

/* Waits for a pooled event if there is one, and otherwise for the point. The lock is held. */
static ze_result_t await(const event *event, point point, uint64_t timeout_ns)
{
    const uint64_t start = now_ns(), end = start + OFZ_MIN(timeout_ns, UINT64_MAX - start);
    const struct timespec deadline = {(time_t)(end / NS_IN_SECOND), (long)(end % NS_IN_SECOND)};
    const bool is_pooled = event && !event->is_counter_based;
    while (is_pooled ? !event->is_set : point.engine && point.engine->done < point.count) {
        if (now_ns() >= end)
            return ZE_RESULT_NOT_READY;
        pthread_cond_timedwait(&progress, &lock, &deadline);
    }
    return ZE_RESULT_SUCCESS;
}

/* The event that a command waits for or resets, or else NULL. */
static event *subject_of(const command *command)
{
    return command->kind == WAIT || command->kind == RESET ? command->event : NULL;
}

/* The lock is held for these two. */
static void hold(event *held)
{
    if (held)
        held->holders++;
}

static void let_go(event *held)
{
    if (held && --held->holders == 0)
        free(held);
}

/* The lock is held, but not while the work is done. */
static void run(engine *self, pending *next)
{
    command *command = &next->command;
    if (command->kind == WAIT)
        await(command->event, next->awaited, UINT64_MAX);
    else if (command->kind == RESET)
        command->event->is_set = false;

    pthread_mutex_unlock(&lock);
    if (command->kind == LAUNCH && !self->has_launched)
        leave_mark("launched");
    self->has_launched |= command->kind == LAUNCH;
    const uint64_t start = now_ns();
    carry_out(command);
    free_command(command);
    pthread_mutex_lock(&lock);

    event *signal = command->signal;
    if (signal) {
        signal->is_set = true;
        signal->start_ns = start;
        signal->end_ns = now_ns();
        signal->device = self->device;
    }
    let_go(signal);
    let_go(subject_of(command));
    self->done++;
    pthread_cond_broadcast(&progress);
}

static void *work(void *argument)
{
    engine *self = argument;
    fesetenv(FE_DFL_ENV); /* the program may have chosen traps, or to flush denormals */
    pthread_mutex_lock(&lock);
    while (self->first || !self->is_retired) {
        pending *next = self->first;
        if (!next) {
            pthread_cond_wait(&self->has_work, &lock);
            continue;
        }
        self->first = next->next;
        run(self, next);
        free(next);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

engine *start_engine(ze_device_handle_t device, ze_command_queue_mode_t mode)
{
    engine *self = allocate(sizeof *self);
    self->device = device;
    self->is_synchronous = mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
    pthread_cond_init(&self->has_work, NULL);

    sigset_t all, before; /* the program's signals are for its own threads */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, self) != 0)
        stop("a thread cannot be started");
    pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return self;
}

void retire_engine(engine *engine)
{
    pthread_mutex_lock(&lock);
    engine->is_retired = true;
    pthread_cond_signal(&engine->has_work);
    pthread_mutex_unlock(&lock);
}

void submit(engine *engine, const command *command)
{
    pending *added = allocate(sizeof *added);
    added->command = copy_of_command(command);
    pthread_mutex_lock(&lock);
    const point done = {engine, ++engine->submitted};
    hold(command->signal);
    hold(subject_of(command));
    if (command->kind == WAIT)
        added->awaited = command->event->last;
    if (command->signal)
        command->signal->last = done;
    *(engine->first ? &engine->last->next : &engine->first) = added;
    engine->last = added;
    pthread_cond_signal(&engine->has_work);
    if (engine->is_synchronous)
        await(NULL, done, UINT64_MAX);
    else if (done.count - engine->done > MAX_PENDING)
        await(NULL, (point){engine, done.count - MAX_PENDING / 2}, UINT64_MAX);
    pthread_mutex_unlock(&lock);
}

ze_result_t wait_for_engine(const engine *engine, uint64_t timeout_ns)
{
    pthread_mutex_lock(&lock);
    const ze_result_t result = await(NULL, (point){engine, engine->submitted}, timeout_ns);
    pthread_mutex_unlock(&lock);
    return result;
}

ze_result_t wait_for_event(const event *event, uint64_t timeout_ns)
{
    pthread_mutex_lock(&lock);
    const ze_result_t result = await(event, event->last, timeout_ns);
    pthread_mutex_unlock(&lock);
    return result;
}

event *new_event(bool is_counter_based, bool is_set)
{
    const event made = {.holders = 1, .is_counter_based = is_counter_based, .is_set = is_set};
    return duplicate(&made, sizeof made);
}

void set_event(event *event, bool is_set)
{
    pthread_mutex_lock(&lock);
    event->is_set = is_set;
    pthread_cond_broadcast(&progress);
    pthread_mutex_unlock(&lock);
}

void destroy_event(event *event)
{
    pthread_mutex_lock(&lock);
    let_go(event);
    pthread_mutex_unlock(&lock);
}
