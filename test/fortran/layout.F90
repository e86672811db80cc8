! The numbers of layout.def, as Fortran has them.
subroutine fortran_layout(numbers) bind(C)
    use ofz_constants
    use ofz_embedding
    use ofz_interop, only: offze_ze_device
    use ofz_programs, only: offze_kernel_resources
    use ofz_structs
    implicit none
    integer(c_intptr_t), intent(out) :: numbers(*)
    integer :: count
    count = 0

#define STRUCT(c, fortran) block; type(fortran), target :: it; call add(c_sizeof(it))
#define FIELD(c, field) call add_field(c_loc(it), c_loc(it%field), c_sizeof(it%field))
#define END end block
#define CONSTANT(name) call add(int(name, c_intptr_t))
#include "layout.def"

contains

    subroutine add(number)
        integer(c_intptr_t), intent(in) :: number
        count = count + 1
        numbers(count) = number
    end subroutine

    subroutine add_field(struct, field, size)
        type(c_ptr), value :: struct, field
        integer(c_size_t), intent(in) :: size
        call add(transfer(field, size) - transfer(struct, size))
        call add(size)
    end subroutine
end subroutine
