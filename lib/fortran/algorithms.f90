! Scans, sorts, selections and reductions over a region. The elements are of the first buffer's
! type; for pointers, give `type` and `count`.
module ofz_algorithms
    use ofz_arguments
    use ofz_arrays
    use ofz_binding
    use ofz_buffers
    use ofz_calls
    use ofz_errors
    use ofz_queues
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_queue_scan, offze_queue_sort, offze_queue_select, offze_queue_reduce_region

    procedure(takes_2_pointers), bind(C, name="offze_queue_scan") :: c_queue_scan
    procedure(takes_2_pointers), bind(C, name="offze_queue_sort") :: c_queue_sort
    procedure(takes_2_pointers), bind(C, name="offze_queue_select") :: c_queue_select
    procedure(takes_2_pointers), bind(C, name="offze_queue_reduce_region") :: c_reduce_region

contains

    integer function offze_queue_scan(queue, operation, from, to, count, exclusive, type) &
        result(status)
        type(offze_queue), intent(in) :: queue
        class(*), intent(in) :: operation
        class(offze_memory), intent(in) :: from
        class(offze_memory), intent(in), optional :: to
        class(*), intent(in), optional :: count, exclusive
        type(offze_type), intent(in), optional :: type
        character(:), allocatable, target :: storage
        type(c_scan), target :: c
        c%struct_size = c_sizeof(c)
        c%type = type_to_c(storage, element_type(from, type))
        c%operation = to_int(operation)
        c%from = memory_to_c(from)
        if (present(to)) c%to = memory_to_c(to)
        if (present(count)) c%count = to_int64(count)
        c%exclusive = is_true(exclusive)
        status = told("offze_queue_scan", c_queue_scan(queue%handle, c_loc(c)))
    end function

    integer function offze_queue_sort(queue, keys, values, count, descending, key_bits, type, &
                                      value_size) result(status)
        type(offze_queue), intent(in) :: queue
        class(offze_memory), intent(in) :: keys
        class(offze_memory), intent(in), optional :: values
        class(*), intent(in), optional :: count, descending, key_bits, value_size
        type(offze_type), intent(in), optional :: type
        character(:), allocatable, target :: storage
        type(c_sort), target :: c
        c%struct_size = c_sizeof(c)
        c%type = type_to_c(storage, element_type(keys, type))
        c%keys = memory_to_c(keys)
        if (present(values)) c%values = memory_to_c(values)
        if (present(value_size)) c%value_size = to_int64(value_size)
        if (present(count)) c%count = to_int64(count)
        if (present(key_bits)) c%key_bits = to_int(key_bits)
        c%descending = is_true(descending)
        status = told("offze_queue_sort", c_queue_sort(queue%handle, c_loc(c)))
    end function

    ! The flags are integers or logicals, and `result` is an integer of 32 or 64 bits.
    integer function offze_queue_select(queue, from, flags, to, count, result, device_result, &
                                        type, flag_size) result(status)
        type(offze_queue), intent(in) :: queue
        class(offze_memory), intent(in) :: from, flags, to
        class(*), intent(in), optional :: count, flag_size
        class(*), intent(inout), optional :: result
        class(offze_memory), intent(in), optional :: device_result
        type(offze_type), intent(in), optional :: type
        character(:), allocatable, target :: storage
        integer(c_size_t), target :: selected
        type(c_selection), target :: c
        selected = 0
        c%struct_size = c_sizeof(c)
        c%type = type_to_c(storage, element_type(from, type))
        c%from = memory_to_c(from)
        c%flags = memory_to_c(flags)
        c%to = memory_to_c(to)
        if (present(flag_size)) c%flag_size = to_int64(flag_size)
        if (present(count)) c%count = to_int64(count)
        if (present(result)) c%result = c_loc(selected)
        if (present(device_result)) c%device_result = memory_to_c(device_result)
        status = told("offze_queue_select", c_queue_select(queue%handle, c_loc(c)))
        if (present(result)) status = set_integer(result, selected, status)
    end function

    ! `location` counts the elements of the whole array from 0, as offsets do.
    integer function offze_queue_reduce_region(queue, operation, x, y, shape, offset, range, &
                                               result, device_result, location, device_location, &
                                               type) result(status)
        type(offze_queue), intent(in) :: queue
        class(*), intent(in) :: operation
        class(offze_memory), intent(in) :: x
        class(offze_memory), intent(in), optional :: y, device_result, device_location
        type(offze_range), intent(in), optional :: shape, offset, range
        class(*), target, intent(inout), optional :: result, location
        type(offze_type), intent(in), optional :: type
        character(:), allocatable, target :: storage
        integer(c_size_t), target :: found
        type(c_region_reduction), target :: c
        found = OFFZE_NOWHERE
        c%struct_size = c_sizeof(c)
        c%type = type_to_c(storage, element_type(x, type, result))
        c%operation = to_int(operation)
        c%x = memory_to_c(x)
        if (present(y)) c%y = memory_to_c(y)
        if (present(shape)) c%shape = shape
        if (present(offset)) c%offset = offset
        if (present(range)) c%range = range
        if (present(result)) c%result = address_of(result)
        if (present(device_result)) c%device_result = memory_to_c(device_result)
        if (present(location)) c%location = c_loc(found)
        if (present(device_location)) c%device_location = memory_to_c(device_location)
        status = told("offze_queue_reduce_region", c_reduce_region(queue%handle, c_loc(c)))
        if (present(location)) status = set_integer(location, found, status)
    end function
end module
