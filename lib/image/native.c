/* An image is little-endian 32-bit words. A blob is its size, its bytes, and 1 to 4 zero bytes.
 *
 *   image      magic, version, checksum of all that follows, format, features, options,
 *              payload blob, open payload blob, SPIR-V blob, kernel count, kernels, data
 *   kernel     name blob, required local size (3 words), static local bytes, private bytes,
 *              follows pointers, uses atomics, prints, required sub-group size,
 *              parameter count, parameters
 *   parameter  kind, size, alignment, access, may hold addresses
 *   data       size, blob of the first bytes, pointer count, their offsets, variable count, and
 *              each variable's name blob, offset, size, and whether it is in the constant bank
 *
 * The version also changes with what the code expects of a driver, and with where the translator
 * puts a module's variables. A driver builds the bundle's SPIR-V in place of an image of another
 * version. */
#include "image/native.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>

#include <zlib.h>

enum { MAGIC = 0x4e5a464f /* "OFZN" */, VERSION = 4, WORD = 4, CHECKED_FROM = 3 * WORD };
enum { POINTER_SIZE = 8 };

static uint32_t checksum(const unsigned char *bytes, size_t size)
{
    return (uint32_t)crc32_z(0, bytes + CHECKED_FROM, size - CHECKED_FROM);
}

static size_t padded(size_t blob_size)
{
    return (blob_size / WORD + 1) * WORD;
}

ofz_native_format ofz_native_format_of_this_cpu(void)
{
    const bool is_v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                       __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    return is_v3 ? OFZ_NATIVE_CPU_V3 : OFZ_NATIVE_CPU;
}

static uint64_t place_slot(bool is_value, uint64_t alignment, uint64_t end)
{
    const uint64_t mask = (is_value ? alignment : POINTER_SIZE) - 1;
    return (end + mask) & ~mask;
}

uint32_t ofz_place_argument(const ofz_spirv_parameter *parameter, uint32_t *end)
{
    const bool is_value = parameter->info.kind == OFFZE_PARAMETER_VALUE;
    const uint64_t offset = place_slot(is_value, OFZ_MAX(parameter->alignment, 1), *end);
    const uint64_t after = offset + (is_value ? parameter->info.type.size : POINTER_SIZE);
    *end = (uint32_t)OFZ_MIN(after, INT32_MAX);
    return (uint32_t)offset;
}

/* With no bytes, it only measures. */
typedef struct writer {
    unsigned char *bytes;
    size_t size;
    bool overflowed;
} writer;

static void put_word(writer *out, size_t value)
{
    uint32_t word = htole32((uint32_t)value);
    if (out->bytes)
        memcpy(out->bytes + out->size, &word, WORD);
    out->size += WORD;
    out->overflowed |= value > UINT32_MAX;
}

static void put_blob(writer *out, const void *bytes, size_t size)
{
    put_word(out, size);
    if (out->bytes && size)
        memcpy(out->bytes + out->size, bytes, size);
    out->size += padded(size);
}

static bool may_hold_addresses(const offze_parameter *parameter)
{
    offze_type_kind kind = parameter->type.kind;
    return kind == OFFZE_TYPE_OTHER ||
           (kind != OFFZE_TYPE_FLOAT && parameter->component_size >= POINTER_SIZE);
}

static void put_kernel(writer *out, const ofz_spirv_kernel *kernel)
{
    put_blob(out, kernel->name, strlen(kernel->name));
    for (int axis = 0; axis < 3; axis++)
        put_word(out, kernel->required_local[axis]);
    put_word(out, OFZ_MIN(kernel->static_local_bytes, UINT32_MAX));
    put_word(out, OFZ_MIN(kernel->private_bytes, UINT32_MAX));
    put_word(out, kernel->follows_pointers);
    put_word(out, kernel->uses_atomics);
    put_word(out, kernel->prints);
    put_word(out, kernel->required_sub_group_size);
    put_word(out, kernel->parameters.count);
    OFZ_EACH (parameter, &kernel->parameters) {
        bool is_value = parameter->info.kind == OFFZE_PARAMETER_VALUE;
        put_word(out, parameter->info.kind);
        put_word(out, is_value ? parameter->info.type.size : POINTER_SIZE);
        put_word(out, OFZ_MAX(parameter->alignment, 1));
        put_word(out, parameter->info.access);
        put_word(out, may_hold_addresses(&parameter->info));
    }
}

static void put_data(writer *out, const ofz_module_data *data)
{
    put_word(out, data->size);
    put_blob(out, data->start.items, data->start.count);
    put_word(out, data->pointers.count);
    OFZ_EACH (offset, &data->pointers)
        put_word(out, *offset);
    put_word(out, data->variables.count);
    OFZ_EACH (variable, &data->variables) {
        put_blob(out, variable->name, strlen(variable->name));
        put_word(out, variable->offset);
        put_word(out, variable->size);
        put_word(out, variable->is_in_bank);
    }
}

static void put_image(writer *out, const ofz_native_contents *contents, const ofz_native_code *code)
{
    put_word(out, MAGIC);
    put_word(out, VERSION);
    put_word(out, 0);
    put_word(out, code->format);
    put_word(out, contents->module->features);
    put_word(out, contents->module->options);
    put_blob(out, code->payload.bytes, code->payload.size);
    put_blob(out, code->open_payload.bytes, code->open_payload.size);
    put_blob(out, code->spirv.bytes, code->spirv.size);
    put_word(out, contents->kernels.count);
    OFZ_EACH (kernel, &contents->kernels)
        put_kernel(out, *kernel);
    put_data(out, &contents->data);
}

ofz_entry_name ofz_entry_name_of(size_t place, const char *kernel)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    ofz_entry_name name;
    snprintf(name.text, sizeof name.text, "kernel_%zu_%.*s", place,
             (int)OFZ_MIN(strspn(kernel, plain),
                          sizeof name.text - sizeof "kernel_18446744073709551615_"),
             kernel);
    return name;
}

offze_status ofz_native_write(const ofz_native_contents *contents, const ofz_native_code *code,
                              void **bytes, size_t *size)
{
    writer measured = {0};
    put_image(&measured, contents, code);
    if (measured.overflowed)
        return ofz_fail(OFFZE_ERROR_TOO_LARGE, "a native image's code or argument exceeds 4 GiB");
    writer out = {.bytes = calloc(1, measured.size)};
    if (!out.bytes)
        return ofz_out_of_memory();
    put_image(&out, contents, code);
    put_word(&(writer){.bytes = out.bytes, .size = CHECKED_FROM - WORD},
             checksum(out.bytes, out.size));
    *bytes = out.bytes;
    *size = out.size;
    return OFFZE_OK;
}

/* Once damaged, it gives zeros. */
typedef struct reader {
    const unsigned char *next;
    size_t left;
    bool damaged;
} reader;

static const unsigned char *take(reader *in, size_t size)
{
    in->damaged |= size > in->left;
    if (in->damaged)
        return NULL;
    in->left -= size;
    in->next += size;
    return in->next - size;
}

static uint32_t take_word(reader *in)
{
    uint32_t word = 0;
    const unsigned char *bytes = take(in, WORD);
    if (bytes)
        memcpy(&word, bytes, WORD);
    return le32toh(word);
}

static const void *take_blob(reader *in, size_t *size)
{
    *size = take_word(in);
    const unsigned char *bytes = take(in, padded(*size));
    in->damaged |= bytes && bytes[*size] != 0;
    return bytes;
}

static ofz_native_parameter take_parameter(reader *in, uint32_t *argument_bytes)
{
    uint32_t kind = take_word(in);
    uint32_t size = take_word(in);
    uint32_t alignment = take_word(in);
    offze_access access = take_word(in);
    bool holds_addresses = take_word(in);
    bool is_value = kind == OFFZE_PARAMETER_VALUE;
    uint64_t offset = place_slot(is_value, alignment, *argument_bytes);
    in->damaged |= kind > OFFZE_PARAMETER_OPAQUE || __builtin_popcount(alignment) != 1 ||
                   (!is_value && size != POINTER_SIZE) || offset + size > UINT32_MAX;
    *argument_bytes = (uint32_t)(offset + size);
    return (ofz_native_parameter){
        (offze_parameter_kind)kind, (uint32_t)offset, size, alignment, access, holds_addresses};
}

static offze_status take_kernel(reader *in, ofz_native_kernel *kernel)
{
    size_t name_length;
    kernel->name = take_blob(in, &name_length);
    for (int axis = 0; axis < 3; axis++)
        kernel->required_local[axis] = take_word(in);
    kernel->static_local_bytes = take_word(in);
    kernel->private_bytes = take_word(in);
    kernel->follows_pointers = take_word(in);
    kernel->uses_atomics = take_word(in);
    kernel->prints = take_word(in);
    kernel->required_sub_group_size = take_word(in);
    for (uint32_t left = take_word(in); left > 0 && !in->damaged; left--)
        OFZ_TRY(ofz_vector_push(&kernel->parameters, take_parameter(in, &kernel->argument_bytes)));
    return OFFZE_OK;
}

static offze_status take_data(reader *in, ofz_module_data *data)
{
    size_t length;
    data->size = take_word(in);
    const void *start = take_blob(in, &length);
    OFZ_TRY(ofz_module_data_set(data, 0, start, start ? length : 0));
    for (uint32_t left = take_word(in); left > 0 && !in->damaged; left--)
        OFZ_TRY(ofz_vector_push(&data->pointers, take_word(in)));
    for (uint32_t left = take_word(in); left > 0 && !in->damaged; left--) {
        ofz_module_variable variable = {.name = take_blob(in, &length)};
        variable.offset = take_word(in);
        variable.size = take_word(in);
        variable.is_in_bank = take_word(in);
        OFZ_TRY(ofz_vector_push(&data->variables, variable));
    }
    in->damaged |= !ofz_module_data_is_sound(data);
    return OFFZE_OK;
}

static offze_status take_contents(reader *in, ofz_native *image)
{
    image->code.format = (ofz_native_format)take_word(in);
    image->features = take_word(in);
    image->options = take_word(in);
    ofz_blob *const blobs[] = {&image->code.payload, &image->code.open_payload, &image->code.spirv};
    for (size_t i = 0; i < OFZ_COUNT(blobs); i++)
        blobs[i]->bytes = take_blob(in, &blobs[i]->size);
    for (uint32_t left = take_word(in); left > 0 && !in->damaged; left--) {
        OFZ_TRY(ofz_vector_push(&image->kernels, (ofz_native_kernel){0}));
        OFZ_TRY(take_kernel(in, &image->kernels.items[image->kernels.count - 1]));
    }
    OFZ_TRY(take_data(in, &image->data));
    if (in->damaged || in->left > 0)
        return ofz_fail(OFFZE_ERROR_DAMAGED, "the native image's table of kernels is malformed");
    return OFFZE_OK;
}

offze_status ofz_native_read(const void *bytes, size_t size, ofz_native *image)
{
    *image = (ofz_native){0};
    reader in = {.next = bytes, .left = size};
    if (take_word(&in) != MAGIC)
        return ofz_fail(OFFZE_ERROR_DAMAGED, "not a native image of offze's drivers");
    uint32_t version = take_word(&in);
    if (version > VERSION)
        return ofz_fail(OFFZE_ERROR_TOO_NEW,
                        "the native image has version %u, and this release reads up to %d", version,
                        VERSION);
    if (version > 0 && version < VERSION)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                        "the native image is from an earlier release: `offze compile` makes a "
                        "current bundle of the old one");
    uint32_t expected = take_word(&in);
    if (in.damaged || version == 0 || expected != checksum(bytes, size))
        return ofz_fail(OFFZE_ERROR_DAMAGED, "the native image is truncated or damaged");
    offze_status status = take_contents(&in, image);
    if (status != OFFZE_OK)
        ofz_native_free(image);
    return status;
}

void ofz_native_free(ofz_native *image)
{
    OFZ_EACH (kernel, &image->kernels)
        ofz_vector_free(&kernel->parameters);
    ofz_vector_free(&image->kernels);
    ofz_module_data_free(&image->data);
}

size_t ofz_native_own_parameters(const ofz_native *image, const ofz_native_kernel *kernel)
{
    const size_t count = kernel->parameters.count;
    OFZ_EACH (other, &image->kernels)
        if (strcmp(other->name, OFZ_HIDDEN_MARK) == 0 && count >= OFZ_HIDDEN_COUNT)
            return count - OFZ_HIDDEN_COUNT;
    return count;
}
