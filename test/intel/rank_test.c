/* Twelve ranks on the tiles of a node. The variable TILES says how many the process can see. */
#include "intel.h"

enum { RANKS = 12 };

static void ranks_share_the_tiles_evenly(void **state)
{
    (void)state;
    size_t tiles = number_from_environment("TILES", RANKS);
    offze_ze_device handles[RANKS];
    for (size_t rank = 0; rank < RANKS; rank++) {
        offze_device *device;
        assert_ok(offze_device_select_for_rank((int)rank, &device));
        assert_ok(offze_device_get_ze(device, &handles[rank]));
        /* capture.sh gives a tile this many, so the rank has neither a whole card nor a part. */
        assert_int_equal(offze_device_get_info(device)->compute_units, 8 * 8 * 8);
        for (size_t earlier = 0; earlier < rank; earlier++)
            assert_int_equal(handles[earlier].device == handles[rank].device,
                             earlier % tiles == rank % tiles);
    }
}

static void the_last_rank_can_work_on_its_tile(void **state)
{
    (void)state;
    offze_device *device;
    assert_ok(offze_device_select_for_rank(RANKS - 1, &device));
    offze_queue *queue = new_queue(device);
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(int, .range = OFFZE_RANGE(64)));
    assert_ok(offze_queue_fill_buffer(queue, buffer, &(int){1}));
    assert_ok(offze_buffer_destroy(buffer));
    assert_ok(offze_queue_destroy(queue));
}

int run_rank_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_share_the_tiles_evenly),
        cmocka_unit_test(the_last_rank_can_work_on_its_tile),
    };
    return cmocka_run_group_tests_name("ranks", tests, NULL, NULL);
}
