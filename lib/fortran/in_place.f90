! The calls that keep an array's address, and so must never be given a copy. Only a bind(C)
! procedure with a type(*) dummy gets every array as it is. intent(inout) refuses expressions.
! The bodies are in receivers.f90.
module ofz_in_place
    use ofz_binding
    use ofz_buffers
    use ofz_programs
    implicit none (type, external)
    private
    public :: offze_buffer_create, offze_queue_set_table

    interface offze_buffer_create
        module procedure create_of_type

        ! The buffer has the array's type and shape, and owns it until it is destroyed, so the array
        ! needs the target attribute. The buffer's range folds dimensions after the third into the
        ! third. With lower=lbound(array), maps have the array's lower bounds.
        integer(c_int) function create_over_any(buffer, array, name, read_only, unsigned, lower) &
            bind(C, name="ofz_fortran_create_over")
            import
            type(*), intent(inout) :: buffer
            type(*), target, intent(inout) :: array(..)
            character(*, c_char), intent(in), optional :: name
            type(*), intent(in), optional :: read_only(..), unsigned(..)
            type(*), contiguous, intent(in), optional :: lower(:)
        end function
    end interface

    interface offze_queue_set_table
        ! The queue reads `from` later, so it must be a target that lasts until a wait.
        integer(c_int) function set_table_from_any(queue, program, name, from) &
            bind(C, name="ofz_fortran_set_table")
            import
            type(*), intent(in) :: queue
            type(offze_program), intent(in) :: program
            character(*, c_char), intent(in) :: name
            type(*), target, intent(inout) :: from(..)
        end function
    end interface
end module
