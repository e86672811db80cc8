module ofz_errors
    use ofz_binding
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_last_error, offze_status_name, offze_version, offze_check

    interface
        type(c_ptr) function c_last_error() bind(C, name="offze_last_error")
            import
        end function

        type(c_ptr) function c_status_name(status) bind(C, name="offze_status_name")
            import
            integer(c_int), value :: status
        end function

        type(c_ptr) function c_version() bind(C, name="offze_version")
            import
        end function
    end interface

contains

    ! The message of the calling thread's latest failure.
    function offze_last_error() result(message)
        character(:), allocatable :: message
        type(c_error), pointer :: error
        call c_f_pointer(c_last_error(), error)
        call from_c(error%message, message)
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

    ! Stops the program with the message, unless the status is OFFZE_OK.
    subroutine offze_check(status)
        class(*), intent(in) :: status
        if (to_int(status) /= OFFZE_OK) error stop offze_last_error()
    end subroutine
end module
