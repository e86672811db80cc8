module ofz_errors
    use ofz_binding
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_last_error, offze_status_name, offze_version, offze_check
    public :: offze_set_last_error, told

    interface
        type(c_ptr) function c_last_error() bind(C, name="offze_last_error")
            import
        end function

        type(c_ptr) function c_status_name(status) bind(C, name="offze_status_name")
            import
            integer(c_int), value :: status
        end function

        subroutine c_set_site(site) bind(C, name="offze_set_last_error_site")
            import
            type(c_site), value :: site
        end subroutine

        type(c_ptr) function c_version() bind(C, name="offze_version")
            import
        end function
    end interface

contains

    ! The message of the calling thread's latest failure. It counts arguments and dimensions from 1.
    function offze_last_error() result(message)
        character(:), allocatable :: message
        type(c_error), pointer :: error
        call c_f_pointer(c_last_error(), error)
        call from_c(error%message, message)
        call count_from_1(message, "argument ")
        call count_from_1(message, " in dimension ")
    end function

    subroutine count_from_1(message, lead)
        character(:), allocatable, intent(inout) :: message
        character(*), intent(in) :: lead
        character(12) :: text
        integer :: start, digits, number
        start = index(message, lead) + len(lead)
        if (start == len(lead)) return
        digits = verify(message(start:)//" ", "0123456789") - 1
        if (digits < 1 .or. digits > 9) return
        read (message(start:start + digits - 1), *) number
        write (text, "(i0)") number + 1
        message = message(:start - 1)//trim(text)//message(start + digits:)
    end subroutine

    ! Passes a status on. The message of a failure gets the name of the function that was called,
    ! since Fortran cannot tell a function the line that calls it.
    integer function told(name, status)
        character(*), intent(in) :: name
        integer(c_int), intent(in) :: status
        character(:), allocatable, target :: storage
        told = status
        if (status == OFFZE_OK) return
        if (index(offze_last_error(), name) /= 1) call c_set_site(c_site(to_c(storage, name), 0))
    end function

    integer function offze_set_last_error(status, message)
        class(*), intent(in) :: status
        character(*), intent(in) :: message
        offze_set_last_error = fail(to_int(status), message)
    end function

    function offze_status_name(status) result(name)
        class(*), intent(in) :: status
        character(:), allocatable :: name
        call from_c(c_status_name(to_int(status)), name)
    end function

    function offze_version() result(version)
        character(:), allocatable :: version
        call from_c(c_version(), version)
    end function

    ! Stops the program with the message, unless the status is OFFZE_OK. In a file that is
    ! preprocessed, pass __FILE__ and __LINE__ to have them in the message.
    subroutine offze_check(status, file, line)
        class(*), intent(in) :: status
        character(*), intent(in), optional :: file
        class(*), intent(in), optional :: line
        character(:), allocatable :: message
        character(12) :: number
        if (to_int(status) == OFFZE_OK) return
        message = offze_last_error()
        number = ""
        if (present(line)) write (number, "(':', i0)") to_int(line)
        if (present(file)) message = file//trim(number)//": "//message
        error stop message
    end subroutine
end module
