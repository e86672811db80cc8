! Lending queues and buffers to other libraries, and adopting their devices, queues and memory.
module ofz_interop
    use ofz_binding
    use ofz_buffers
    use ofz_devices
    use ofz_errors
    use ofz_queues
    implicit none (type, external)
    private
    public :: offze_buffer_get_ze, offze_queue_get_ze, offze_queue_get_native_stream
    public :: offze_ze_device, offze_device_get_ze
    public :: offze_device_adopt, offze_queue_adopt, offze_memory_adopt

    type, bind(C) :: offze_ze_device
        type(c_ptr) :: driver = c_null_ptr, device = c_null_ptr, context = c_null_ptr
    end type

    procedure(takes_2_pointers), bind(C, name="offze_device_get_ze") :: c_get_handles
    procedure(makes_from_pointer), bind(C, name="offze_device_adopt") :: c_adopt_device
    procedure(makes_from_pointer), bind(C, name="offze_queue_get_ze") :: c_get_list
    procedure(makes_from_pointer), bind(C, name="offze_queue_get_native_stream") :: c_get_stream

    interface
        integer(c_int) function c_get_memory(buffer, queue, access, memory) &
            bind(C, name="offze_buffer_get_ze")
            import
            type(c_ptr), value :: buffer, queue
            integer(c_int), value :: access
            type(c_ptr), intent(inout) :: memory
        end function

        integer(c_int) function c_adopt_queue(device, list, ownership, queue) &
            bind(C, name="offze_queue_adopt")
            import
            type(c_ptr), value :: device, list
            integer(c_int), value :: ownership
            type(c_ptr), intent(inout) :: queue
        end function

        integer(c_int) function c_adopt_memory(device, memory, ownership) &
            bind(C, name="offze_memory_adopt")
            import
            type(c_ptr), value :: device, memory
            integer(c_int), value :: ownership
        end function
    end interface

contains

    integer function offze_device_get_ze(device, handles) result(status)
        type(offze_device), intent(in) :: device
        type(offze_ze_device), target, intent(out) :: handles
        status = told("offze_device_get_ze", c_get_handles(device%handle, c_loc(handles)))
    end function

    integer function offze_device_adopt(handles, device) result(status)
        type(offze_ze_device), target, intent(in) :: handles
        type(offze_device), intent(out) :: device
        status = told("offze_device_adopt", c_adopt_device(c_loc(handles), device%handle))
    end function

    integer function offze_queue_adopt(device, list, ownership, queue) result(status)
        type(offze_device), intent(in) :: device
        type(c_ptr), intent(in) :: list
        class(*), intent(in) :: ownership
        type(offze_queue), intent(out) :: queue
        status = c_adopt_queue(device%handle, list, to_int(ownership), queue%handle)
        status = told("offze_queue_adopt", status)
    end function

    integer function offze_memory_adopt(device, memory, ownership) result(status)
        type(offze_device), intent(in) :: device
        type(c_ptr), intent(in) :: memory
        class(*), intent(in) :: ownership
        status = c_adopt_memory(device%handle, memory, to_int(ownership))
        status = told("offze_memory_adopt", status)
    end function

    integer function offze_buffer_get_ze(buffer, queue, access, memory) result(status)
        type(offze_buffer), intent(in) :: buffer
        type(offze_queue), intent(in) :: queue
        class(*), intent(in) :: access
        type(c_ptr), intent(out) :: memory
        memory = c_null_ptr
        status = c_get_memory(buffer%handle, queue%handle, to_int(access), memory)
        status = told("offze_buffer_get_ze", status)
    end function

    integer function offze_queue_get_ze(queue, list) result(status)
        type(offze_queue), intent(in) :: queue
        type(c_ptr), intent(out) :: list
        list = c_null_ptr
        status = told("offze_queue_get_ze", c_get_list(queue%handle, list))
    end function

    integer function offze_queue_get_native_stream(queue, stream) result(status)
        type(offze_queue), intent(in) :: queue
        type(c_ptr), intent(out) :: stream
        stream = c_null_ptr
        status = told("offze_queue_get_native_stream", c_get_stream(queue%handle, stream))
    end function
end module
