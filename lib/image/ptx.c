#include "image/ptx.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_allowed(const char *name, size_t at)
{
    char c = name[at];
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9' && at > 0) ||
           (c == '_' && (at > 0 || name[1]));
}

char *ofz_ptx_entry_name(const char *kernel)
{
    char *entry = malloc(3 * strlen(kernel) + 1);
    if (!entry)
        return NULL;
    char *end = entry;
    for (size_t at = 0; kernel[at]; at++) {
        if (is_allowed(kernel, at))
            *end++ = kernel[at];
        else
            end += snprintf(end, sizeof "$XX", "$%02X", (unsigned char)kernel[at]);
    }
    *end = '\0';
    return entry;
}

void ofz_ptx_specialize(char *ptx, uint32_t id, const void *value)
{
    char tag[sizeof "/*4294967295:"];
    char literal[sizeof "0x0123456789ABCDEF"];
    const size_t width = sizeof literal - 1;
    snprintf(tag, sizeof tag, OFZ_PTX_CONSTANT_ID, id);
    for (char *use = strstr(ptx, tag); use; use = strstr(use + 1, tag)) {
        unsigned long long bits = 0; /* little-endian, as every host of CUDA is */
        size_t size = strtoul(use + strlen(tag), NULL, 10);
        if (size > sizeof bits || (size_t)(use - ptx) < width)
            continue;
        memcpy(&bits, value, size);
        snprintf(literal, sizeof literal, OFZ_PTX_CONSTANT_VALUE, bits);
        memcpy(use - width, literal, width);
    }
}
