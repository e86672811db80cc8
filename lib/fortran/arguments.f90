! The arguments of kernels and host tasks.
module ofz_arguments
    use ofz_arrays
    use ofz_binding
    use ofz_buffers
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_arg, offze_use, offze_value, offze_reference, offze_local, offze_stub_integer
    public :: memory_to_c, args_to_c

    ! A value may be an expression, which is gone before the launch, so the argument holds a copy.
    ! The copy is not allocatable: compilers leak such components in array constructors.
    type :: offze_arg
        private
        type(c_arg) :: c
        logical :: has_copy = .false.
        integer(c_int64_t) :: copy(16)
    end type

    ! So many bytes of local memory.
    interface offze_local
        module procedure local_int32, local_int64
    end interface

    interface
        type(c_ptr) function memcpy(to, from, size) bind(C)
            import
            type(c_ptr), value :: to, from
            integer(c_size_t), value :: size
        end function
    end interface

contains

    ! A buffer or a pointer. `access` is for a host task's buffer, by default read and write.
    type(offze_arg) function offze_use(memory, access) result(arg)
        class(offze_memory), intent(in) :: memory
        class(*), intent(in), optional :: access
        arg%c = memory_to_c(memory)
        if (present(access)) arg%c%access = int(to_int(access), c_int16_t)
    end function

    ! A number, a bind(C) derived type, or an array for a vector. One of over 128 bytes is read only
    ! by the call that takes the argument, so it must be a variable with the target attribute.
    type(offze_arg) function offze_value(value, unsigned) result(arg)
        class(*), target, intent(in) :: value(..)
        class(*), intent(in), optional :: unsigned
        type(variable) :: it
        type(offze_arg), target :: made
        if (describe(value, it, unsigned) == OFFZE_OK) then
            made%c%kind = OFFZE_ARG_VALUE
            if (rank(value) == 0 .and. it%type%name /= "logical") &
                made%c%type = int(it%type%kind, c_int16_t)
            made%c%size = it%bytes
            made%c%data = it%address
            made%has_copy = it%bytes <= c_sizeof(made%copy)
            if (made%has_copy) made%c%data = memcpy(c_loc(made%copy), it%address, it%bytes)
        end if
        arg = made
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

    ! As offze_value, but a host task gets the copy's address, as a Fortran procedure expects.
    type(offze_arg) function offze_reference(value) result(arg)
        class(*), target, intent(in) :: value(..)
        arg = offze_value(value)
        if (arg%c%kind == OFFZE_ARG_VALUE) arg%c%kind = OFFZE_ARG_REFERENCE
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
            if (args(i)%has_copy) converted(i)%data = c_loc(args(i)%copy)
            if (converted(i)%kind /= OFFZE_ARG_NONE) cycle
            write (message, "(*(g0))") "args(", i, ") is not set, or its value is not ", &
                "contiguous or has an allocatable component"
            status = fail(OFFZE_ERROR_ARGUMENT_TYPE, message)
            return
        end do
    end function
end module
