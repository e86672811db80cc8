/* The steps that touch memory. Each access is checked, since the host would survive many that a GPU
 * would not. */
#include <inttypes.h>
#include <string.h>

#include "machine/actions.h"
#include "machine/numbers.h"
#include "machine/operations.h"
#include "machine/state.h"

/* The memory around an address. Each lane's private bytes are `lane_stride` after the last one's.
 */
typedef struct window {
    region region;
    size_t lane_stride;
} window;

static region global_region(grid *grid, word address)
{
    for (int i = 0; i < RECENT_REGIONS; i++)
        if (bytes_in(&grid->recent[i], address, 1))
            return grid->recent[i];
    return grid->recent[grid->region_misses++ % RECENT_REGIONS] = find_region(address);
}

static window window_around(sub_group *self, unsigned lane, word address, size_t size)
{
    window found = {0};
    const char *place = "all memory that the GPU can reach";
    switch (address >> TAG_SHIFT) {
    case TAG_PRIVATE:
        found.region = (region){tagged(TAG_PRIVATE, 0), self->private_size, self->private_bytes};
        found.lane_stride = self->private_room;
        place = "its private memory";
        break;
    case TAG_LOCAL:
        found.region = self->local;
        place = "its group's local memory";
        break;
    case TAG_ARGUMENTS:
        found.region = self->grid->arguments;
        place = "its arguments";
        break;
    default:
        found.region = global_region(self->grid, address);
    }
    if (!bytes_in(&found.region, address, size))
        stop_lane(self, lane, "it touches %zu bytes at %#" PRIx64 ", outside %s", size, address,
                  place);
    return found;
}

/* The lanes of a step mostly stay in one window, so the caller keeps the last. */
static inline uint8_t *reach_near(window *last, sub_group *self, unsigned lane, word address,
                                  size_t size)
{
    if (!bytes_in(&last->region, address, size))
        *last = window_around(self, lane, address, size);
    return last->region.bytes + (address - last->region.address) + lane * last->lane_stride;
}

uint8_t *reach(sub_group *self, unsigned lane, word address, size_t size)
{
    return reach_near(&(window){0}, self, lane, address, size);
}

static inline word aligned(const sub_group *self, unsigned lane, word address, word alignment)
{
    if (address & (alignment - 1))
        stop_lane(self, lane, "it touches %#" PRIx64 ", which is not a multiple of %" PRIu64,
                  address, alignment);
    return address;
}

/* Moves `size` bytes for each lane, between memory and the low end of its word in `values`. */
__attribute__((always_inline)) static inline void transfer(sub_group *self, const step *step,
                                                           word *values, size_t size, bool loads)
{
    const word *addresses = lanes_of(self, step->in[0]);
    const word offset = step->number, alignment = step->alignment, mask = all_ones(step->bits);
    window last = {0};
    EACH_LANE (lane, self->active) {
        const word address = aligned(self, lane, addresses[lane] + offset, alignment);
        uint8_t *bytes = reach_near(&last, self, lane, address, size);
        word value = loads ? 0 : values[lane];
        memcpy(loads ? (void *)&value : bytes, loads ? bytes : (void *)&value, size);
        if (loads)
            values[lane] = value & mask;
    }
}

/* The usual sizes get loops of their own, in which each lane takes a single move. */
__attribute__((always_inline)) static inline void
transfer_by_size(sub_group *self, const step *step, word *values, bool loads)
{
    switch (bytes_for(step->bits)) {
    case 2:
        transfer(self, step, values, 2, loads);
        break;
    case 4:
        transfer(self, step, values, 4, loads);
        break;
    case 8:
        transfer(self, step, values, 8, loads);
        break;
    default:
        transfer(self, step, values, bytes_for(step->bits), loads);
    }
}

void do_load(sub_group *self, const step *step)
{
    transfer_by_size(self, step, lanes_of(self, step->out), true);
}

void do_store(sub_group *self, const step *step)
{
    transfer_by_size(self, step, lanes_of(self, step->in[1]), false);
}

/* Other queues and the host run on other threads, so an atomic step must really be atomic. */
static bool replace(void *target, int bits, word old, word new)
{
    switch (bits) {
    case 16:
        return __sync_bool_compare_and_swap((uint16_t *)target, (uint16_t)old, (uint16_t) new);
    case 32:
        return __sync_bool_compare_and_swap((uint32_t *)target, (uint32_t)old, (uint32_t) new);
    default:
        return __sync_bool_compare_and_swap((uint64_t *)target, old, new);
    }
}

static void update(sub_group *self, const step *step, bool compares)
{
    const word *given = lanes_of(self, step->in[1]), *desired = lanes_of(self, step->in[2]);
    const size_t size = bytes_for(step->bits);
    EACH_LANE (lane, self->active) {
        const word address = aligned(self, lane, lanes_of(self, step->in[0])[lane], size);
        void *target = reach(self, lane, address, size);
        word old = 0, new;
        do {
            memcpy(&old, target, size);
            new = given[lane];
            if (step->operation)
                new = apply(step->operation, old, new, step->bits, step->bits);
            if (compares)
                new = new ? desired[lane] : old;
        } while (!replace(target, step->bits, old, new));
        lanes_of(self, step->out)[lane] = old;
    }
}

void do_atomic(sub_group *self, const step *step)
{
    update(self, step, false);
}

void do_compare_exchange(sub_group *self, const step *step)
{
    update(self, step, true);
}

void do_copy(sub_group *self, const step *step)
{
    const word *to = lanes_of(self, step->in[0]), *from = lanes_of(self, step->in[1]);
    const word *sizes = lanes_of(self, step->in[2]);
    EACH_LANE (lane, self->active)
        if (sizes[lane])
            memmove(reach(self, lane, to[lane], sizes[lane]),
                    reach(self, lane, from[lane], sizes[lane]), sizes[lane]);
}

void do_fill(sub_group *self, const step *step)
{
    const word *to = lanes_of(self, step->in[0]), *bytes = lanes_of(self, step->in[1]);
    const word *sizes = lanes_of(self, step->in[2]);
    EACH_LANE (lane, self->active)
        if (sizes[lane])
            memset(reach(self, lane, to[lane], sizes[lane]), (int)bytes[lane], sizes[lane]);
}

void do_private_address(sub_group *self, const step *step)
{
    const size_t start = self->frames.items[self->frames.count - 1].private_start;
    EACH_LANE (lane, self->active)
        lanes_of(self, step->out)[lane] = tagged(TAG_PRIVATE, start + step->number);
}
