! For generated stubs only. Fortran cannot give a variable an address as its initial value, so each
! use fills in whatever is still unset: threads that race to do that store the same values.
module ofz_embedding
    use, intrinsic :: iso_c_binding
    implicit none (type, external)
    private
    public :: offze_embedded_program, offze_embedded_kernel, offze_embed_program, offze_embed_kernel

    type, bind(C) :: offze_embedded_program
        type(c_ptr) :: name = c_null_ptr, bytes = c_null_ptr
        integer(c_size_t) :: size = 0
        type(c_ptr) :: program = c_null_ptr
    end type

    type, bind(C) :: offze_embedded_kernel
        type(c_ptr) :: program = c_null_ptr, name = c_null_ptr, kernel = c_null_ptr
    end type

contains

    type(c_ptr) function offze_embed_program(program, name, bytes, size) result(address)
        type(offze_embedded_program), target, intent(inout) :: program
        integer(c_int64_t), target, intent(in) :: name(*), bytes(*)
        integer(c_size_t), intent(in) :: size
        if (.not. c_associated(program%name)) program%name = c_loc(name)
        if (.not. c_associated(program%bytes)) program%bytes = c_loc(bytes)
        if (program%size == 0) program%size = size
        address = c_loc(program)
    end function

    type(c_ptr) function offze_embed_kernel(kernel, name, program) result(address)
        type(offze_embedded_kernel), target, intent(inout) :: kernel
        integer(c_int64_t), target, intent(in) :: name(*)
        type(c_ptr), intent(in) :: program
        if (.not. c_associated(kernel%program)) kernel%program = program
        if (.not. c_associated(kernel%name)) kernel%name = c_loc(name)
        address = c_loc(kernel)
    end function
end module
