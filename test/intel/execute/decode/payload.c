/* What a kernel knows of its launch. It gets each value as a parameter that the compiler has added,
 * and the functions that it calls may ask an intrinsic instead. */
#include <string.h>

#include "decode/decoder.h"
#include "machine/actions.h"

static const struct source {
    const char *parameter, *intrinsic;
    action *action; /* NULL for zero */
    word first_element;
} sources[] = {
    {"r0", "getR0", do_thread_header, 0},
    {"payloadHeader", "getPayloadHeader", do_global_offset, 0},
    {"globalOffset", "getGlobalOffset", do_global_offset, 0},
    {"workDim", "getWorkDim", do_dimensions, 0},
    {"numWorkGroups", "getNumWorkGroups", do_group_count, 0},
    {"globalSize", "getGlobalSize", do_global_size, 0},
    {"localSize", "getLocalSize", do_group_size, 0},
    {"enqueuedLocalSize", "getEnqueuedLocalSize", do_group_size, 0},
    {"localIdX", "getLocalID_X", do_local_id, 0},
    {"localIdY", "getLocalID_Y", do_local_id, 1},
    {"localIdZ", "getLocalID_Z", do_local_id, 2},
    {"printfBuffer", "getPrintfBuffer", do_printf_buffer, 0},
    {"", "simdLaneId", do_lane, 0},
    {"", "simdSize", do_width, 0},
    {"", "getLocalThreadID", do_sub_group_id, 0},
    /* Only the code generator has a use for these. Until then they are just passed on. */
    {"privateBase", "getPrivateBase", NULL, 0},
    {"constBase", "", NULL, 0},
    {"globalBase", "", NULL, 0},
    {"bufferOffset", "", NULL, 0},
    {"bindlessOffset", "", NULL, 0},
};

static bool provide(decoder *self, const struct source *source, value *result)
{
    const type *of = result->type;
    *result = blank_value(self, of);
    for (size_t i = 0; i < of->scalar_count; i++) {
        const step read = {source->action, .bits = of->bits, .number = source->first_element + i};
        result->scalars[i] = source->action ? emit(self, read) : constant(self, 0);
    }
    return true;
}

bool decode_payload(decoder *self, const char *intrinsic, value *result)
{
    for (size_t i = 0; i < OFZ_COUNT(sources); i++)
        if (strcmp(intrinsic, sources[i].intrinsic) == 0)
            return provide(self, &sources[i], result);
    return false;
}

/* LLVM adds a number to a name that is taken. */
static bool is_numbered(token name, const char *stem)
{
    const size_t length = strlen(stem);
    return length && starts_with(name.start, stem) &&
           length + strspn(name.start + length, "0123456789") == name.length;
}

bool decode_implicit_parameter(decoder *self, token name, value *result)
{
    for (size_t i = 0; i < OFZ_COUNT(sources); i++)
        if (is_numbered(bare(name), sources[i].parameter))
            return provide(self, &sources[i], result);
    return false;
}
