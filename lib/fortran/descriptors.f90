! What a compiler's own descriptor says of an array. No array is ever taken as class(*), since
! gfortran then drops the distance between its elements, or passes a copy.
module ofz_descriptors
    use ofz_arrays
    use ofz_binding
    implicit none (type, external)
    private
    public :: c_descriptor, descriptor_of, variable, describe, type_in, is_derived
    public :: get_text, get_flag, get_lower

    type, bind(C) :: c_dimension
        integer(c_ptrdiff_t) :: lower_bound, extent, stride ! the stride is in bytes
    end type

    ! The CFI_cdesc_t of ISO_Fortran_binding.h. gfortran and flang order and number the type and the
    ! attribute differently, so `codes` is only compared with that of a known type.
    type, bind(C) :: c_descriptor
        type(c_ptr) :: base_addr
        integer(c_size_t) :: elem_len
        integer(c_int) :: version
        integer(c_int8_t) :: rank, codes(2), extra
        type(c_dimension) :: dim(15)
    end type

    integer, parameter :: other_type = -1 ! CFI_type_other
    integer, parameter :: assumed_size = -1

    ! A scalar or a contiguous array. An empty one has no address.
    type :: variable
        integer :: rank = 0
        integer(c_size_t) :: extents(max_rank) = 1
        type(c_ptr) :: address = c_null_ptr
        integer(c_size_t) :: bytes = 0
    end type

    interface
        ! Its body is in receivers.f90.
        type(c_descriptor) function descriptor_of(array) bind(C, name="ofz_fortran_descriptor_of")
            import
            type(*), target, intent(in) :: array(..)
        end function
    end interface

contains

    integer function describe(array, it) result(status)
        type(c_descriptor), intent(in) :: array
        type(variable), intent(out) :: it
        character(80) :: message
        status = OFFZE_OK
        if (array%codes(2) == other_type) then
            status = fail(OFFZE_ERROR_ARGUMENT_TYPE, "the array is polymorphic, and the "// &
                          "compiler does not pass its type: pass it from inside a select type")
        else if (.not. c_associated(array%base_addr)) then
            status = fail(OFFZE_ERROR_INVALID_POINTER, "the array is not allocated or associated")
        else if (array%rank > max_rank) then
            write (message, "(*(g0))") "the array has rank ", array%rank, ", and the most is 7"
            status = fail(OFFZE_ERROR_INVALID_RANGE, message)
        else if (any(array%dim(max(1, int(array%rank)):array%rank)%extent == assumed_size)) then
            status = fail(OFFZE_ERROR_INVALID_RANGE, "the array is of assumed size, so its "// &
                          "size is not known: pass a section with bounds, such as x(:n)")
        end if
        if (status /= OFFZE_OK) return
        it%rank = array%rank
        it%extents(:it%rank) = max(array%dim(:it%rank)%extent, 0_c_ptrdiff_t)
        it%bytes = array%elem_len * product(it%extents)
        if (it%bytes == 0) return
        it%address = array%base_addr
        status = check_contiguous(array)
    end function

    ! The first stride counts even for one element, since gfortran gives a wrong address for a
    ! section of a pointer whose elements have gaps.
    integer function check_contiguous(array) result(status)
        type(c_descriptor), intent(in) :: array
        integer(c_ptrdiff_t) :: wanted
        character(200) :: message
        integer :: i
        status = OFFZE_OK
        wanted = array%elem_len
        do i = 1, array%rank
            if (array%dim(i)%stride /= wanted .and. (i == 1 .or. array%dim(i)%extent > 1)) then
                write (message, "(*(g0))") "the array is not contiguous: along dimension ", i, &
                    " its elements are ", array%dim(i)%stride, " bytes apart, not ", wanted
                status = fail(OFFZE_ERROR_INVALID_POINTER, message)
                return
            end if
            wanted = wanted * array%dim(i)%extent
        end do
    end function

    type(offze_type) function type_in(array, unsigned) result(type)
        type(c_descriptor), intent(in) :: array
        logical, intent(in) :: unsigned
        type = offze_type("type(*)", array%elem_len)
        call try(descriptor_of(0_c_int8_t), 0_c_int8_t)
        call try(descriptor_of(0_c_int16_t), 0_c_int16_t)
        call try(descriptor_of(0_c_int32_t), 0_c_int32_t)
        call try(descriptor_of(0_c_int64_t), 0_c_int64_t)
        call try(descriptor_of(0.0_c_float), 0.0_c_float)
        call try(descriptor_of(0.0_c_double), 0.0_c_double)
        call try(descriptor_of((0, 0.0_c_float)), (0, 0.0_c_float))
        call try(descriptor_of((0, 0.0_c_double)), (0, 0.0_c_double))
        call try(descriptor_of(.false._c_bool), .false._c_bool)
        call try(descriptor_of(.false._logical16), .false._logical16)
        call try(descriptor_of(.false._logical32), .false._logical32)
        call try(descriptor_of(.false._logical64), .false._logical64)

    contains

        subroutine try(known, mold)
            type(c_descriptor), intent(in) :: known
            class(*), intent(in) :: mold
            if (all(array%codes == known%codes) .and. array%elem_len == known%elem_len) &
                type = offze_type_of(mold, unsigned)
        end subroutine
    end function

    ! By the type that the descriptor has at run time, whatever the caller declares.
    logical function is_derived(array)
        type(*), target, intent(in) :: array(..)
        type(c_descriptor) :: given, known
        type(c_dimension), target :: mold
        given = descriptor_of(array)
        known = descriptor_of(mold)
        is_derived = all(given%codes == known%codes)
    end function

    subroutine get_text(given, text)
        type(c_descriptor), intent(in) :: given
        character(:), allocatable, intent(out) :: text
        character(given%elem_len, c_char), pointer :: letters
        call c_f_pointer(given%base_addr, letters)
        text = letters
    end subroutine

    ! A logical of any kind, which is false if it is absent.
    integer function get_flag(name, given, flag) result(status)
        character(*), intent(in) :: name
        type(c_descriptor), intent(in), optional :: given
        logical, intent(out) :: flag
        type(offze_type) :: type
        integer(c_int8_t), pointer :: bytes(:)
        status = OFFZE_OK
        flag = .false.
        if (.not. present(given)) return
        type = type_in(given, .false.)
        if (type%name == "logical" .and. given%rank == 0) then
            call c_f_pointer(given%base_addr, bytes, [type%size])
            flag = any(bytes /= 0)
        else
            status = fail(OFFZE_ERROR_ARGUMENT_TYPE, name//" must be a logical")
        end if
    end function

    ! Lower bounds, from integers of any kind that need not be contiguous.
    integer function get_lower(given, rank, lower) result(status)
        type(c_descriptor), intent(in) :: given
        integer, intent(in) :: rank
        integer(c_size_t), intent(out) :: lower(max_rank)
        type(offze_type) :: type
        integer(c_int8_t), pointer :: bytes(:)
        integer(c_intptr_t) :: address
        integer :: i
        status = OFFZE_OK
        lower = 1
        type = type_in(given, .false.)
        if (index(type%name, "integer") /= 1 .or. .not. c_associated(given%base_addr) .or. &
            given%dim(1)%extent /= rank) then
            status = fail(OFFZE_ERROR_INVALID_RANGE, &
                          "lower must have one integer for each dimension")
            return
        end if
        do i = 1, rank
            address = transfer(given%base_addr, address) + (i - 1) * given%dim(1)%stride
            call c_f_pointer(transfer(address, c_null_ptr), bytes, [type%size])
            select case (type%size)
            case (1)
                lower(i) = bytes(1)
            case (2)
                lower(i) = transfer(bytes, 0_c_int16_t)
            case (4)
                lower(i) = transfer(bytes, 0_c_int32_t)
            case default
                lower(i) = transfer(bytes, 0_c_int64_t)
            end select
        end do
    end function
end module
