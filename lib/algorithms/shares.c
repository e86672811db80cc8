#include "algorithms/shares.h"

/* On a CPU, less is not worth waking another thread, and more would not stay in a core's cache. */
enum { CPU_SHARE = 32768 };

static size_t narrowest_sub_group(const offze_device_info *device)
{
    size_t narrowest = device->sub_group_size_count ? SIZE_MAX : 1;
    for (uint32_t i = 0; i < device->sub_group_size_count; i++)
        if (device->sub_group_sizes[i] < narrowest)
            narrowest = device->sub_group_sizes[i];
    return narrowest;
}

size_t ofz_call_group_size(const ofz_call *call)
{
    const offze_device_info *device = call->device;
    const size_t width = narrowest_sub_group(device),
                 wanted = width == 1 && !device->is_gpu ? 1 : OFZ_MAX_SUB_GROUPS * width,
                 most = ofz_least(wanted, ofz_least(OFZ_MAX_GROUP_SIZE, device->max_group_size));
    return most ? ofz_power_of_two_down(most) : 1;
}

offze_nd_range ofz_call_range_of_groups(const ofz_call *call, size_t groups)
{
    return (offze_nd_range){.struct_size = sizeof(offze_nd_range),
                            .site = call->site,
                            .global = OFFZE_RANGE(groups * ofz_call_group_size(call)),
                            .local = OFFZE_RANGE(ofz_call_group_size(call)),
                            .sealed = true,
                            .label = call->name};
}

/* A GPU wants many sub-groups at work. */
ofz_cut ofz_call_cut_chunks(const ofz_call *call, size_t count)
{
    return ofz_cut_into(count, call->device->is_gpu ? 2048 : CPU_SHARE);
}

offze_nd_range ofz_call_range_of_chunks(const ofz_call *call, ofz_cut chunks)
{
    enum { MAX_GROUPS = 1 << 16 };
    size_t groups =
        ofz_divide_up(chunks.number * narrowest_sub_group(call->device), ofz_call_group_size(call));
    return ofz_call_range_of_groups(call, ofz_least(groups, MAX_GROUPS));
}

/* The patience lasts some hundreds of microseconds, which is far more than a portion takes. A look
 * at the board takes a GPU a hundred times as long as a CPU. */
static ofz_portions portions_of(const ofz_call *call, size_t count, size_t per_item)
{
    const size_t items = ofz_call_group_size(call);
    return items == 1 ? (ofz_portions){ofz_cut_into(count, CPU_SHARE), .patience = 50000}
                      : (ofz_portions){ofz_cut_into(count, items * per_item), .patience = 500};
}

/* Each portion waits for those before it, so the best are as large as still fill the device. */
ofz_portions ofz_call_cut_portions(const ofz_call *call, size_t count, size_t per_round,
                                   size_t most_rounds)
{
    enum { GROUPS_PER_CORE = 3 };
    const size_t at_once =
        GROUPS_PER_CORE * ofz_call_cores(call) * ofz_call_group_size(call) * per_round;
    const size_t rounds = ofz_least(ofz_divide_up(count, at_once), most_rounds);
    return portions_of(call, count, per_round * (rounds ? rounds : 1));
}

/* One group makes a few rounds sooner than a board is cleared. */
ofz_portions ofz_call_cut_for_tree(const ofz_call *call, size_t count, size_t per_round,
                                   size_t most_rounds)
{
    enum { ROUNDS_ALONE = 3 };
    const size_t rounds = ofz_cut_into(count, ofz_call_group_size(call) * per_round).number;
    return rounds <= ROUNDS_ALONE ? portions_of(call, count, per_round * rounds)
                                  : ofz_call_cut_portions(call, count, per_round, most_rounds);
}

offze_status ofz_call_take_board(ofz_call *call, size_t words, offze_arg *board)
{
    const size_t bytes = words * sizeof(uint64_t);
    TRY(ofz_call_take_scratch(call, bytes, board));
    return offze_queue_fill_at(call->queue, (void *)board->data, &(uint8_t){0}, 1, bytes,
                               call->site);
}

offze_status ofz_call_take_tree(ofz_call *call, ofz_portions portions, offze_arg *board)
{
    const size_t words = OFZ_BOARD_HEAD + OFZ_TREE_WORDS_PER_PORTION * portions.cut.number;
    *board = OFFZE_POINTER(NULL);
    return portions.cut.number > 1 ? ofz_call_take_board(call, words, board) : OFFZE_OK;
}
