#include "base/intervals.h"

#include "support/host.h"

enum { NODES = 500, SPACE = 2000 };

static size_t depth_of(const ofz_interval *node)
{
    if (!node)
        return 0;
    size_t left = depth_of(node->children[0]), right = depth_of(node->children[1]);
    return 1 + (left > right ? left : right);
}

static void searches_agree_with_a_scan(void **state)
{
    static ofz_interval nodes[NODES];
    bool is_in[NODES] = {0};
    ofz_intervals set = {0};
    uint64_t seed = 1;
    (void)state;
    for (int step = 0; step < 5000; step++) {
        size_t chosen = random_below(&seed, NODES), begin = random_below(&seed, SPACE);
        size_t end = begin + 1 + random_below(&seed, 60), wanted = 0, previous = 0;
        if (is_in[chosen]) {
            ofz_intervals_remove(&set, &nodes[chosen]);
        } else {
            nodes[chosen].begin = random_below(&seed, SPACE);
            nodes[chosen].end = nodes[chosen].begin + 1 + random_below(&seed, 100);
            ofz_intervals_add(&set, &nodes[chosen]);
        }
        is_in[chosen] = !is_in[chosen];
        for (size_t i = 0; i < NODES; i++)
            wanted += is_in[i] && nodes[i].begin < end && begin < nodes[i].end;
        for (ofz_interval *it = NULL; (it = ofz_intervals_find(&set, begin, end, it)); wanted--) {
            assert_true(is_in[it - nodes] && it->begin < end && begin < it->end);
            assert_true(it->begin >= previous);
            previous = it->begin;
        }
        assert_int_equal(wanted, 0);
    }
}

static void a_sorted_run_stays_shallow(void **state)
{
    static ofz_interval nodes[1 << 16];
    ofz_intervals set = {0};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        nodes[i] = (ofz_interval){.begin = i, .end = i + 1};
        ofz_intervals_add(&set, &nodes[i]);
    }
    assert_in_range(depth_of(set.root), 16, 5 * 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(searches_agree_with_a_scan),
                                       cmocka_unit_test(a_sorted_run_stays_shallow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
