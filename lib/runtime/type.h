/* Matching the host's types against a kernel's, by kind and size. SPIR-V's integers have no sign,
 * so neither has the match. */
#ifndef OFZ_RUNTIME_TYPE_H
#define OFZ_RUNTIME_TYPE_H

#include <offze/types.h>

/* Equal for types that match, so that a launch compares one word. */
static inline uint64_t ofz_type_key(unsigned kind, size_t size)
{
    return (uint64_t)size << 2 | (kind == OFFZE_TYPE_UNSIGNED ? OFFZE_TYPE_SIGNED : kind & 3);
}

static inline const char *ofz_type_kind_name(unsigned kind)
{
    return kind == OFFZE_TYPE_FLOAT   ? "floating point"
           : kind == OFFZE_TYPE_OTHER ? "aggregate"
                                      : "integer";
}

#endif
