#include "loader/command.h"

#include <inttypes.h>
#include <string.h>

#include "machine/memory.h"
#include "stop.h"
#include "storage.h"

command copy_of_command(const command *original)
{
    command copy = *original;
    if (copy.kind == LAUNCH)
        copy.launch.arguments = duplicate(copy.launch.arguments, copy.launch.kernel->argument_size);
    else if (copy.kind == FILL)
        copy.fill.pattern = duplicate(copy.fill.pattern, copy.fill.pattern_size);
    return copy;
}

void free_command(command *command)
{
    if (command->kind == LAUNCH)
        free(command->launch.arguments);
    else if (command->kind == FILL)
        free(command->fill.pattern);
}

/* Unlike a kernel, a copy or a fill may also use any of the host's memory. */
static uint8_t *bytes_for_transfer(word address, size_t size)
{
    const region region = find_region(address);
    const bool is_on_host =
        region.size ? region.address == (uintptr_t)region.bytes : !(address >> 47);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address came as a pointer */
    uint8_t *bytes = is_on_host ? (uint8_t *)address : bytes_in(&region, address, size);
    if (!bytes)
        stop("a copy or a fill touches %zu bytes at %#" PRIx64 ", outside any allocation", size,
             address);
    return bytes;
}

static uint8_t *bytes_of_box(const command *copy, box box)
{
    return bytes_for_transfer(box.address, (copy->copy.depth - 1) * box.slice_pitch +
                                               (copy->copy.height - 1) * box.row_pitch +
                                               copy->copy.width);
}

static void copy(const command *self)
{
    const box to = self->copy.to, from = self->copy.from;
    uint8_t *target = bytes_of_box(self, to);
    const uint8_t *source = bytes_of_box(self, from);
    for (size_t z = 0; z < self->copy.depth; z++)
        for (size_t y = 0; y < self->copy.height; y++)
            memmove(target + z * to.slice_pitch + y * to.row_pitch,
                    source + z * from.slice_pitch + y * from.row_pitch, self->copy.width);
}

static void fill(const command *self)
{
    const size_t size = self->fill.size;
    uint8_t *target = bytes_for_transfer(self->fill.address, size);
    size_t done = OFZ_MIN(size, self->fill.pattern_size);
    memcpy(target, self->fill.pattern, done);
    for (; done < size; done *= 2)
        memcpy(target + done, target, OFZ_MIN(done, size - done));
}

void carry_out(const command *command)
{
    if (command->kind == LAUNCH)
        run_launch(&command->launch);
    else if (command->kind == COPY && command->copy.width && command->copy.height)
        copy(command);
    else if (command->kind == FILL && command->fill.size)
        fill(command);
}
