! What vendors' libraries and GPU-aware MPI need of a queue and a buffer.
module ofz_interop
    use ofz_binding
    use ofz_buffers
    use ofz_errors
    use ofz_queues
    implicit none (type, external)
    private
    public :: offze_buffer_get_ze, offze_queue_get_ze, offze_queue_get_native_stream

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
    end interface

contains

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
