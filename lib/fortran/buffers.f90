module ofz_buffers
    use ofz_arrays
    use ofz_binding
    use ofz_descriptors
    use ofz_errors
    use ofz_queues
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_memory, offze_pointer, offze_buffer, offze_buffer_info, offze_buffer_get_info
    public :: offze_buffer_create_sub, offze_buffer_destroy
    public :: offze_buffer_discard, offze_queue_prefetch, offze_queue_write_back
    public :: offze_queue_copy_buffer, offze_queue_fill_buffer
    public :: buffer_at, create_over, create_of_type, check_element, bounds_of

    ! What a kernel, task, reduction or region takes: a buffer, or offze_pointer(address).
    type, abstract :: offze_memory
        type(c_ptr) :: handle = c_null_ptr
        ! Without a pointer component, gfortran assumes that a call cannot keep or write through the
        ! address in `handle`, and optimizes away the caller's reads of what the device wrote.
        integer, pointer, private :: escapes => null()
    end type

    ! Tells a buffer from another variable where a dummy must be type(*).
    integer(c_int64_t), parameter :: buffer_mark = transfer("offzebuf", 0_c_int64_t)

    ! The library knows of three dimensions, and of no lower bounds.
    type, extends(offze_memory) :: offze_buffer
        integer(c_int64_t), private :: mark = buffer_mark
        integer, private :: rank = 0
        integer(c_size_t), private :: extents(max_rank) = 1, lower(max_rank) = 1
    end type

    type, extends(offze_memory) :: offze_pointer
    end type

    type :: offze_buffer_info
        integer(c_int64_t) :: id = 0
        type(offze_type) :: type
        type(offze_range) :: range
        integer(c_size_t) :: bytes = 0, offset = 0
    end type

    procedure(makes_from_pointer), bind(C, name="offze_buffer_create") :: c_create
    procedure(makes_from_2_pointers), bind(C, name="offze_buffer_create_sub") :: c_create_sub
    procedure(takes_pointer), bind(C, name="offze_buffer_destroy") :: c_destroy
    procedure(gets_pointer), bind(C, name="offze_buffer_get_info") :: c_get_info
    procedure(takes_pointer), bind(C, name="offze_buffer_discard") :: c_discard
    procedure(takes_2_pointers), bind(C, name="offze_queue_prefetch") :: c_prefetch
    procedure(takes_2_pointers), bind(C, name="offze_queue_write_back") :: c_write_back
    procedure(takes_3_pointers), bind(C, name="offze_queue_copy_buffer") :: c_copy
    procedure(takes_3_pointers), bind(C, name="offze_queue_fill_buffer") :: c_fill

contains

    ! Clears the buffer, as intent(out) would.
    integer function buffer_at(address, buffer) result(status)
        type(c_ptr), intent(in) :: address
        type(offze_buffer), pointer, intent(out) :: buffer
        call c_f_pointer(address, buffer)
        if (buffer%mark == buffer_mark) then
            buffer = offze_buffer()
            status = OFFZE_OK
        else
            status = fail(OFFZE_ERROR_ARGUMENT_TYPE, "the first argument must be one offze_buffer")
        end if
    end function

    integer function create_over(buffer, array, name, read_only, unsigned, lower) result(status)
        type(offze_buffer), intent(out) :: buffer
        type(c_descriptor), intent(in) :: array
        character(*), intent(in), optional :: name
        logical, intent(in) :: read_only, unsigned
        type(c_descriptor), intent(in), optional :: lower
        type(variable) :: it
        type(offze_range) :: range
        integer(c_size_t) :: folded(3), bounds(max_rank)
        bounds = 1
        status = describe(array, it)
        if (status == OFFZE_OK .and. present(lower)) status = get_lower(lower, it%rank, bounds)
        if (told("offze_buffer_create", status) /= OFFZE_OK) return
        folded = [it%extents(:2), product(it%extents(3:))]
        range = offze_range(folded(:min(max(it%rank, 1), 3)))
        status = create_of_type(buffer, type_in(array, unsigned), range, name, read_only, &
                                it%address)
        buffer%rank = it%rank
        buffer%extents = it%extents
        buffer%lower = bounds
    end function

    ! The bounds of a pointer of this rank to the buffer.
    integer function bounds_of(buffer, rank, extents, bounds) result(status)
        type(offze_buffer), intent(in) :: buffer
        integer, intent(in) :: rank
        integer(c_size_t), intent(out) :: extents(max_rank), bounds(max_rank)
        type(offze_buffer_info) :: info
        character(80) :: message
        info = offze_buffer_get_info(buffer)
        status = OFFZE_OK
        extents = 1
        bounds = 1
        if (rank == buffer%rank) then
            extents = buffer%extents
            bounds = buffer%lower
        else if (rank == 1 .or. info%id == 0) then
            extents(1) = product(info%range%extent(:info%range%dims))
        else if (rank == info%range%dims) then
            extents(:rank) = info%range%extent(:rank)
        else
            write (message, "(*(g0))") "the buffer has rank ", &
                max(buffer%rank, int(info%range%dims)), " and the pointer has rank ", rank
            status = fail(OFFZE_ERROR_INVALID_RANGE, message)
        end if
    end function

    integer function create_of_type(buffer, type, range, name, read_only, host, device_memory) &
        result(status)
        type(offze_buffer), intent(out) :: buffer
        type(offze_type), intent(in) :: type
        type(offze_range), intent(in) :: range
        character(*), intent(in), optional :: name
        class(*), intent(in), optional :: read_only
        type(c_ptr), target, intent(in), optional :: host, device_memory
        character(:), allocatable, target :: name_storage, type_storage
        type(c_buffer_desc), target :: desc
        desc%struct_size = c_sizeof(desc)
        desc%type = type_to_c(type_storage, type)
        desc%type%is_const = is_true(read_only)
        desc%range = range
        desc%name = to_c(name_storage, name)
        if (present(host)) desc%host = host
        if (present(device_memory)) desc%device_memory = device_memory
        status = told("offze_buffer_create", c_create(c_loc(desc), buffer%handle))
    end function

    integer function offze_buffer_create_sub(buffer, parent, range, offset, name) result(status)
        type(offze_buffer), intent(out) :: buffer
        type(offze_buffer), intent(in) :: parent
        type(offze_range), intent(in) :: range
        type(offze_range), intent(in), optional :: offset
        character(*), intent(in), optional :: name
        character(:), allocatable, target :: storage
        type(c_sub_buffer_desc), target :: desc
        desc%struct_size = c_sizeof(desc)
        desc%range = range
        if (present(offset)) desc%offset = offset
        desc%name = to_c(storage, name)
        status = c_create_sub(parent%handle, c_loc(desc), buffer%handle)
        status = told("offze_buffer_create_sub", status)
    end function

    integer function offze_buffer_destroy(buffer) result(status)
        type(offze_buffer), intent(in) :: buffer
        status = told("offze_buffer_destroy", c_destroy(buffer%handle))
    end function

    ! All zeros for a null buffer.
    type(offze_buffer_info) function offze_buffer_get_info(buffer) result(info)
        type(offze_buffer), intent(in) :: buffer
        type(c_buffer_info), pointer :: c
        character(:), allocatable :: type_name
        if (.not. c_associated(buffer%handle)) return
        call c_f_pointer(c_get_info(buffer%handle), c)
        call from_c(c%type%name, type_name)
        info%id = c%id
        info%type = offze_type(type_name, c%type%size, c%type%kind)
        info%range = c%range
        info%bytes = c%bytes
        info%offset = c%offset
    end function

    integer function offze_buffer_discard(buffer) result(status)
        type(offze_buffer), intent(in) :: buffer
        status = told("offze_buffer_discard", c_discard(buffer%handle))
    end function

    integer function offze_queue_prefetch(queue, buffer) result(status)
        type(offze_queue), intent(in) :: queue
        type(offze_buffer), intent(in) :: buffer
        status = told("offze_queue_prefetch", c_prefetch(queue%handle, buffer%handle))
    end function

    integer function offze_queue_write_back(queue, buffer) result(status)
        type(offze_queue), intent(in) :: queue
        type(offze_buffer), intent(in) :: buffer
        status = told("offze_queue_write_back", c_write_back(queue%handle, buffer%handle))
    end function

    integer function offze_queue_copy_buffer(queue, to, from) result(status)
        type(offze_queue), intent(in) :: queue
        type(offze_buffer), intent(in) :: to, from
        status = told("offze_queue_copy_buffer", c_copy(queue%handle, to%handle, from%handle))
    end function

    ! Fails with ARGUMENT_TYPE unless the element is of the buffer's type.
    integer function offze_queue_fill_buffer(queue, to, element) result(status)
        type(offze_queue), intent(in) :: queue
        type(offze_buffer), intent(in) :: to
        class(*), target, intent(in) :: element
        status = told("offze_queue_fill_buffer", check_element(to, element))
        if (status /= OFFZE_OK) return
        status = c_fill(queue%handle, to%handle, address_of(element))
        status = told("offze_queue_fill_buffer", status)
    end function

    ! Fails unless the variable can stand for an element. The library refuses a null buffer.
    integer function check_element(buffer, element) result(status)
        type(offze_buffer), intent(in) :: buffer
        class(*), intent(in) :: element
        type(offze_buffer_info) :: info
        type(offze_type) :: given
        character(200) :: message
        info = offze_buffer_get_info(buffer)
        given = offze_type_of(element)
        status = OFFZE_OK
        if (info%id == 0 .or. are_alike(given, info%type)) return
        write (message, "(*(g0))") "the buffer holds ", trim(info%type%name), " of ", &
            info%type%size, " bytes, not ", trim(given%name), " of ", given%size
        status = fail(OFFZE_ERROR_ARGUMENT_TYPE, message)
    end function

    pure logical function are_alike(a, b)
        type(offze_type), intent(in) :: a, b
        are_alike = a%size == b%size .and. (any([a%kind, b%kind] == OFFZE_TYPE_OTHER) .or. &
                                            count([a%kind, b%kind] == OFFZE_TYPE_FLOAT) /= 1)
    end function
end module
