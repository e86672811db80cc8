/* What the drivers compile at run time, and `offze compile --cache` before it, is kept
 * in a folder of the user's. */
#ifndef OFZ_COMPILE_CACHE_H
#define OFZ_COMPILE_CACHE_H

#include "base/process.h"

typedef struct ofz_recipe {
    offze_status (*compile)(const struct ofz_recipe *recipe, void **bytes, size_t *size);
    const char *text;
    size_t length;
    const char *const *options; /* the list ends with NULL */
} ofz_recipe;

/* Gives the recipe's product, the caller's to free(). A cache that cannot be read or written is no
 * failure. The compiler is not a part of the recipe, so a machine that lacks one can use what
 * another has made. */
offze_status ofz_follow_recipe(const ofz_recipe *recipe, bool uses_cache, void **bytes,
                               size_t *size);

#endif
