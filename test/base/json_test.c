#include "base/json.h"
#include "support/test.h"

static void assert_written_as(const char *text, const char *expected)
{
    char written[64] = "";
    FILE *stream = fmemopen(written, sizeof written, "w");
    assert_non_null(stream);
    ofz_json_write_string(stream, text);
    fclose(stream);
    assert_string_equal(written, expected);
}

static void writes_any_text_as_valid_json(void **state)
{
    (void)state;
    assert_written_as(NULL, "null");
    assert_written_as("a\"b\\c\n", "\"a\\\"b\\\\c\\u000a\"");
    assert_written_as("\xc3\xa9\xf0\x9f\x98\x80", "\"\xc3\xa9\xf0\x9f\x98\x80\"");
    assert_written_as("\xe9t\xc3", "\"\\ufffdt\\ufffd\"");
    assert_written_as("\xc0\x80", "\"\\ufffd\\ufffd\"");
    assert_written_as("\xed\xa0\x80", "\"\\ufffd\\ufffd\\ufffd\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(writes_any_text_as_valid_json)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
