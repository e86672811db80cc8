/* The buffer starts with the offset of its free part. A record is the address of a format, and then
 * for each argument its type, its length if it is a vector, and its value. */
#include "machine/printf.h"

#include <stdio.h>
#include <string.h>

#include "machine/numbers.h"
#include "stop.h"
#include "storage.h"

/* The compiler builds this size into the kernel. */
enum { BUFFER_SIZE = 4 << 20 };

/* The compiler's numbers for the types of arguments. */
enum { BYTE = 1, SHORT, INT, FLOAT, STRING, LONG, POINTER, DOUBLE };
enum { BYTES = DOUBLE + 1, SHORTS, INTS, LONGS, FLOATS, DOUBLES, TYPE_COUNT };

static const uint8_t element_sizes[TYPE_COUNT] = {
    [BYTE] = 1,  [SHORT] = 2,  [INT] = 4,  [LONG] = 8,  [FLOAT] = 4,  [DOUBLE] = 8,  [STRING] = 8,
    [BYTES] = 1, [SHORTS] = 2, [INTS] = 4, [LONGS] = 8, [FLOATS] = 4, [DOUBLES] = 8, [POINTER] = 8};

typedef struct records {
    const uint8_t *at, *end;
} records;

static word take(records *records, size_t size)
{
    if (size > (size_t)(records->end - records->at))
        stop("a kernel's printf has fewer arguments than its format needs");
    word value = 0;
    memcpy(&value, records->at, size);
    records->at += size;
    return value;
}

static const char *string_at(word address)
{
    const region region = find_region(address);
    const char *string = (const char *)bytes_in(&region, address, 1);
    if (!string || !memchr(string, 0, region.address + region.size - address))
        stop("a kernel's printf has a string that is not a constant");
    return string;
}

/* `options` is a conversion from its % to its precision, and `bits` is what its length says. */
static void print_element(const char *options, char letter, int bits, word value, int value_bits)
{
    char format[64];
    const bool is_integer = strchr("diouxX", letter);
    snprintf(format, sizeof format, "%s%s%c", options, is_integer ? "ll" : "", letter);
    bits = OFZ_MIN(bits, value_bits);
    if (letter == 'd' || letter == 'i')
        printf(format, (long long)as_signed(value & all_ones(bits), bits));
    else if (is_integer)
        printf(format, (unsigned long long)(value & all_ones(bits)));
    else if (letter == 'c')
        printf(format, (int)value);
    else if (letter == 's')
        printf(format, string_at(value));
    else if (letter == 'p')
        printf("%#llx", (unsigned long long)value);
    else
        printf(format, as_real(value, value_bits));
}

/* Prints the conversion that starts at `format`, and gives what follows it. */
static const char *print_argument(const char *format, records *records)
{
    char options[32];
    const int length = 1 + (int)strspn(format + 1, "-+ #0123456789.");
    snprintf(options, sizeof options, "%.*s", length, format);
    const char *size = format + length + strspn(format + length, "v0123456789");
    const char *letter = size + strspn(size, "hl");
    if (!*letter || !strchr("diouxXcspaAeEfFgG", *letter))
        stop("a kernel's printf has the conversion %.*s", (int)(letter - format + 1), format);
    const int bits = !strncmp(size, "hh", 2)   ? 8
                     : !strncmp(size, "hl", 2) ? 32
                     : *size == 'h'            ? 16
                     : *size == 'l'            ? 64
                                               : 32;

    const word type = take(records, 4);
    if (type == 0 || type >= TYPE_COUNT)
        stop("a kernel's printf has other arguments than its format needs");
    const size_t count = type >= BYTES ? take(records, 4) : 1, element_size = element_sizes[type];
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "," : "", stdout);
        print_element(options, *letter, bits, take(records, element_size), 8 * (int)element_size);
    }
    for (size_t i = 0; i < count && element_size < 4; i++) /* each has the room of an int */
        take(records, 4 - element_size);
    return letter + 1;
}

static void print_record(records *records)
{
    for (const char *format = string_at(take(records, 8)); *format;) {
        if (format[0] == '%' && format[1] != '%') {
            format = print_argument(format, records);
        } else {
            putchar(*format);
            format += *format == '%' ? 2 : 1;
        }
    }
}

region open_printf_buffer(void)
{
    uint32_t *free_offset = allocate(BUFFER_SIZE);
    *free_offset = sizeof *free_offset;
    const region buffer = {(uintptr_t)free_offset, BUFFER_SIZE, (uint8_t *)free_offset};
    add_region(buffer);
    return buffer;
}

void close_printf_buffer(region buffer)
{
    uint32_t used;
    memcpy(&used, buffer.bytes, sizeof used);
    if (used > BUFFER_SIZE)
        stop("a kernel printed more than the %d bytes that the driver keeps", BUFFER_SIZE);
    flockfile(stdout);
    for (records records = {buffer.bytes + sizeof used, buffer.bytes + used};
         records.at < records.end;)
        print_record(&records);
    fflush(stdout);
    funlockfile(stdout);
    free(remove_region(buffer.address).bytes);
}
