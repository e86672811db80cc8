! What the wrappers share: the shapes that many C functions have, strings, and failing.
module ofz_binding
    use, intrinsic :: iso_c_binding
    use ofz_constants
    implicit none (type, external)

    ! Compilers number the kinds of logicals as those of integers.
    integer, parameter :: logical16 = kind(0_c_int16_t), logical32 = kind(0_c_int32_t)
    integer, parameter :: logical64 = kind(0_c_int64_t)

    abstract interface
        integer(c_int) function takes_pointer(a) bind(C)
            import
            type(c_ptr), value :: a
        end function

        integer(c_int) function takes_2_pointers(a, b) bind(C)
            import
            type(c_ptr), value :: a, b
        end function

        integer(c_int) function takes_3_pointers(a, b, c) bind(C)
            import
            type(c_ptr), value :: a, b, c
        end function

        integer(c_int) function makes_from_pointer(a, made) bind(C)
            import
            type(c_ptr), value :: a
            type(c_ptr), intent(inout) :: made
        end function

        integer(c_int) function makes_from_2_pointers(a, b, made) bind(C)
            import
            type(c_ptr), value :: a, b
            type(c_ptr), intent(inout) :: made
        end function

        integer(c_int) function makes_from_size(a, size, made) bind(C)
            import
            type(c_ptr), value :: a
            integer(c_size_t), value :: size
            type(c_ptr), intent(inout) :: made
        end function

        type(c_ptr) function gets_pointer(a) bind(C)
            import
            type(c_ptr), value :: a
        end function
    end interface

    interface
        integer(c_int) function c_set_last_error(status, message) &
            bind(C, name="offze_set_last_error")
            import
            integer(c_int), value :: status
            character(kind=c_char), intent(in) :: message(*)
        end function

        integer(c_size_t) function strlen(string) bind(C)
            import
            type(c_ptr), value :: string
        end function
    end interface

contains

    ! A C string in `storage`, without trailing blanks. Null for a text that is absent.
    type(c_ptr) function to_c(storage, text)
        character(:), allocatable, target, intent(out) :: storage
        character(*), intent(in), optional :: text
        to_c = c_null_ptr
        if (.not. present(text)) return
        storage = trim(text)//c_null_char
        to_c = c_loc(storage)
    end function

    ! A null string is empty.
    subroutine from_c(string, text)
        type(c_ptr), intent(in) :: string
        character(:), allocatable, intent(out) :: text
        character(kind=c_char), pointer :: letters(:)
        text = ""
        if (.not. c_associated(string)) return
        call c_f_pointer(string, letters, [strlen(string)])
        text = transfer(letters, repeat(" ", size(letters)))
    end subroutine

    integer function fail(status, message)
        integer(c_int), intent(in) :: status
        character(*), intent(in) :: message
        fail = c_set_last_error(status, trim(message)//c_null_char)
    end function

    ! A program may be compiled with other default kinds than this module was. So its integers and
    ! logicals arrive as class(*), and pass through the procedures below.
    pure logical function is_true(flag)
        class(*), intent(in), optional :: flag
        is_true = .false.
        if (present(flag)) is_true = truth(flag) == 1
    end function

    ! 1 or 0 for a logical, and -1 for anything else.
    pure integer function truth(x)
        class(*), intent(in) :: x
        select type (x)
        type is (logical(c_bool))
            truth = merge(1, 0, x)
        type is (logical(logical16))
            truth = merge(1, 0, x)
        type is (logical(logical32))
            truth = merge(1, 0, x)
        type is (logical(logical64))
            truth = merge(1, 0, x)
        class default
            truth = -1
        end select
    end function

    ! Anything but an integer gives a value that every call refuses.
    elemental integer(c_int64_t) function to_int64(number)
        class(*), intent(in) :: number
        select type (number)
        type is (integer(c_int8_t))
            to_int64 = number
        type is (integer(c_int16_t))
            to_int64 = number
        type is (integer(c_int32_t))
            to_int64 = number
        type is (integer(c_int64_t))
            to_int64 = number
        class default
            to_int64 = -huge(to_int64)
        end select
    end function

    ! So does an integer that does not fit.
    pure integer(c_int) function to_int(number)
        class(*), intent(in) :: number
        to_int = -huge(to_int)
        if (abs(to_int64(number)) <= huge(to_int)) to_int = int(to_int64(number), c_int)
    end function

    integer function set_integer(result, number, status) result(outcome)
        class(*), intent(inout) :: result
        integer(c_size_t), intent(in) :: number
        integer, intent(in) :: status
        outcome = status
        select type (result)
        type is (integer(c_int32_t))
            result = int(number, c_int32_t)
        type is (integer(c_int64_t))
            result = number
        class default
            outcome = fail(OFFZE_ERROR_ARGUMENT_TYPE, "the result must be an integer")
        end select
    end function

    integer function set_logical(result, flag, status) result(outcome)
        class(*), intent(inout) :: result
        logical(c_bool), intent(in) :: flag
        integer, intent(in) :: status
        outcome = status
        select type (result)
        type is (logical)
            result = flag
        type is (logical(logical64))
            result = flag
        class default
            outcome = fail(OFFZE_ERROR_ARGUMENT_TYPE, "the result must be a logical")
        end select
    end function
end module
