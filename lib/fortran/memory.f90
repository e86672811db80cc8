! Raw memory, copies and fills. An address is a type(c_ptr): c_loc gives an array's.
module ofz_memory
    use ofz_arrays
    use ofz_binding
    use ofz_buffers
    use ofz_devices
    use ofz_errors
    use ofz_queues
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_memory_alloc, offze_memory_free, offze_queue_alloc, offze_queue_free
    public :: offze_queue_trim, offze_queue_copy, offze_queue_fill, offze_queue_prefetch_memory
    public :: offze_place, offze_queue_copy_region, offze_queue_copy_and_wait
    public :: offze_memory_pin, offze_memory_unpin, offze_device_get_free_memory

    ! One end of a strided copy: offze_place(memory, shape=, offset=).
    type :: offze_place
        private
        type(c_place) :: c
    end type

    interface offze_place
        module procedure place_in
    end interface

    procedure(takes_pointer), bind(C, name="offze_memory_free") :: c_free
    procedure(makes_from_size), bind(C, name="offze_queue_alloc") :: c_queue_alloc
    procedure(takes_2_pointers), bind(C, name="offze_queue_free") :: c_queue_free
    procedure(takes_pointer), bind(C, name="offze_queue_trim") :: c_trim
    procedure(takes_2_pointers), bind(C, name="offze_queue_copy_region") :: c_copy_region
    procedure(takes_pointer), bind(C, name="offze_memory_unpin") :: c_unpin
    procedure(takes_2_pointers), bind(C, name="offze_device_get_free_memory") :: c_get_free_memory

    interface
        integer(c_int) function c_pin(device, memory, bytes) bind(C, name="offze_memory_pin")
            import
            type(c_ptr), value :: device, memory
            integer(c_size_t), value :: bytes
        end function

        integer(c_int) function c_alloc(device, kind, bytes, memory) &
            bind(C, name="offze_memory_alloc")
            import
            type(c_ptr), value :: device
            integer(c_int), value :: kind
            integer(c_size_t), value :: bytes
            type(c_ptr), intent(inout) :: memory
        end function

        integer(c_int) function c_prefetch(queue, memory, bytes) &
            bind(C, name="offze_queue_prefetch_memory")
            import
            type(c_ptr), value :: queue, memory
            integer(c_size_t), value :: bytes
        end function

        integer(c_int) function c_copy(queue, to, from, bytes) bind(C, name="offze_queue_copy")
            import
            type(c_ptr), value :: queue, to, from
            integer(c_size_t), value :: bytes
        end function

        integer(c_int) function c_copy_and_wait(queue, to, from, bytes) &
            bind(C, name="offze_queue_copy_and_wait")
            import
            type(c_ptr), value :: queue, to, from
            integer(c_size_t), value :: bytes
        end function

        integer(c_int) function c_fill(queue, to, element, element_size, count) &
            bind(C, name="offze_queue_fill")
            import
            type(c_ptr), value :: queue, to, element
            integer(c_size_t), value :: element_size, count
        end function
    end interface

contains

    integer function offze_memory_alloc(device, kind, bytes, memory) result(status)
        type(offze_device), intent(in) :: device
        class(*), intent(in) :: kind
        integer(c_size_t), intent(in) :: bytes
        type(c_ptr), intent(out) :: memory
        memory = c_null_ptr
        status = told("offze_memory_alloc", c_alloc(device%handle, to_int(kind), bytes, memory))
    end function

    integer function offze_memory_free(memory) result(status)
        type(c_ptr), intent(in) :: memory
        status = told("offze_memory_free", c_free(memory))
    end function

    integer function offze_memory_pin(device, memory, bytes) result(status)
        type(offze_device), intent(in) :: device
        type(c_ptr), intent(in) :: memory
        integer(c_size_t), intent(in) :: bytes
        status = told("offze_memory_pin", c_pin(device%handle, memory, bytes))
    end function

    integer function offze_memory_unpin(memory) result(status)
        type(c_ptr), intent(in) :: memory
        status = told("offze_memory_unpin", c_unpin(memory))
    end function

    integer function offze_device_get_free_memory(device, bytes) result(status)
        type(offze_device), intent(in) :: device
        integer(c_size_t), target, intent(out) :: bytes
        status = c_get_free_memory(device%handle, c_loc(bytes))
        status = told("offze_device_get_free_memory", status)
    end function

    integer function offze_queue_alloc(queue, bytes, memory) result(status)
        type(offze_queue), intent(in) :: queue
        integer(c_size_t), intent(in) :: bytes
        type(c_ptr), intent(out) :: memory
        memory = c_null_ptr
        status = told("offze_queue_alloc", c_queue_alloc(queue%handle, bytes, memory))
    end function

    integer function offze_queue_free(queue, memory) result(status)
        type(offze_queue), intent(in) :: queue
        type(c_ptr), intent(in) :: memory
        status = told("offze_queue_free", c_queue_free(queue%handle, memory))
    end function

    integer function offze_queue_trim(queue) result(status)
        type(offze_queue), intent(in) :: queue
        status = told("offze_queue_trim", c_trim(queue%handle))
    end function

    integer function offze_queue_prefetch_memory(queue, memory, bytes) result(status)
        type(offze_queue), intent(in) :: queue
        type(c_ptr), value :: memory
        integer(c_size_t), intent(in) :: bytes
        status = told("offze_queue_prefetch_memory", c_prefetch(queue%handle, memory, bytes))
    end function

    integer function offze_queue_copy(queue, to, from, bytes) result(status)
        type(offze_queue), intent(in) :: queue
        type(c_ptr), value, target :: to, from
        integer(c_size_t), intent(in) :: bytes
        status = told("offze_queue_copy", c_copy(queue%handle, to, from, bytes))
    end function

    integer function offze_queue_copy_and_wait(queue, to, from, bytes) result(status)
        type(offze_queue), intent(in) :: queue
        type(c_ptr), value, target :: to, from
        integer(c_size_t), intent(in) :: bytes
        status = told("offze_queue_copy_and_wait", c_copy_and_wait(queue%handle, to, from, bytes))
    end function

    integer function offze_queue_fill(queue, to, element, count) result(status)
        type(offze_queue), intent(in) :: queue
        type(c_ptr), value, target :: to
        class(*), target, intent(in) :: element
        integer(c_size_t), intent(in) :: count
        type(offze_type) :: type
        type = offze_type_of(element)
        status = c_fill(queue%handle, to, address_of(element), type%size, count)
        status = told("offze_queue_fill", status)
    end function

    type(offze_place) function place_in(memory, shape, offset) result(place)
        class(offze_memory), intent(in) :: memory
        type(offze_range), intent(in), optional :: shape, offset
        select type (memory)
        class is (offze_buffer)
            place%c%buffer = memory%handle
        class default
            place%c%pointer = memory%handle
        end select
        if (present(shape)) place%c%shape = shape
        if (present(offset)) place%c%offset = offset
    end function

    integer function offze_queue_copy_region(queue, type, range, to, from) result(status)
        type(offze_queue), intent(in) :: queue
        type(offze_type), intent(in) :: type
        type(offze_range), intent(in) :: range
        type(offze_place), intent(in) :: to, from
        character(:), allocatable, target :: storage
        type(c_region), target :: region
        region%struct_size = c_sizeof(region)
        region%type = type_to_c(storage, type)
        region%range = range
        region%to = to%c
        region%from = from%c
        status = told("offze_queue_copy_region", c_copy_region(queue%handle, c_loc(region)))
    end function
end module
