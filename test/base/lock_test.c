/* This is built with assertions, whatever the configuration. */
#include "base/lock.h"

#include <signal.h>
#include <sys/resource.h>

#include "support/threads.h"

static ofz_lock early = OFZ_LOCK(GRAPH), late = OFZ_LOCK(STREAM);

static void add_many(worker *self)
{
    for (int i = 0; i < 100000; i++) {
        ofz_lock_take(&late);
        ++*(long *)self->shared;
        ofz_lock_release(&late);
    }
}

static void it_excludes_other_threads(void **state)
{
    long total = 0;
    (void)state;
    run_workers(4, add_many, &total);
    assert_int_equal(total, 4 * 100000);
}

static void give_up(worker *self)
{
    uint64_t deadline = ofz_now() + OFZ_NS_PER_SECOND / 50;
    expect(self, !ofz_lock_take_by(&late, deadline), "it got a lock that is held");
    expect(self, ofz_now() >= deadline, "it gave up early");
}

static void a_deadline_is_kept(void **state)
{
    (void)state;
    ofz_lock_take(&late);
    run_workers(2, give_up, NULL);
    ofz_lock_release(&late);
    assert_true(ofz_lock_take_by(&late, 0));
    ofz_lock_release(&late);
}

static void keep_the_rules(void)
{
    ofz_lock_take(&early);
    ofz_lock_take(&late);
    OFZ_ASSERT_HELD(&early);
}

static void take_out_of_order(void)
{
    ofz_lock_take(&late);
    ofz_lock_take(&early);
}

static void block_with_a_lock(void)
{
    ofz_lock_take(&early);
    OFZ_ASSERT_MAY_BLOCK();
}

static void assume_a_lock(void)
{
    OFZ_ASSERT_HELD(&early);
}

static int status_of(void (*program)(void))
{
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        program();
        _exit(0);
    }
    return wait_for_child(child);
}

static void a_broken_rule_aborts(void **state)
{
    (void)state;
    assert_int_equal(status_of(keep_the_rules), 0);
    assert_int_equal(status_of(take_out_of_order), 128 + SIGABRT);
    assert_int_equal(status_of(block_with_a_lock), 128 + SIGABRT);
    assert_int_equal(status_of(assume_a_lock), 128 + SIGABRT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_broken_rule_aborts),
                                       cmocka_unit_test(it_excludes_other_threads),
                                       cmocka_unit_test(a_deadline_is_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
