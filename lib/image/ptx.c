#include "image/ptx.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/vector.h"

/* Only code of release 1.0 has such names, and only there can a global be other than constant. */
#define SYMBOL_OF_1_0 " ofz$"

static bool is_reserved(const char *name)
{
    static const char *const reserved[] = {"_",          "A7",     "WARP_SZ", "function_name",
                                           "inlined_at", "vprintf"};
    for (size_t i = 0; i < OFZ_COUNT(reserved); i++)
        if (strcmp(name, reserved[i]) == 0)
            return true;
    return false;
}

static bool is_allowed(const char *name, size_t at)
{
    char c = name[at];
    if (at == 0 && is_reserved(name))
        return false;
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9' && at > 0) ||
           c == '_';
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

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void write_line_for_early_start(FILE *out, const char *line, size_t length,
                                       bool *awaits_body)
{
    static const char cached[] = "ld.global.nc";
    /* That cache is only for data that nothing writes while the kernel is there. */
    const char *load = memmem(line, length, cached, strlen(cached));
    const char *rest = load ? load + strlen(cached) : line;
    if (load)
        fprintf(out, "%.*sld.global", (int)(load - line), line);
    if (starts_with(line, ".version "))
        fputs(".version 7.8\n", out);
    else if (starts_with(line, ".target "))
        fputs(".target sm_90\n", out);
    else
        fprintf(out, "%.*s\n", (int)(line + length - rest), rest);
    *awaits_body |= starts_with(line, ".visible .entry ");
    if (*awaits_body && starts_with(line, "{\n")) {
        fputs("griddepcontrol.launch_dependents;\ngriddepcontrol.wait;\n", out);
        *awaits_body = false;
    }
}

char *ofz_ptx_for_early_start(const char *ptx)
{
    char *text = NULL;
    size_t size;
    bool has_variables = strstr(ptx, "\n.global ") && strstr(ptx, SYMBOL_OF_1_0);
    FILE *out = has_variables ? NULL : open_memstream(&text, &size);
    if (!out)
        return NULL;
    bool awaits_body = false;
    for (const char *line = ptx, *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        write_line_for_early_start(out, line, (size_t)(end - line), &awaits_body);
    }
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
