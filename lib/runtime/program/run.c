#include "runtime/program/run.h"

#include "base/hash.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return ((hash << 7 | hash >> 57) ^ word) * OFZ_GOLDEN_RATIO;
}

static bool make_room(ofz_dispatch_run *run, size_t bytes)
{
    if (run->dispatches.count == OFZ_RUN_MAX_DISPATCHES ||
        run->bytes.count + bytes > OFZ_RUN_MAX_BYTES ||
        ofz_vector_reserve(&run->dispatches, 1) != OFFZE_OK)
        return false;
    if (run->bytes.items && run->bytes.count + bytes <= run->bytes.capacity)
        return true;
    char *old = run->bytes.items;
    const size_t capacity = 2 * (run->bytes.count + bytes) + 1;
    if (!(run->bytes.items = malloc(capacity))) {
        run->bytes.items = old;
        return false;
    }
    run->bytes.capacity = capacity;
    OFZ_EACH (dispatch, &run->dispatches)
        ofz_dispatch_move_values(dispatch, run->bytes.items + ((char *)dispatch->values - old));
    free(old);
    return true;
}

bool ofz_run_add(ofz_dispatch_run *run, const ofz_dispatch *dispatch)
{
    const size_t count = dispatch->binding->value_count;
    const uint32_t *local = dispatch->geometry.grouping.local;
    const size_t bytes = ofz_dispatch_count_bytes(dispatch);
    uint64_t hash = mix(run->hash, (uintptr_t)dispatch->binding);
    hash = mix(hash, (uint64_t)local[0] << 40 ^ (uint64_t)local[1] << 20 ^ local[2]);
    for (const ofz_value *value = dispatch->values; value < dispatch->values + count; value++) {
        if (value->form == OFZ_VALUE_FOREIGN) /* a list would outlive its allocation unawares */
            return false;
        if (value->form == OFZ_VALUE_NULL)
            hash = mix(hash, (uint64_t)(value - dispatch->values) << 32 | value->size);
    }
    if (!make_room(run, bytes))
        return false;
    ofz_dispatch *added = &run->dispatches.items[run->dispatches.count++];
    *added = *dispatch;
    ofz_dispatch_move_values(added, run->bytes.items + run->bytes.count);
    run->bytes.count += bytes;
    run->hash = hash;
    return true;
}

void ofz_run_clear(ofz_dispatch_run *run)
{
    run->dispatches.count = run->bytes.count = run->hash = 0;
}

void ofz_run_free(ofz_dispatch_run *run)
{
    ofz_vector_free(&run->dispatches);
    ofz_vector_free(&run->bytes);
}

size_t ofz_run_count_moves(const ofz_dispatch_run *held, const ofz_dispatch_run *wanted)
{
    const ofz_dispatch *old = held->dispatches.items;
    size_t moves = 0;
    if (held->dispatches.count != wanted->dispatches.count)
        return SIZE_MAX;
    OFZ_EACH (new, &wanted->dispatches) {
        const uint32_t *local = new->geometry.grouping.local;
        if (old->binding != new->binding ||
            memcmp(old->geometry.grouping.local, local, 3 * sizeof *local) != 0)
            return SIZE_MAX;
        for (size_t i = 0; i < new->binding->value_count; i++) {
            const ofz_value *from = &old->values[i], *to = &new->values[i];
            if (from->size != to->size || from->form != to->form)
                return SIZE_MAX;
            moves += new->binding->slots[i].filter.access && from->bits != to->bits;
        }
        old++;
    }
    return moves;
}

offze_status ofz_run_append(const ofz_dispatch_run *run, ofz_list *list, uint64_t *ids)
{
    static const ofz_ze_mutable_desc desc = {OFZ_ZE_STYPE_MUTABLE_ID_DESC,
                                             .flags = OFZ_ZE_MUTABLE_ARGUMENTS_AND_RANGE};
    OFZ_EACH (dispatch, &run->dispatches) {
        if (ids)
            OFZ_TRY(OFZ_ZE(list->ze, zeCommandListGetNextCommandIdExp, list->handle, &desc, ids++));
        OFZ_TRY(
            ofz_kernel_blame(dispatch->binding->kernel, ofz_dispatch_append(dispatch, list, NULL)));
    }
    return OFFZE_OK;
}

static void change_argument(ofz_changes *changes, uint64_t id, size_t index, size_t size,
                            const void *old, const void *new)
{
    if (old != new &&memcmp(old, new, size) != 0)
        changes->items[changes->count++].argument = (ofz_ze_mutable_argument_desc){
            OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC, NULL, id, (uint32_t)index, size, new};
}

static offze_status list_changes(const ofz_dispatch *old, const ofz_dispatch *new, uint64_t id,
                                 ofz_changes *changes)
{
    enum { OTHER_CHANGES = OFZ_HIDDEN_COUNT + 2 };
    const size_t count = new->binding->value_count;
    const ofz_grouping *from = &old->geometry.grouping, *to = &new->geometry.grouping;
    OFZ_TRY(ofz_vector_reserve(changes, count + OTHER_CHANGES));
    for (size_t i = 0; i < count; i++)
        if (old->values[i].bits != new->values[i].bits)
            change_argument(changes, id, i, new->values[i].size, ofz_value_data(&old->values[i]),
                            ofz_value_data(&new->values[i]));
    change_argument(changes, id, count + OFZ_HIDDEN_RECORD, sizeof new->record, &old->record,
                    &new->record);
    change_argument(changes, id, count + OFZ_HIDDEN_SURPLUS, sizeof to->surplus, from->surplus,
                    to->surplus);
    if (memcmp(&old->geometry.groups, &new->geometry.groups, sizeof new->geometry.groups) != 0)
        changes->items[changes->count++].groups = (ofz_ze_mutable_group_count_desc){
            OFZ_ZE_STYPE_MUTABLE_GROUP_COUNT_DESC, NULL, id, &new->geometry.groups};
    if (memcmp(from->offset, to->offset, sizeof to->offset) != 0)
        changes->items[changes->count++].offset =
            (ofz_ze_mutable_offset_desc){OFZ_ZE_STYPE_MUTABLE_OFFSET_DESC,
                                         NULL,
                                         id,
                                         to->offset[0],
                                         to->offset[1],
                                         to->offset[2]};
    return OFFZE_OK;
}

offze_status ofz_run_update(const ofz_dispatch_run *held, const ofz_dispatch_run *wanted,
                            const ofz_list *list, const uint64_t *ids, ofz_changes *changes)
{
    changes->count = 0;
    for (size_t i = 0; i < wanted->dispatches.count; i++)
        OFZ_TRY(list_changes(&held->dispatches.items[i], &wanted->dispatches.items[i], ids[i],
                             changes));
    if (changes->count == 0)
        return OFFZE_OK;
    for (size_t i = 1; i < changes->count; i++)
        changes->items[i - 1].pNext = &changes->items[i];
    const ofz_ze_mutable_desc all = {OFZ_ZE_STYPE_MUTATIONS_DESC, .pNext = changes->items};
    OFZ_TRY(OFZ_ZE(list->ze, zeCommandListUpdateMutableCommandsExp, list->handle, &all));
    return OFZ_ZE(list->ze, zeCommandListClose, list->handle);
}
