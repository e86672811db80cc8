module ofz_queues
    use ofz_binding
    use ofz_devices
    use ofz_errors
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_queue, offze_queue_create, offze_queue_destroy, offze_queue_get_device
    public :: offze_queue_wait, offze_queue_wait_for, offze_queue_mark, offze_queue_depend
    public :: offze_queue_follow, offze_device_wait
    public :: offze_event, offze_event_wait, offze_event_wait_for, offze_event_query
    public :: offze_event_get_duration, offze_event_get_elapsed, offze_event_destroy

    type :: offze_queue
        type(c_ptr) :: handle = c_null_ptr
    end type

    type :: offze_event
        type(c_ptr) :: handle = c_null_ptr
    end type

    abstract interface
        integer(c_int) function takes_seconds(a, seconds) bind(C)
            import
            type(c_ptr), value :: a
            real(c_double), value :: seconds
        end function
    end interface

    procedure(makes_from_pointer), bind(C, name="offze_queue_create") :: c_create
    procedure(takes_pointer), bind(C, name="offze_queue_destroy") :: c_destroy
    procedure(gets_pointer), bind(C, name="offze_queue_get_device") :: c_get_device
    procedure(takes_pointer), bind(C, name="offze_queue_wait") :: c_wait
    procedure(takes_seconds), bind(C, name="offze_queue_wait_for") :: c_wait_for
    procedure(makes_from_pointer), bind(C, name="offze_queue_mark") :: c_mark
    procedure(takes_2_pointers), bind(C, name="offze_queue_depend") :: c_depend
    procedure(takes_2_pointers), bind(C, name="offze_queue_follow") :: c_follow
    procedure(takes_pointer), bind(C, name="offze_device_wait") :: c_device_wait
    procedure(takes_pointer), bind(C, name="offze_event_wait") :: c_event_wait
    procedure(takes_seconds), bind(C, name="offze_event_wait_for") :: c_event_wait_for
    procedure(takes_2_pointers), bind(C, name="offze_event_query") :: c_event_query
    procedure(takes_2_pointers), bind(C, name="offze_event_get_duration") :: c_event_get_duration
    procedure(takes_3_pointers), bind(C, name="offze_event_get_elapsed") :: c_event_get_elapsed
    procedure(takes_pointer), bind(C, name="offze_event_destroy") :: c_event_destroy

contains

    integer function offze_queue_create(queue, device, name, priority) result(status)
        type(offze_queue), intent(out) :: queue
        type(offze_device), intent(in), optional :: device
        character(*), intent(in), optional :: name
        class(*), intent(in), optional :: priority
        character(:), allocatable, target :: storage
        type(c_queue_desc), target :: desc
        desc%struct_size = c_sizeof(desc)
        if (present(device)) desc%device = device%handle
        desc%name = to_c(storage, name)
        if (present(priority)) desc%priority = to_int(priority)
        status = told("offze_queue_create", c_create(c_loc(desc), queue%handle))
    end function

    integer function offze_queue_destroy(queue) result(status)
        type(offze_queue), intent(in) :: queue
        status = told("offze_queue_destroy", c_destroy(queue%handle))
    end function

    type(offze_device) function offze_queue_get_device(queue) result(device)
        type(offze_queue), intent(in) :: queue
        device%handle = c_get_device(queue%handle)
    end function

    integer function offze_queue_wait(queue) result(status)
        type(offze_queue), intent(in) :: queue
        status = told("offze_queue_wait", c_wait(queue%handle))
    end function

    integer function offze_queue_wait_for(queue, seconds) result(status)
        type(offze_queue), intent(in) :: queue
        real(c_double), intent(in) :: seconds
        status = told("offze_queue_wait_for", c_wait_for(queue%handle, seconds))
    end function

    integer function offze_device_wait(device) result(status)
        type(offze_device), intent(in) :: device
        status = told("offze_device_wait", c_device_wait(device%handle))
    end function

    integer function offze_queue_mark(queue, event) result(status)
        type(offze_queue), intent(in) :: queue
        type(offze_event), intent(out) :: event
        status = told("offze_queue_mark", c_mark(queue%handle, event%handle))
    end function

    integer function offze_queue_depend(queue, event) result(status)
        type(offze_queue), intent(in) :: queue
        type(offze_event), intent(in) :: event
        status = told("offze_queue_depend", c_depend(queue%handle, event%handle))
    end function

    integer function offze_queue_follow(queue, other) result(status)
        type(offze_queue), intent(in) :: queue, other
        status = told("offze_queue_follow", c_follow(queue%handle, other%handle))
    end function

    integer function offze_event_wait(event) result(status)
        type(offze_event), intent(in) :: event
        status = told("offze_event_wait", c_event_wait(event%handle))
    end function

    integer function offze_event_wait_for(event, seconds) result(status)
        type(offze_event), intent(in) :: event
        real(c_double), intent(in) :: seconds
        status = told("offze_event_wait_for", c_event_wait_for(event%handle, seconds))
    end function

    integer function offze_event_query(event, complete) result(status)
        type(offze_event), intent(in) :: event
        class(*), intent(inout) :: complete
        logical(c_bool), target :: answer
        answer = .false.
        status = told("offze_event_query", c_event_query(event%handle, c_loc(answer)))
        status = set_logical(complete, answer, status)
    end function

    integer function offze_event_get_duration(event, seconds) result(status)
        type(offze_event), intent(in) :: event
        real(c_double), target, intent(out) :: seconds
        status = c_event_get_duration(event%handle, c_loc(seconds))
        status = told("offze_event_get_duration", status)
    end function

    integer function offze_event_get_elapsed(first, last, seconds) result(status)
        type(offze_event), intent(in) :: first, last
        real(c_double), target, intent(out) :: seconds
        status = c_event_get_elapsed(first%handle, last%handle, c_loc(seconds))
        status = told("offze_event_get_elapsed", status)
    end function

    integer function offze_event_destroy(event) result(status)
        type(offze_event), intent(in) :: event
        status = told("offze_event_destroy", c_event_destroy(event%handle))
    end function
end module
