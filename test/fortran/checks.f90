! What the tests in Fortran share. api_test.c runs them, each with a fresh queue.
module checks
    use, intrinsic :: iso_c_binding
    use offze
    implicit none

    type, bind(C) :: particle
        real(c_float) :: x, y
        integer(c_int) :: id
    end type

    type(offze_queue) :: queue

    interface
        subroutine fail_test(message) bind(C)
            import
            character(kind=c_char), intent(in) :: message(*)
        end subroutine
    end interface

contains

    subroutine use_queue(handle) bind(C)
        type(c_ptr), value :: handle
        queue = offze_queue(handle)
    end subroutine

    subroutine expect(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        if (.not. condition) call fail_test(what//c_null_char)
    end subroutine

    subroutine ok(status)
        integer, intent(in) :: status
        call fails(status, OFFZE_OK, "")
    end subroutine

    subroutine fails(status, expected, part)
        integer, intent(in) :: status, expected
        character(*), intent(in) :: part
        character(:), allocatable :: message
        message = offze_last_error()
        call expect(status == expected .and. index(message, part) > 0, &
                    "wanted "//offze_status_name(expected)//" "//part//", got "// &
                    offze_status_name(status)//": "//message)
    end subroutine

    function counting(n)
        integer, intent(in) :: n
        real :: counting(n)
        integer :: i
        counting = [(i, i=1, n)]
    end function
end module
