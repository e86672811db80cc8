! Keeps a component of each element, such as p%x, away from the procedures of in_place.f90. When
! gfortran makes a C descriptor for one, it adds the component's offset to the address inside an
! allocatable or pointer p itself, and it takes a polymorphic p to be of its declared type. For a
! pointer dummy it does neither, and makes no copy.
!
! A pointer needs a type, so each call has a specific for each type. The standard would call these
! ambiguous with the one for type(*). gfortran tells them apart by the rank of the first dummy, and
! tries the later specifics first. `asynchronous` refuses vector subscripts.
module ofz_gfortran
    use ofz_binding
    use ofz_buffers
    use ofz_descriptors
    use ofz_errors
    use ofz_in_place
    use ofz_programs
    use ofz_queues
    implicit none (type, external)
    private
    public :: offze_buffer_create, offze_queue_set_table

#ifdef __GFORTRAN__
    interface offze_buffer_create
        module procedure create_int8, create_int16, create_int32, create_int64
        module procedure create_float, create_double, create_float_complex, create_double_complex
        module procedure create_bool, create_logical16, create_logical32, create_logical64
    end interface

    interface offze_queue_set_table
        module procedure set_int8, set_int16, set_int32, set_int64
        module procedure set_float, set_double, set_float_complex, set_double_complex
        module procedure set_bool, set_logical16, set_logical32, set_logical64
    end interface

contains

    ! A component arrives with the type of the whole element.
    integer function check_not_component(array) result(status)
        type(*), target, intent(in) :: array(..)
        status = OFFZE_OK
        if (is_derived(array)) status = fail(OFFZE_ERROR_INVALID_POINTER, &
            "the array is not contiguous: it is a component of each element of another")
    end function

    integer function create_int8(buffer, array, name, read_only, unsigned, lower) result(status)
        integer(c_int8_t), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_int16(buffer, array, name, read_only, unsigned, lower) result(status)
        integer(c_int16_t), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_int32(buffer, array, name, read_only, unsigned, lower) result(status)
        integer(c_int32_t), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_int64(buffer, array, name, read_only, unsigned, lower) result(status)
        integer(c_int64_t), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_float(buffer, array, name, read_only, unsigned, lower) result(status)
        real(c_float), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_double(buffer, array, name, read_only, unsigned, lower) result(status)
        real(c_double), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_float_complex(buffer, array, name, read_only, unsigned, lower) &
        result(status)
        complex(c_float), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_double_complex(buffer, array, name, read_only, unsigned, lower) &
        result(status)
        complex(c_double), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_bool(buffer, array, name, read_only, unsigned, lower) result(status)
        logical(c_bool), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_logical16(buffer, array, name, read_only, unsigned, lower) &
        result(status)
        logical(logical16), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_logical32(buffer, array, name, read_only, unsigned, lower) &
        result(status)
        logical(logical32), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function create_logical64(buffer, array, name, read_only, unsigned, lower) &
        result(status)
        logical(logical64), pointer, asynchronous, intent(in) :: array(..)
        include "create.inc"
    end function

    integer function set_int8(queue, program, name, from) result(status)
        integer(c_int8_t), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_int16(queue, program, name, from) result(status)
        integer(c_int16_t), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_int32(queue, program, name, from) result(status)
        integer(c_int32_t), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_int64(queue, program, name, from) result(status)
        integer(c_int64_t), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_float(queue, program, name, from) result(status)
        real(c_float), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_double(queue, program, name, from) result(status)
        real(c_double), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_float_complex(queue, program, name, from) result(status)
        complex(c_float), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_double_complex(queue, program, name, from) result(status)
        complex(c_double), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_bool(queue, program, name, from) result(status)
        logical(c_bool), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_logical16(queue, program, name, from) result(status)
        logical(logical16), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_logical32(queue, program, name, from) result(status)
        logical(logical32), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function

    integer function set_logical64(queue, program, name, from) result(status)
        logical(logical64), pointer, asynchronous, intent(in) :: from(..)
        include "set_table.inc"
    end function
#endif
end module
