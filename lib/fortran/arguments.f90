! The arguments of kernels and host tasks.
module ofz_arguments
    use ofz_arrays
    use ofz_binding
    use ofz_buffers
    use ofz_descriptors
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_arg, offze_use, offze_value, offze_reference, offze_local
    public :: offze_stub_integer, offze_stub_vector, memory_to_c, args_to_c

    ! A value may be a temporary, which is gone before the launch, so the argument holds a copy.
    ! Only a large one is allocated, since gfortran leaks such components in array constructors.
    type :: offze_arg
        private
        type(c_arg) :: c
        integer(c_int8_t) :: small(512)
        integer(c_int8_t), allocatable :: large(:)
    end type

    ! A number, a bind(C) derived type, or an array for a vector. Only class(*) suits every scalar,
    ! and only type(*) every array, so each rank has a specific.
    interface offze_value
        module procedure value_0, value_1, value_2, value_3
        module procedure value_4, value_5, value_6, value_7
    end interface

    ! As offze_value, but a host task gets the copy's address, as a Fortran procedure expects.
    interface offze_reference
        module procedure reference_0, reference_1, reference_2, reference_3
        module procedure reference_4, reference_5, reference_6, reference_7
    end interface

    ! So many bytes of local memory.
    interface offze_local
        module procedure local_int32, local_int64
    end interface

contains

    ! A buffer or a pointer. `access` is for a host task's buffer, by default read and write.
    type(offze_arg) function offze_use(memory, access) result(arg)
        class(offze_memory), intent(in) :: memory
        class(*), intent(in), optional :: access
        arg%c = memory_to_c(memory)
        if (present(access)) arg%c%access = int(to_int(access), c_int16_t)
    end function

    subroutine hold(arg, kind, address, bytes)
        type(offze_arg), intent(inout) :: arg
        integer(c_int), intent(in) :: kind
        type(c_ptr), intent(in) :: address
        integer(c_size_t), intent(in) :: bytes
        integer(c_int8_t), pointer, contiguous :: value(:)
        arg%c%kind = kind
        arg%c%size = bytes
        if (bytes == 0) return
        call c_f_pointer(address, value, [bytes])
        if (bytes <= size(arg%small)) then
            arg%small(:bytes) = value
        else
            allocate (arg%large, source=value)
        end if
    end subroutine

    ! An array that is refused leaves the argument unset, for the call that takes it to report.
    subroutine hold_array(arg, kind, array)
        type(offze_arg), intent(inout) :: arg
        integer(c_int), intent(in) :: kind
        type(c_descriptor), intent(in) :: array
        type(variable) :: it
        if (describe(array, it) == OFFZE_OK) call hold(arg, kind, it%address, it%bytes)
    end subroutine

    type(offze_arg) function value_0(value, unsigned) result(arg)
        class(*), target, intent(in) :: value
        class(*), intent(in), optional :: unsigned
        type(offze_type) :: type
        type = offze_type_of(value, unsigned)
        if (truth(value) < 0) arg%c%type = int(type%kind, c_int16_t)
        call hold(arg, OFFZE_ARG_VALUE, address_of(value), type%size)
    end function

    type(offze_arg) function value_1(value) result(arg)
        type(*), target, intent(in) :: value(:)
        call hold_array(arg, OFFZE_ARG_VALUE, descriptor_of(value))
    end function

    type(offze_arg) function value_2(value) result(arg)
        type(*), target, intent(in) :: value(:, :)
        call hold_array(arg, OFFZE_ARG_VALUE, descriptor_of(value))
    end function

    type(offze_arg) function value_3(value) result(arg)
        type(*), target, intent(in) :: value(:, :, :)
        call hold_array(arg, OFFZE_ARG_VALUE, descriptor_of(value))
    end function

    type(offze_arg) function value_4(value) result(arg)
        type(*), target, intent(in) :: value(:, :, :, :)
        call hold_array(arg, OFFZE_ARG_VALUE, descriptor_of(value))
    end function

    type(offze_arg) function value_5(value) result(arg)
        type(*), target, intent(in) :: value(:, :, :, :, :)
        call hold_array(arg, OFFZE_ARG_VALUE, descriptor_of(value))
    end function

    type(offze_arg) function value_6(value) result(arg)
        type(*), target, intent(in) :: value(:, :, :, :, :, :)
        call hold_array(arg, OFFZE_ARG_VALUE, descriptor_of(value))
    end function

    type(offze_arg) function value_7(value) result(arg)
        type(*), target, intent(in) :: value(:, :, :, :, :, :, :)
        call hold_array(arg, OFFZE_ARG_VALUE, descriptor_of(value))
    end function

    type(offze_arg) function reference_0(value) result(arg)
        class(*), target, intent(in) :: value
        arg = value_0(value)
        arg%c%kind = OFFZE_ARG_REFERENCE
    end function

    type(offze_arg) function reference_1(value) result(arg)
        type(*), target, intent(in) :: value(:)
        call hold_array(arg, OFFZE_ARG_REFERENCE, descriptor_of(value))
    end function

    type(offze_arg) function reference_2(value) result(arg)
        type(*), target, intent(in) :: value(:, :)
        call hold_array(arg, OFFZE_ARG_REFERENCE, descriptor_of(value))
    end function

    type(offze_arg) function reference_3(value) result(arg)
        type(*), target, intent(in) :: value(:, :, :)
        call hold_array(arg, OFFZE_ARG_REFERENCE, descriptor_of(value))
    end function

    type(offze_arg) function reference_4(value) result(arg)
        type(*), target, intent(in) :: value(:, :, :, :)
        call hold_array(arg, OFFZE_ARG_REFERENCE, descriptor_of(value))
    end function

    type(offze_arg) function reference_5(value) result(arg)
        type(*), target, intent(in) :: value(:, :, :, :, :)
        call hold_array(arg, OFFZE_ARG_REFERENCE, descriptor_of(value))
    end function

    type(offze_arg) function reference_6(value) result(arg)
        type(*), target, intent(in) :: value(:, :, :, :, :, :)
        call hold_array(arg, OFFZE_ARG_REFERENCE, descriptor_of(value))
    end function

    type(offze_arg) function reference_7(value) result(arg)
        type(*), target, intent(in) :: value(:, :, :, :, :, :, :)
        call hold_array(arg, OFFZE_ARG_REFERENCE, descriptor_of(value))
    end function

    ! For generated stubs: an integer of any kind that fits, or a logical as 1 or 0, for a parameter
    ! of so many bytes. Anything else stays as it is, for the launch to check.
    type(offze_arg) function offze_stub_integer(value, bytes, unsigned) result(arg)
        class(*), target, intent(in) :: value
        class(*), intent(in) :: bytes
        class(*), intent(in), optional :: unsigned
        integer(c_int64_t) :: number, lost
        integer :: bits
        number = merge(int(truth(value), c_int64_t), to_int64(value), truth(value) >= 0)
        bits = 8 * to_int(bytes)
        lost = shifta(number, merge(min(bits, 63), bits - 1, is_true(unsigned)))
        if (number == -huge(number) .or. (lost /= 0 .and. (lost /= -1 .or. is_true(unsigned)))) then
            arg = offze_value(value, unsigned)
        else
            arg = offze_value(number, unsigned)
            arg%c%size = bits / 8 ! the low bytes come first
        end if
    end function

    ! For generated stubs: a vector's components, whose number the launch checks by their size. A
    ! vector of 3 is as large as one of 4.
    type(offze_arg) function offze_stub_vector(vector, components) result(arg)
        type(*), target, intent(in) :: vector(..)
        integer(c_int), intent(in) :: components
        call hold_array(arg, OFFZE_ARG_VALUE, descriptor_of(vector))
        if (components /= 3 .or. size(vector) /= 3) return
        arg%small(arg%c%size + 1:arg%c%size / 3 * 4) = 0
        arg%c%size = arg%c%size / 3 * 4
    end function

    type(offze_arg) function local_int64(bytes) result(arg)
        integer(c_int64_t), intent(in) :: bytes
        arg%c%kind = OFFZE_ARG_LOCAL
        arg%c%size = bytes
    end function

    type(offze_arg) function local_int32(bytes) result(arg)
        integer(c_int32_t), intent(in) :: bytes
        arg = local_int64(int(bytes, c_int64_t))
    end function

    type(c_arg) function memory_to_c(memory) result(arg)
        class(offze_memory), intent(in) :: memory
        select type (memory)
        class is (offze_buffer)
            arg%kind = OFFZE_ARG_BUFFER
        class default
            arg%kind = OFFZE_ARG_POINTER
        end select
        arg%data = memory%handle
    end function

    ! The results point into `args`.
    integer function args_to_c(args, converted) result(status)
        type(offze_arg), target, intent(in) :: args(:)
        type(c_arg), intent(out) :: converted(:)
        character(160) :: message
        integer :: i
        status = OFFZE_OK
        do i = 1, size(args)
            converted(i) = args(i)%c
            select case (converted(i)%kind)
            case (OFFZE_ARG_VALUE, OFFZE_ARG_REFERENCE)
                converted(i)%data = c_loc(args(i)%small)
                if (allocated(args(i)%large)) converted(i)%data = c_loc(args(i)%large)
            case (OFFZE_ARG_NONE)
                write (message, "(*(g0))") "args(", i, ") is not set, or is an array that is ", &
                    "not contiguous, not allocated or of assumed size"
                status = fail(OFFZE_ERROR_ARGUMENT_TYPE, message)
                return
            end select
        end do
    end function
end module
