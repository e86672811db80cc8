module ofz_maps
    use ofz_arrays
    use ofz_binding
    use ofz_buffers
    use ofz_descriptors
    use ofz_errors
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_buffer_map, offze_buffer_unmap

    ! Gives a pointer of the buffer's type, and of its shape or else of rank 1; any other fails with
    ! ARGUMENT_TYPE or INVALID_RANGE. For a derived type, take a type(c_ptr) to c_f_pointer.
    ! `lower` gives the pointer these lower bounds.
    interface offze_buffer_map
        module procedure map_address, map_int8, map_int16, map_int32, map_int64
        module procedure map_float, map_double, map_float_complex, map_double_complex
        module procedure map_bool, map_logical32, map_logical64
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
        status = told("offze_buffer_unmap", c_unmap(buffer%handle))
    end function

    integer function map_address(buffer, access, host) result(status)
        type(offze_buffer), intent(in) :: buffer
        class(*), intent(in) :: access
        type(c_ptr), intent(out) :: host
        host = c_null_ptr
        status = told("offze_buffer_map", c_map(buffer%handle, to_int(access), host))
    end function

    integer function map_as(buffer, access, element, rank, address, extents, bounds, lower) &
        result(status)
        type(offze_buffer), intent(in) :: buffer
        class(*), intent(in) :: access, element
        integer, intent(in) :: rank
        type(c_ptr), intent(out) :: address
        integer(c_size_t), intent(out) :: extents(max_rank), bounds(max_rank)
        type(c_descriptor), intent(in), optional :: lower
        integer(c_int64_t), target, save :: nothing(2)
        status = bounds_of(buffer, rank, extents, bounds)
        if (status == OFFZE_OK .and. present(lower)) status = get_lower(lower, rank, bounds)
        if (status == OFFZE_OK) status = check_element(buffer, element)
        if (told("offze_buffer_map", status) == OFFZE_OK) &
            status = map_address(buffer, access, address)
        ! An empty buffer may have no address, and an empty array needs one.
        if (any(extents == 0)) address = c_loc(nothing)
    end function

    integer function map_int8(buffer, access, host, lower) result(status)
        integer(c_int8_t), pointer, intent(inout) :: host(..)
        integer(c_int8_t), pointer :: flat(:)
        integer(c_int8_t), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_int16(buffer, access, host, lower) result(status)
        integer(c_int16_t), pointer, intent(inout) :: host(..)
        integer(c_int16_t), pointer :: flat(:)
        integer(c_int16_t), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_int32(buffer, access, host, lower) result(status)
        integer(c_int32_t), pointer, intent(inout) :: host(..)
        integer(c_int32_t), pointer :: flat(:)
        integer(c_int32_t), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_int64(buffer, access, host, lower) result(status)
        integer(c_int64_t), pointer, intent(inout) :: host(..)
        integer(c_int64_t), pointer :: flat(:)
        integer(c_int64_t), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_float(buffer, access, host, lower) result(status)
        real(c_float), pointer, intent(inout) :: host(..)
        real(c_float), pointer :: flat(:)
        real(c_float), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_double(buffer, access, host, lower) result(status)
        real(c_double), pointer, intent(inout) :: host(..)
        real(c_double), pointer :: flat(:)
        real(c_double), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_float_complex(buffer, access, host, lower) result(status)
        complex(c_float), pointer, intent(inout) :: host(..)
        complex(c_float), pointer :: flat(:)
        complex(c_float), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_double_complex(buffer, access, host, lower) result(status)
        complex(c_double), pointer, intent(inout) :: host(..)
        complex(c_double), pointer :: flat(:)
        complex(c_double), parameter :: element = 0
        include "map.inc"
    end function

    integer function map_bool(buffer, access, host, lower) result(status)
        logical(c_bool), pointer, intent(inout) :: host(..)
        logical(c_bool), pointer :: flat(:)
        logical(c_bool), parameter :: element = .false.
        include "map.inc"
    end function

    integer function map_logical32(buffer, access, host, lower) result(status)
        logical(logical32), pointer, intent(inout) :: host(..)
        logical(logical32), pointer :: flat(:)
        logical(logical32), parameter :: element = .false.
        include "map.inc"
    end function

    integer function map_logical64(buffer, access, host, lower) result(status)
        logical(logical64), pointer, intent(inout) :: host(..)
        logical(logical64), pointer :: flat(:)
        logical(logical64), parameter :: element = .false.
        include "map.inc"
    end function
end module
