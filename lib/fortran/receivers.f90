! The bodies of the bind(C) procedures that take arrays. Each declares the descriptor where its
! interface declares the array, as a body in C would, so no other module may use this one.
module ofz_receivers
    use ofz_binding
    use ofz_buffers
    use ofz_descriptors, only: c_descriptor, get_flag, get_text
    use ofz_errors
    use ofz_programs
    use ofz_queues
    implicit none (type, external)
    private
    public :: receive_descriptor, receive_create_over, receive_set_table

contains

    ! A descriptor ends after its last dimension.
    type(c_descriptor) function receive_descriptor(array) result(copy) &
        bind(C, name="ofz_fortran_descriptor_of")
        type(c_descriptor), intent(in) :: array
        copy%base_addr = array%base_addr
        copy%elem_len = array%elem_len
        copy%rank = array%rank
        copy%codes = array%codes
        copy%dim(:array%rank) = array%dim(:array%rank)
    end function

    integer(c_int) function receive_create_over(address, array, name, read_only, unsigned, lower) &
        result(status) bind(C, name="ofz_fortran_create_over")
        type(c_ptr), value :: address
        type(c_descriptor), intent(in) :: array
        type(c_descriptor), intent(in), optional :: name, read_only, unsigned, lower
        type(offze_buffer), pointer :: buffer
        character(:), allocatable :: text
        logical :: is_read_only, is_unsigned
        status = buffer_at(address, buffer)
        if (status == OFFZE_OK) status = get_flag("read_only", read_only, is_read_only)
        if (status == OFFZE_OK) status = get_flag("unsigned", unsigned, is_unsigned)
        if (told("offze_buffer_create", status) /= OFFZE_OK) return
        if (present(name)) then
            call get_text(name, text)
            status = create_over(buffer, array, text, is_read_only, is_unsigned, lower)
        else
            status = create_over(buffer, array, read_only=is_read_only, unsigned=is_unsigned, &
                                 lower=lower)
        end if
    end function

    integer(c_int) function receive_set_table(address, program, name, from) result(status) &
        bind(C, name="ofz_fortran_set_table")
        type(c_ptr), value :: address
        type(offze_program), intent(in) :: program
        type(c_descriptor), intent(in) :: name, from
        type(offze_queue), pointer :: queue
        character(:), allocatable :: text
        call get_text(name, text)
        call c_f_pointer(address, queue)
        status = set_table(queue, program, text, from)
    end function
end module
