/* Linear ids in a kernel and on the host, for a launch ported from SYCL's
 * nd_range<3>({2, 8, 16}, {2, 4, 4}), where the last dimension is the fastest. */
#include "example.h"
#include "linear_ids.offze.h"

enum { ITEMS = 2 * 8 * 16 };

int main(void)
{
    const offze_nd_range *range =
        OFFZE_ND_RANGE(.global = OFFZE_SYCL_RANGE(2, 8, 16), .local = OFFZE_SYCL_RANGE(2, 4, 4));
    static offze_uint2 ids[ITEMS];
    offze_queue *queue;
    offze_buffer *buffer;
    check(offze_queue_create(NULL, &queue));
    check(offze_buffer_create(OFFZE_BUFFER(offze_uint2, .host = ids, .range = range->global),
                              &buffer));
    check(report_launch(queue, range, buffer));
    check(offze_buffer_destroy(buffer));
    check(offze_queue_destroy(queue));

    puts("group:local linear ids of the first plane");
    int wrong = 0;
    for (size_t i = 0; i < ITEMS; i++) {
        const offze_range id = offze_range_id(range->global, i);
        wrong += ids[i].x != offze_nd_range_group_linear_id(range, id) ||
                 ids[i].y != offze_nd_range_local_linear_id(range, id);
        if (id.extent[2] == 0)
            printf("%u:%02u%c", ids[i].x, ids[i].y,
                   id.extent[0] + 1 < range->global.extent[0] ? ' ' : '\n');
    }
    return verdict(wrong == 0);
}
