#include <offze/algorithms.h>
#include <offze/interop.h>

#include "support/host.h"

void fortran_layout(intptr_t *numbers);

#define STRUCT(c, fortran) {"the size of " #c, sizeof(c)},
#define FIELD(c, field)                                                                            \
    {"the offset of " #c "." #field, offsetof(c, field)},                                          \
        {"the size of " #c "." #field, sizeof(((c *)0)->field)},
#define END
#define CONSTANT(name) {#name, (name)},

static const struct {
    const char *name;
    intptr_t number;
} in_c[] = {
#include "layout.def"
};

static void fortran_agrees_with_c(void **state)
{
    (void)state;
    intptr_t in_fortran[COUNT_OF(in_c)];
    fortran_layout(in_fortran);
    for (size_t i = 0; i < COUNT_OF(in_c); i++)
        if (in_fortran[i] != in_c[i].number)
            fail_now("%s is %td in C and %td in Fortran", in_c[i].name, in_c[i].number,
                     in_fortran[i]);
}

static void fortran_has_every_status(void **state)
{
    (void)state;
    for (int status = 0; strncmp(offze_status_name(status), "OFFZE_", 6) == 0; status++) {
        size_t i = 0;
        while (i < COUNT_OF(in_c) && strcmp(in_c[i].name, offze_status_name(status)) != 0)
            i++;
        if (i == COUNT_OF(in_c))
            fail_now("%s is not in layout.def", offze_status_name(status));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fortran_agrees_with_c),
        cmocka_unit_test(fortran_has_every_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
