/* Checks on what the last command printed. */
#ifndef OFZ_TEST_TOOL_PRINTED_H
#define OFZ_TEST_TOOL_PRINTED_H

#include "tool/tool.h"

static inline void assert_printed(const char *const *parts)
{
    for (; *parts; parts++)
        assert_contains(printed, *parts);
}

/* It is JSON, of which a jq expression is true. */
static inline void assert_json(const char *expression)
{
    if (!is_installed("jq"))
        skip_because("jq is not installed");
    put("printed.json", printed);
    expect_success(WORDS("jq", "-e", expression, "printed.json"));
    assert_string_equal(printed, "true\n");
}

#endif
