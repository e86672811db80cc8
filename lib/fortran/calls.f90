! Host tasks and reductions.
module ofz_calls
    use ofz_arguments
    use ofz_arrays
    use ofz_binding
    use ofz_buffers
    use ofz_errors
    use ofz_queues
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_queue_call, offze_queue_reduce, element_type

    procedure(takes_2_pointers), bind(C, name="offze_queue_reduce") :: c_reduce

    interface
        integer(c_int) function c_call(queue, task, args, count) bind(C, name="offze_queue_call")
            import
            type(c_ptr), value :: queue
            type(c_task), target, intent(in) :: task
            type(c_arg), target, intent(in) :: args(*)
            integer(c_size_t), value :: count
        end function
    end interface

contains

    ! `task` is the c_funloc of a procedure whose arrays are of explicit shape or assumed size.
    ! `result` gets a function's value, and needs the target attribute: read it after a wait.
    integer function offze_queue_call(queue, task, args, name, checked, result) result(status)
        type(offze_queue), intent(in) :: queue
        type(c_funptr), value :: task
        type(offze_arg), target, intent(in) :: args(:)
        character(*), intent(in), optional :: name
        class(*), intent(in), optional :: checked
        class(*), target, intent(inout), optional :: result
        character(:), allocatable, target :: name_storage, type_storage
        type(c_arg) :: c_args(size(args))
        type(c_task) :: c
        c%struct_size = c_sizeof(c)
        c%function = task
        c%name = to_c(name_storage, name)
        c%checked = is_true(checked)
        if (present(result)) then
            c%result_type = type_to_c(type_storage, offze_type_of(result))
            c%result = address_of(result)
        end if
        status = told("offze_queue_call", args_to_c(args, c_args))
        if (status /= OFFZE_OK) return
        status = c_call(queue%handle, c, c_args, size(args, kind=c_size_t))
        status = told("offze_queue_call", status)
    end function

    ! The elements are of the type of `result`, or else `type`, or else that of the buffer `x`.
    integer function offze_queue_reduce(queue, operation, x, y, count, result, device_result, &
                                        type) result(status)
        type(offze_queue), intent(in) :: queue
        class(*), intent(in) :: operation
        class(offze_memory), intent(in) :: x
        class(offze_memory), intent(in), optional :: y, device_result
        integer(c_size_t), intent(in), optional :: count
        class(*), target, intent(inout), optional :: result
        type(offze_type), intent(in), optional :: type
        character(:), allocatable, target :: storage
        type(c_reduction), target :: c
        c%struct_size = c_sizeof(c)
        c%type = type_to_c(storage, element_type(x, type, result))
        if (present(result)) c%result = address_of(result)
        c%operation = to_int(operation)
        c%x = memory_to_c(x)
        if (present(y)) c%y = memory_to_c(y)
        if (present(count)) c%count = count
        if (present(device_result)) c%device_result = memory_to_c(device_result)
        status = told("offze_queue_reduce", c_reduce(queue%handle, c_loc(c)))
    end function

    ! That of `result`, or else `type`, or else that of the buffer.
    type(offze_type) function element_type(memory, type, result)
        class(offze_memory), intent(in) :: memory
        type(offze_type), intent(in), optional :: type
        class(*), intent(in), optional :: result
        type(offze_buffer_info) :: info
        select type (memory)
        type is (offze_buffer)
            info = offze_buffer_get_info(memory)
        end select
        element_type = info%type
        if (present(type)) element_type = type
        if (present(result)) &
            element_type = offze_type_of(result, unsigned=element_type%kind == OFFZE_TYPE_UNSIGNED)
    end function
end module
