#include "compile/frontend/source.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

bool ofz_is_cuda(const ofz_source *source)
{
    const char *ending = strrchr(source->path, '.');
    return source->has_host_half || (ending && strcmp(ending, ".cu") == 0);
}

ofz_suffix ofz_variant_suffix(const char *value)
{
    ofz_suffix suffix = {""};
    if (value)
        snprintf(suffix.text, sizeof suffix.text, "_%s", value);
    for (char *at = suffix.text; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    return suffix;
}
