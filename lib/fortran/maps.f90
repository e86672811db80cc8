module ofz_maps
    use ofz_binding
    use ofz_buffers
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_buffer_map, offze_buffer_unmap

    ! Gives a pointer of the buffer's type, and of its shape or else of rank 1; any other fails with
    ! ARGUMENT_TYPE or INVALID_RANGE. For a derived type, take a type(c_ptr) to c_f_pointer.
    interface offze_buffer_map
        module procedure map_address, map_int8, map_int16, map_int32, map_int64
        module procedure map_float, map_double, map_float_complex, map_double_complex
    end interface

    procedure(takes_pointer), bind(C, name="offze_buffer_unmap") :: c_unmap

    interface
        integer(c_int) function c_map(buffer, access, host) bind(C, name="offze_buffer_map")
            import
            type(c_ptr), value :: buffer
            integer(c_int), value :: access
            type(c_ptr), intent(inout) :: host
        end function
    end interface

contains

    integer function offze_buffer_unmap(buffer) result(status)
        type(offze_buffer), intent(in) :: buffer
        status = c_unmap(buffer%handle)
    end function

    integer function map_address(buffer, access, host) result(status)
        type(offze_buffer), intent(in) :: buffer
        class(*), intent(in) :: access
        type(c_ptr), intent(out) :: host
        host = c_null_ptr
        status = c_map(buffer%handle, to_int(access), host)
    end function

    integer function map_as(buffer, access, element, dims, address, extents) result(status)
        type(offze_buffer), intent(in) :: buffer
        class(*), intent(in) :: access
        integer, intent(in) :: dims
        class(*), intent(in) :: element
        type(c_ptr), intent(out) :: address
        integer(c_size_t), intent(out) :: extents(3)
        type(offze_buffer_info) :: info
        character(80) :: message
        integer(c_int64_t), target, save :: nothing(2)
        info = offze_buffer_get_info(buffer)
        extents = info%range%extent
        if (dims == 1) extents(1) = product(extents(:info%range%dims))
        if (info%id /= 0 .and. dims /= 1 .and. dims /= info%range%dims) then
            write (message, "(*(g0))") "the buffer has rank ", info%range%dims, &
                " and the pointer has rank ", dims
            status = fail(OFFZE_ERROR_INVALID_RANGE, message)
            return
        end if
        status = check_element(buffer, element)
        if (status == OFFZE_OK) status = map_address(buffer, access, address)
        ! An empty buffer may have no address, and an empty array needs one.
        if (info%bytes == 0) address = c_loc(nothing)
    end function

    integer function map_int8(buffer, access, host) result(status)
        integer(c_int8_t), pointer, intent(inout) :: host(..)
        integer(c_int8_t), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_int16(buffer, access, host) result(status)
        integer(c_int16_t), pointer, intent(inout) :: host(..)
        integer(c_int16_t), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_int32(buffer, access, host) result(status)
        integer(c_int32_t), pointer, intent(inout) :: host(..)
        integer(c_int32_t), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_int64(buffer, access, host) result(status)
        integer(c_int64_t), pointer, intent(inout) :: host(..)
        integer(c_int64_t), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_float(buffer, access, host) result(status)
        real(c_float), pointer, intent(inout) :: host(..)
        real(c_float), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_double(buffer, access, host) result(status)
        real(c_double), pointer, intent(inout) :: host(..)
        real(c_double), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_float_complex(buffer, access, host) result(status)
        complex(c_float), pointer, intent(inout) :: host(..)
        complex(c_float), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_double_complex(buffer, access, host) result(status)
        complex(c_double), pointer, intent(inout) :: host(..)
        complex(c_double), parameter :: element = 0
        include "map.inc"
    end function
end module
