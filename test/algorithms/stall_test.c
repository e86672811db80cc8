/* The kernels when some groups make no progress. A launch is cut in two, and the groups of its
 * first portions run only once the others have ended. */
#include "numbers.h"

#include "algorithms/shares.h"
#include "scan.offze.h"
#include "select.offze.h"
#include "sort.offze.h"

typedef struct trial {
    ofz_call call;
    ofz_portions portions;
    uint64_t *board;
    size_t board_words;
} trial;

/* The last portion is not whole. */
static trial make_trial(offze_queue *queue, size_t portions, size_t per_item, size_t board_words)
{
    trial self = {{"test", queue, .device = selected_info()}, .board_words = board_words};
    const size_t share = ofz_call_group_size(&self.call) * per_item;
    self.portions = (ofz_portions){ofz_cut_into(portions * share - 1, share), .patience = 2};
    self.board = new_memory(NULL, OFFZE_MEMORY_DEVICE, board_words * sizeof(uint64_t));
    return self;
}

static trial make_tree_trial(offze_queue *queue, size_t portions)
{
    return make_trial(queue, portions, 3, OFZ_BOARD_HEAD + OFZ_TREE_WORDS_PER_PORTION * portions);
}

static void clear_board(const trial *self)
{
    assert_ok(offze_queue_fill(self->call.queue, self->board, &(uint64_t){0}, sizeof(uint64_t),
                               self->board_words));
}

/* Part 0 is the portions from `stalled` on, and part 1 those before. */
static offze_nd_range begin_part(const trial *self, int part, uint32_t stalled)
{
    assert_ok(offze_queue_fill(self->call.queue, self->board, &(uint32_t){part ? 0 : stalled},
                               sizeof(uint32_t), 1));
    return ofz_call_range_of_groups(&self->call,
                                    part ? stalled : self->portions.cut.number - stalled);
}

static void scan_in_place(const trial *self, const char *variant, offze_type type, void *values,
                          uint32_t stalled)
{
    offze_buffer *buffer = buffer_over(type, values, self->portions.cut.count);
    clear_board(self);
    for (int part = 0; part < 1 + (stalled > 0); part++) {
        const offze_nd_range range = begin_part(self, part, stalled);
        assert_ok((scan_portions_launch)(self->call.queue, &range, variant, OFFZE_USE(buffer),
                                         OFFZE_USE(buffer), OFFZE_POINTER(self->board),
                                         OFFZE_VALUE(ofz_scan_plan,
                                                     (ofz_scan_plan){.portions = self->portions})));
    }
    assert_ok(offze_buffer_destroy(buffer));
}

/* The stalled portions fill a node of the tree's third level, and some of each level below. */
static void a_scan_works_out_the_totals_that_are_missing(void **state)
{
    const trial self = make_tree_trial(*state, 1100);
    const size_t count = self.portions.cut.count;
    uint64_t *values = new_array(count, sizeof *values), seed = 1, sum = 0;
    for (size_t i = 0; i < count; i++)
        values[i] = random_bits(&seed);
    scan_in_place(&self, "ulong_sum", OFFZE_TYPE(uint64_t), values, 1024 + 32 + 3);
    seed = 1;
    for (size_t i = 0; i < count; i++)
        assert_int_equal(values[i], sum += random_bits(&seed));
    assert_ok(offze_memory_free(self.board));
    free(values);
}

static void sums_of_reals_have_the_same_bits_whoever_stalls(void **state)
{
    const trial self = make_tree_trial(*state, 100);
    const size_t count = self.portions.cut.count;
    const uint32_t stalls[] = {0, 1, 31, 32, 70, 99};
    float *first = new_array(count, sizeof(float)), *again = new_array(count, sizeof(float));
    for (size_t turn = 0; turn < COUNT_OF(stalls); turn++) {
        float *values = turn ? again : first;
        uint64_t seed = 2;
        double sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += values[i] = (float)random_below(&seed, 1000000) / 7;
        scan_in_place(&self, "float_sum", OFFZE_TYPE(float), values, stalls[turn]);
        assert_true(fabs(values[count - 1] - sum) < 1e-5 * sum);
        assert_memory_equal(values, first, count * sizeof(float));
    }
    assert_ok(offze_memory_free(self.board));
    free(first);
    free(again);
}

static void a_selection_counts_the_flags_of_stalled_portions(void **state)
{
    const trial self = make_tree_trial(*state, 50);
    const size_t count = self.portions.cut.count;
    const ofz_select_plan plan = {self.portions, .words = 1, .flag_bits = 1};
    uint32_t *from = new_memory(NULL, OFFZE_MEMORY_PINNED, 2 * count * sizeof *from),
             *to = from + count;
    uint64_t *selected = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *selected), seed = 3, odd = 0;
    for (size_t i = 0; i < count; i++)
        from[i] = random_bits(&seed);
    clear_board(&self);
    for (int part = 0; part < 2; part++) {
        const offze_nd_range range = begin_part(&self, part, 40);
        assert_ok((select_portions_launch)(*state, &range, "uint", OFFZE_POINTER(from),
                                           OFFZE_POINTER(from), OFFZE_POINTER(to),
                                           OFFZE_POINTER(selected), OFFZE_POINTER(NULL),
                                           OFFZE_POINTER(self.board),
                                           OFFZE_VALUE(ofz_select_plan, plan)));
    }
    assert_ok(offze_queue_wait(*state));
    for (size_t i = 0; i < count; i++)
        if (from[i] % 2)
            assert_int_equal(to[odd++], from[i]);
    assert_int_equal(*selected, odd);
    assert_ok(offze_memory_free(self.board));
    assert_ok(offze_memory_free(selected));
    assert_ok(offze_memory_free(from));
}

static void a_pass_of_a_sort_counts_the_digits_of_stalled_portions(void **state)
{
    enum { PORTIONS = 4 };
    const trial self =
        make_trial(*state, PORTIONS, OFZ_SORT_KEYS, OFZ_SORT_ROWS + OFZ_DIGITS * PORTIONS);
    const size_t count = self.portions.cut.count;
    const ofz_sort_plan plan = {self.portions, .last_plain = UINT64_MAX, .passes = 1};
    uint32_t *from = new_memory(NULL, OFFZE_MEMORY_PINNED, 2 * count * sizeof *from),
             *to = from + count;
    const offze_arg keys = OFFZE_POINTER(from), new_keys = OFFZE_POINTER(to),
                    none = OFFZE_POINTER(NULL), board = OFFZE_POINTER(self.board),
                    numbers = OFFZE_VALUE(ofz_sort_plan, plan);
    uint64_t seed = 4;
    for (size_t i = 0; i < count; i++)
        from[i] = random_bits(&seed);
    clear_board(&self);
    offze_nd_range range = ofz_call_range_of_groups(&self.call, PORTIONS);
    assert_ok((sort_count_launch)(*state, &range, "uint", keys, board, numbers));
    for (int part = 0; part < 2; part++) {
        range = begin_part(&self, part, 2);
        assert_ok(ofz_call_group_size(&self.call) == 1
                      ? (sort_alone_launch)(*state, &range, "uint", keys, new_keys, none, none,
                                            board, numbers)
                      : (sort_portions_launch)(*state, &range, "uint", keys, new_keys, none, none,
                                               board,
                                               OFFZE_LOCAL(plan.portions.cut.share * sizeof *from),
                                               numbers));
    }
    assert_ok(offze_queue_wait(*state));
    for (uint32_t digit = 0, place = 0; digit < OFZ_DIGITS; digit++)
        for (size_t i = 0; i < count; i++)
            if (from[i] % OFZ_DIGITS == digit)
                assert_int_equal(to[place++], from[i]);
    assert_ok(offze_memory_free(self.board));
    assert_ok(offze_memory_free(from));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(a_scan_works_out_the_totals_that_are_missing),
        queue_test(sums_of_reals_have_the_same_bits_whoever_stalls),
        queue_test(a_selection_counts_the_flags_of_stalled_portions),
        queue_test(a_pass_of_a_sort_counts_the_digits_of_stalled_portions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
