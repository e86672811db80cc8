! The type, shape and address of any Fortran variable. Dummies are class(*) throughout, because for
! type(*) or a declared type a compiler may pass a packed copy of a section, and say nothing.
module ofz_arrays
    use, intrinsic :: iso_fortran_env, only: compiler_version
    use ofz_binding
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_type, offze_type_of, variable, describe, type_to_c, address_of

    type :: offze_type
        character(63) :: name = ""
        integer(c_size_t) :: size = 0
        integer :: kind = OFFZE_TYPE_OTHER
    end type

    type :: variable
        type(offze_type) :: type
        type(offze_range) :: range ! absent for a scalar
        type(c_ptr) :: address = c_null_ptr
        integer(c_size_t) :: bytes = 0
    end type

    logical, parameter :: is_gfortran = index(compiler_version(), "GCC") == 1

    ! The CFI_cdesc_t of gfortran's ISO_Fortran_binding.h.
    type, bind(C) :: gfortran_descriptor
        type(c_ptr) :: base_addr
        integer(c_size_t) :: elem_len
        integer(c_int32_t) :: version, rank_attribute_type
        integer(c_ptrdiff_t) :: dim(3, 3) ! lower bound, extent and stride in bytes
    end type

    interface
        subroutine copy_descriptor(to, array, bytes) bind(C, name="memmove")
            import
            type(gfortran_descriptor), intent(out) :: to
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

    ! Fails for an array that is not contiguous, or whose rank is over 3.
    integer function describe(x, it, unsigned) result(status)
        class(*), target, intent(in) :: x(..)
        type(variable), intent(out) :: it
        class(*), intent(in), optional :: unsigned
        character(80) :: message
        status = OFFZE_OK
        select rank (x)
        rank (0)
            call describe_element(x, it, unsigned)
        rank (1)
            status = describe_1(x, it, unsigned)
        rank (2)
            status = describe_2(x, it, unsigned)
        rank (3)
            status = describe_3(x, it, unsigned)
        rank default
            write (message, "(*(g0))") "the array has rank ", rank(x), ", and the most is 3"
            status = fail(OFFZE_ERROR_INVALID_RANGE, message)
        end select
        if (status /= OFFZE_OK .or. .not. is_gfortran .or. rank(x) == 0 .or. it%bytes == 0) return
        if (is_part_of_elements(x, it)) status = fail(OFFZE_ERROR_INVALID_POINTER, &
            "the array is not contiguous: it is a part of each element of another")
    end function

    ! gfortran indexes a class(*) dummy as if a section such as p%x had no gaps. Only the array's
    ! C descriptor has the true strides, and for a derived type only the true element size.
    logical function is_part_of_elements(x, it)
        type(*), target, intent(in) :: x(..)
        type(variable), intent(in) :: it
        type(gfortran_descriptor) :: descriptor
        integer :: i
        call copy_descriptor(descriptor, x, &
                             c_sizeof(descriptor) - (3 - rank(x)) * c_sizeof(descriptor%dim) / 3)
        is_part_of_elements = descriptor%elem_len /= it%type%size
        i = findloc(it%range%extent > 1, .true., 1)
        if (is_part_of_elements .or. i == 0 .or. it%type%name == "type(*)") return
        is_part_of_elements = descriptor%dim(3, i) > it%type%size
    end function

    subroutine describe_element(x, it, unsigned)
        class(*), target, intent(in) :: x
        type(variable), intent(out) :: it
        class(*), intent(in), optional :: unsigned
        it%type = offze_type_of(x, unsigned)
        it%address = address_of(x)
        it%bytes = it%type%size
    end subroutine

    ! An empty array has no element to ask, so one is made.
    subroutine describe_empty(elements, extents, it, unsigned)
        class(*), intent(in) :: elements(:)
        integer(c_size_t), intent(in) :: extents(:)
        type(variable), intent(out) :: it
        class(*), intent(in), optional :: unsigned
        it%type = offze_type_of(elements(1), unsigned)
        it%range = offze_range(extents)
    end subroutine

    integer function describe_1(x, it, unsigned) result(status)
        class(*), target, intent(in) :: x(:)
        type(variable), intent(out) :: it
        class(*), intent(in), optional :: unsigned
        class(*), allocatable :: spare(:)
        integer(c_size_t) :: n(1)
        n = [size(x, 1, c_size_t)]
        status = OFFZE_OK
        if (any(n == 0)) then
            allocate (spare(1), mold=x)
            call describe_empty(spare, n, it, unsigned)
            return
        end if
        call describe_element(x(1), it, unsigned)
        status = set_shape(it, n, [address_of(x(n(1)))])
    end function

    integer function describe_2(x, it, unsigned) result(status)
        class(*), target, intent(in) :: x(:, :)
        type(variable), intent(out) :: it
        class(*), intent(in), optional :: unsigned
        class(*), allocatable :: spare(:, :)
        integer(c_size_t) :: n(2)
        n = [size(x, 1, c_size_t), size(x, 2, c_size_t)]
        status = OFFZE_OK
        if (any(n == 0)) then
            allocate (spare(1, 1), mold=x)
            call describe_empty(spare(:, 1), n, it, unsigned)
            return
        end if
        call describe_element(x(1, 1), it, unsigned)
        status = set_shape(it, n, [address_of(x(n(1), 1)), address_of(x(1, n(2)))])
    end function

    integer function describe_3(x, it, unsigned) result(status)
        class(*), target, intent(in) :: x(:, :, :)
        type(variable), intent(out) :: it
        class(*), intent(in), optional :: unsigned
        class(*), allocatable :: spare(:, :, :)
        integer(c_size_t) :: n(3)
        n = [size(x, 1, c_size_t), size(x, 2, c_size_t), size(x, 3, c_size_t)]
        status = OFFZE_OK
        if (any(n == 0)) then
            allocate (spare(1, 1, 1), mold=x)
            call describe_empty(spare(:, 1, 1), n, it, unsigned)
            return
        end if
        call describe_element(x(1, 1, 1), it, unsigned)
        status = set_shape(it, n, [address_of(x(n(1), 1, 1)), address_of(x(1, n(2), 1)), &
                                   address_of(x(1, 1, n(3)))])
    end function

    ! Grows an element into an array, if the last element along each dimension lies where it would
    ! in a contiguous one.
    integer function set_shape(it, extents, lasts) result(status)
        type(variable), intent(inout) :: it
        integer(c_size_t), intent(in) :: extents(:)
        type(c_ptr), intent(in) :: lasts(:)
        integer(c_intptr_t) :: span
        character(200) :: message
        integer :: i
        status = OFFZE_OK
        it%range = offze_range(extents)
        do i = 1, size(extents)
            span = transfer(lasts(i), span) - transfer(it%address, span)
            if (span /= (extents(i) - 1) * it%bytes) then
                write (message, "(*(g0))") "the array is not contiguous: along dimension ", i, &
                    " its elements are ", span / (extents(i) - 1), " bytes apart, not ", it%bytes
                status = fail(OFFZE_ERROR_INVALID_POINTER, message)
                return
            end if
            it%bytes = it%bytes * extents(i)
        end do
    end function

    ! c_loc takes no polymorphic variable.
    type(c_ptr) function address_of(x)
        type(*), target, intent(in) :: x
        address_of = c_loc(x)
    end function
end module
