#include "base/intern.h"

#include "support/host.h"

static void a_name_goes_by_its_text_and_not_its_address(void **state)
{
    char name[] = "first.c", same[] = "first.c";
    (void)state;
    const char *first = ofz_intern(name);
    assert_ptr_not_equal(first, name);
    assert_ptr_equal(ofz_intern(name), first);
    assert_ptr_equal(ofz_intern(same), first);
    name[0] = 'w';
    assert_string_equal(ofz_intern(name), "wirst.c");
    assert_string_equal(first, "first.c");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_goes_by_its_text_and_not_its_address)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
