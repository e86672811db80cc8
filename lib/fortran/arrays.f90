! The type, shape and address of any Fortran variable. Dummies are class(*) throughout, because for
! type(*) or a declared type a compiler may pass a packed copy of a section, and say nothing.
module ofz_arrays
    use ofz_binding
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_type, offze_type_of, variable, describe, type_to_c, address_of, max_rank

    integer, parameter :: max_rank = 7

    type :: offze_type
        character(63) :: name = ""
        integer(c_size_t) :: size = 0
        integer :: kind = OFFZE_TYPE_OTHER
    end type

    type :: variable
        type(offze_type) :: type
        integer(c_size_t) :: extents(max_rank) = 1
        type(c_ptr) :: address = c_null_ptr
        integer(c_size_t) :: bytes = 0
    end type

    ! The CFI_cdesc_t of ISO_Fortran_binding.h, as gfortran and flang lay it out.
    type, bind(C) :: c_descriptor
        type(c_ptr) :: base_addr
        integer(c_size_t) :: elem_len
        integer(c_int32_t) :: version, rank_attribute_type
        integer(c_ptrdiff_t) :: dim(3, max_rank) ! lower bound, extent and stride in bytes
    end type

    interface
        subroutine copy_descriptor(to, array, bytes) bind(C, name="memmove")
            import
            type(c_descriptor), intent(out) :: to
            type(*), intent(in) :: array(..)
            integer(c_size_t), value :: bytes
        end subroutine
    end interface

contains

    ! The type of a scalar, whose value does not matter. Fortran has no unsigned integers, so
    ! `unsigned` says that kernels take this one as such.
    type(offze_type) function offze_type_of(mold, unsigned) result(type)
        class(*), intent(in) :: mold
        class(*), intent(in), optional :: unsigned
        integer :: integers
        integers = merge(OFFZE_TYPE_UNSIGNED, OFFZE_TYPE_SIGNED, is_true(unsigned))
        select type (mold)
        type is (integer(c_int8_t))
            type = offze_type("integer(c_int8_t)", kind=integers)
        type is (integer(c_int16_t))
            type = offze_type("integer(c_int16_t)", kind=integers)
        type is (integer(c_int32_t))
            type = offze_type("integer(c_int32_t)", kind=integers)
        type is (integer(c_int64_t))
            type = offze_type("integer(c_int64_t)", kind=integers)
        type is (real(c_float))
            type = offze_type("real(c_float)", kind=OFFZE_TYPE_FLOAT)
        type is (real(c_double))
            type = offze_type("real(c_double)", kind=OFFZE_TYPE_FLOAT)
        type is (complex(c_float))
            type = offze_type("complex(c_float)")
        type is (complex(c_double))
            type = offze_type("complex(c_double)")
        type is (logical(c_bool))
            type = offze_type("logical", kind=integers)
        type is (logical(logical16))
            type = offze_type("logical", kind=integers)
        type is (logical(logical32))
            type = offze_type("logical", kind=integers)
        type is (logical(logical64))
            type = offze_type("logical", kind=integers)
        type is (character(*))
            type = offze_type("character", len(mold))
        class default
            type = offze_type("type(*)")
        end select
        if (type%size == 0) type%size = storage_size(mold, c_size_t) / 8
    end function

    type(c_type) function type_to_c(storage, type) result(converted)
        character(:), allocatable, target, intent(out) :: storage
        type(offze_type), intent(in) :: type
        converted%name = to_c(storage, type%name)
        converted%size = type%size
        converted%kind = type%kind
    end function

    ! Fails for an array that is not contiguous or whose rank is over 7, and for a type that is seen
    ! to own other memory.
    integer function describe(x, it, unsigned) result(status)
        class(*), target, intent(in) :: x(..)
        type(variable), intent(out) :: it
        class(*), intent(in), optional :: unsigned
        character(80) :: message
        integer(c_size_t) :: n(max_rank), l(max_rank), u(max_rank)
        integer(c_intptr_t) :: span
        integer :: i
        n = 1
        l = 1 ! but gfortran keeps the lower bounds of the actual argument
        do i = 1, min(rank(x), max_rank)
            n(i) = size(x, i, c_size_t)
        end do
        select rank (x)
        rank (0)
            call describe_ends(x, x)
        rank (1)
            l(:1) = lbound(x, kind=c_size_t)
            u = l + n - 1
            call describe_ends(x(l(1)), x(u(1)))
        rank (2)
            l(:2) = lbound(x, kind=c_size_t)
            u = l + n - 1
            call describe_ends(x(l(1), l(2)), x(u(1), u(2)))
        rank (3)
            l(:3) = lbound(x, kind=c_size_t)
            u = l + n - 1
            call describe_ends(x(l(1), l(2), l(3)), x(u(1), u(2), u(3)))
        rank (4)
            l(:4) = lbound(x, kind=c_size_t)
            u = l + n - 1
            call describe_ends(x(l(1), l(2), l(3), l(4)), x(u(1), u(2), u(3), u(4)))
        rank (5)
            l(:5) = lbound(x, kind=c_size_t)
            u = l + n - 1
            call describe_ends(x(l(1), l(2), l(3), l(4), l(5)), &
                               x(u(1), u(2), u(3), u(4), u(5)))
        rank (6)
            l(:6) = lbound(x, kind=c_size_t)
            u = l + n - 1
            call describe_ends(x(l(1), l(2), l(3), l(4), l(5), l(6)), &
                               x(u(1), u(2), u(3), u(4), u(5), u(6)))
        rank (7)
            l(:7) = lbound(x, kind=c_size_t)
            u = l + n - 1
            call describe_ends(x(l(1), l(2), l(3), l(4), l(5), l(6), l(7)), &
                               x(u(1), u(2), u(3), u(4), u(5), u(6), u(7)))
        rank default
            write (message, "(*(g0))") "the array has rank ", rank(x), ", and the most is 7"
            status = fail(OFFZE_ERROR_INVALID_RANGE, message)
        end select
        if (status == OFFZE_OK .and. rank(x) > 0 .and. it%bytes > 0) &
            status = check_contiguous(x, it, span)

    contains

        ! The elements of an empty array give their type, and are not read.
        subroutine describe_ends(first, last)
            class(*), target, intent(in) :: first, last
            it%type = offze_type_of(first, unsigned)
            it%extents = n
            it%bytes = it%type%size * product(n)
            status = OFFZE_OK
            if (it%bytes == 0) return
            it%address = address_of(first)
            span = transfer(address_of(last), span) - transfer(it%address, span)
            if (it%type%name == "type(*)") status = check_self_contained(first, it%type%size)
        end subroutine
    end function

    ! No one sign is enough. gfortran indexes a class(*) dummy as if a section such as p%x had no
    ! gaps, and for a derived type its C descriptor has the strides' signs but not their sizes.
    integer function check_contiguous(x, it, span) result(status)
        type(*), target, intent(in) :: x(..)
        type(variable), intent(in) :: it
        integer(c_intptr_t), intent(in) :: span ! from the first element to the last
        type(c_descriptor) :: descriptor
        integer(c_ptrdiff_t) :: stride, wanted
        character(200) :: message
        integer :: i
        call copy_descriptor(descriptor, x, &
                             c_sizeof(descriptor) - (max_rank - rank(x)) * 3 * c_sizeof(stride))
        do i = 1, rank(x)
            stride = descriptor%dim(3, i)
            wanted = it%type%size * product(it%extents(:i - 1))
            if (it%extents(i) == 1 .or. stride == wanted) cycle
            if (it%type%name == "type(*)" .and. stride > 0) cycle
            write (message, "(*(g0))") "the array is not contiguous: along dimension ", i, &
                " its elements are ", stride, " bytes apart, not ", wanted
            status = fail(OFFZE_ERROR_INVALID_POINTER, message)
            return
        end do
        status = OFFZE_OK
        if (descriptor%elem_len /= it%type%size .or. span /= it%bytes - it%type%size) status = &
            fail(OFFZE_ERROR_INVALID_POINTER, "the array is not contiguous: its elements have gaps")
    end function

    ! Fortran cannot list a type's components, but a copy gets new memory for each allocated one.
    integer function check_self_contained(element, bytes) result(status)
        class(*), target, intent(in) :: element
        integer(c_size_t), intent(in) :: bytes
        class(*), allocatable, target :: copy
        integer(c_intptr_t), pointer :: old(:), new(:)
        status = OFFZE_OK
        if (mod(bytes, 8_c_size_t) /= 0) return
        allocate (copy, source=element)
        call c_f_pointer(address_of(element), old, [bytes / 8])
        call c_f_pointer(address_of(copy), new, [bytes / 8])
        if (any(old /= new .and. is_address(old) .and. is_address(new))) &
            status = fail(OFFZE_ERROR_ARGUMENT_TYPE, &
                          "the type has an allocatable component, which a device cannot reach")
    end function

    ! Padding may differ between copies too.
    elemental logical function is_address(word)
        integer(c_intptr_t), intent(in) :: word
        is_address = word > 2**16 .and. shiftr(word, 56) == 0 .and. trailz(word) >= 3
    end function

    ! c_loc takes no polymorphic variable.
    type(c_ptr) function address_of(x)
        type(*), target, intent(in) :: x
        address_of = c_loc(x)
    end function
end module
