#include <offze/trace.h>

#include "support/host.h"

static void assert_reads(const char *name, const char *expected)
{
    char *readable;
    assert_ok(offze_demangle(name, &readable));
    assert_string_equal(readable, expected);
    free(readable);
}

static void cxx_and_sycl_names_become_readable(void **state)
{
    (void)state;
    assert_reads("_ZTSN4phys6AdvectIfLi3EEE", "phys::Advect<float, 3>");
    assert_reads("_ZTSZ4mainE6Kernel", "main::Kernel");
    assert_reads("_Z5saxpyfPKfPf", "saxpy(float, float const*, float*)");
    assert_reads("_Z5scaleIdEvPT_S0_", "void scale<double>(double*, double)");
}

static void other_names_stay(void **state)
{
    (void)state;
    const char *const names[] = {"f", "i", "Pi", "", "_Z", "_ZTS", "_Z99short", "_Z1f\xff"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_reads(names[i], names[i]);
    assert_reads("typeinfo name for x", "typeinfo name for x");
    assert_fails(offze_demangle(NULL, &(char *){NULL}), OFFZE_ERROR_INVALID_ARGUMENT, "name");
}

static void many_substitutions_are_followed(void **state)
{
    (void)state;
    char name[256] = "_Z1f1a1b1c", expected[256] = "f(a, b, c";
    for (int i = 0; i < 40; i++) {
        memcpy(name + strlen(name), "S1_", 4);
        memcpy(expected + strlen(expected), ", c", 4);
    }
    assert_reads(name, text_of("%s)", expected));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cxx_and_sycl_names_become_readable),
        cmocka_unit_test(other_names_stay),
        cmocka_unit_test(many_substitutions_are_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
