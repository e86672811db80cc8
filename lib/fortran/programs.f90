! Programs, kernels and launches.
module ofz_programs
    use ofz_arguments
    use ofz_arrays
    use ofz_binding
    use ofz_descriptors
    use ofz_devices
    use ofz_errors
    use ofz_queues
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_program, offze_program_load, offze_program_create, offze_program_destroy
    public :: offze_program_get_embedded, offze_program_build, offze_program_set_constant
    public :: offze_kernel, offze_program_find_kernel, offze_kernel_get_max_group_size
    public :: offze_nd_range, offze_queue_launch, offze_queue_launch_embedded
    public :: offze_kernel_resources, offze_kernel_get_resources
    public :: offze_program_get_table, set_table

    type, bind(C) :: offze_program
        type(c_ptr) :: handle = c_null_ptr
    end type

    type :: offze_kernel
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(C) :: offze_kernel_resources
        integer(c_size_t) :: struct_size = 0, sub_group_size = 0, registers = 0, spill_bytes = 0
        integer(c_size_t) :: private_bytes = 0, local_bytes = 0, max_group_size = 0
        integer(c_size_t) :: preferred_group_size = 0
    end type

    ! Build it with offze_nd_range(global=offze_range(...), local=...).
    type :: offze_nd_range
        type(offze_range) :: global
        type(offze_range) :: local = offze_range(), offset = offze_range()
        logical :: pad = .false.
        character(63) :: label = ""
        type(offze_event), pointer :: event => null()
    end type

    abstract interface
        integer(c_int) function launches(queue, kernel, range, args, count) bind(C)
            import
            type(c_ptr), value :: queue, kernel
            type(c_nd_range), target, intent(in) :: range
            type(c_arg), target, intent(in) :: args(*)
            integer(c_size_t), value :: count
        end function
    end interface

    procedure(makes_from_pointer), bind(C, name="offze_program_load") :: c_load
    procedure(makes_from_size), bind(C, name="offze_program_create") :: c_create
    procedure(takes_pointer), bind(C, name="offze_program_destroy") :: c_destroy
    procedure(makes_from_pointer), bind(C, name="offze_program_get_embedded") :: c_get_embedded
    procedure(takes_2_pointers), bind(C, name="offze_program_build") :: c_build
    procedure(makes_from_2_pointers), bind(C, name="offze_program_find_kernel") :: c_find_kernel
    procedure(takes_3_pointers), bind(C, name="offze_kernel_get_max_group_size") :: c_max_group
    procedure(takes_3_pointers), bind(C, name="offze_kernel_get_resources") :: c_get_resources
    procedure(launches), bind(C, name="offze_queue_launch") :: c_launch
    procedure(launches), bind(C, name="offze_queue_launch_embedded") :: c_launch_embedded

    interface
        integer(c_int) function c_set_constant(program, id, value, size) &
            bind(C, name="offze_program_set_constant")
            import
            type(c_ptr), value :: program, value
            integer(c_int32_t), value :: id
            integer(c_size_t), value :: size
        end function

        integer(c_int) function c_get_table(program, device, name, memory, bytes) &
            bind(C, name="offze_program_get_table")
            import
            type(c_ptr), value :: program, device, name
            type(c_ptr), intent(inout) :: memory
            integer(c_size_t), intent(inout) :: bytes
        end function

        integer(c_int) function c_set_table(queue, program, name, from, bytes) &
            bind(C, name="offze_queue_set_table")
            import
            type(c_ptr), value :: queue, program, name, from
            integer(c_size_t), value :: bytes
        end function
    end interface

contains

    integer function offze_program_load(path, program) result(status)
        character(*), intent(in) :: path
        type(offze_program), intent(out) :: program
        character(:), allocatable, target :: storage
        status = told("offze_program_load", c_load(to_c(storage, path), program%handle))
    end function

    integer function offze_program_create(bytes, program) result(status)
        integer(c_int8_t), contiguous, target, intent(in) :: bytes(:)
        type(offze_program), intent(out) :: program
        type(variable) :: it
        status = told("offze_program_create", describe(descriptor_of(bytes), it))
        if (status /= OFFZE_OK) return
        status = told("offze_program_create", c_create(it%address, it%bytes, program%handle))
    end function

    ! For generated stubs, with the address of an offze_embedded_program.
    integer function offze_program_get_embedded(embedded, program) result(status)
        type(c_ptr), value :: embedded
        type(offze_program), intent(out) :: program
        status = told("offze_program_get_embedded", c_get_embedded(embedded, program%handle))
    end function

    integer function offze_program_destroy(program) result(status)
        type(offze_program), intent(in) :: program
        status = told("offze_program_destroy", c_destroy(program%handle))
    end function

    integer function offze_program_build(program, device) result(status)
        type(offze_program), intent(in) :: program
        type(offze_device), intent(in) :: device
        status = told("offze_program_build", c_build(program%handle, device%handle))
    end function

    integer function offze_program_set_constant(program, id, value) result(status)
        type(offze_program), intent(in) :: program
        class(*), intent(in) :: id
        class(*), target, intent(in) :: value
        type(offze_type) :: type
        type = offze_type_of(value)
        status = c_set_constant(program%handle, to_int(id), address_of(value), type%size)
        status = told("offze_program_set_constant", status)
    end function

    integer function offze_program_get_table(program, device, name, memory, bytes) result(status)
        type(offze_program), intent(in) :: program
        type(offze_device), intent(in) :: device
        character(*), intent(in) :: name
        type(c_ptr), intent(out) :: memory
        integer(c_size_t), intent(out) :: bytes
        character(:), allocatable, target :: storage
        memory = c_null_ptr
        bytes = 0
        status = c_get_table(program%handle, device%handle, to_c(storage, name), memory, bytes)
        status = told("offze_program_get_table", status)
    end function

    integer function set_table(queue, program, name, from) result(status)
        type(offze_queue), intent(in) :: queue
        type(offze_program), intent(in) :: program
        character(*), intent(in) :: name
        type(c_descriptor), intent(in) :: from
        character(:), allocatable, target :: storage
        type(variable) :: it
        status = told("offze_queue_set_table", describe(from, it))
        if (status /= OFFZE_OK) return
        status = c_set_table(queue%handle, program%handle, to_c(storage, name), it%address, &
                             it%bytes)
        status = told("offze_queue_set_table", status)
    end function

    integer function offze_program_find_kernel(program, name, kernel) result(status)
        type(offze_program), intent(in) :: program
        character(*), intent(in) :: name
        type(offze_kernel), intent(out) :: kernel
        character(:), allocatable, target :: storage
        status = c_find_kernel(program%handle, to_c(storage, name), kernel%handle)
        status = told("offze_program_find_kernel", status)
    end function

    integer function offze_kernel_get_max_group_size(kernel, device, size) result(status)
        type(offze_kernel), intent(in) :: kernel
        type(offze_device), intent(in) :: device
        class(*), intent(inout) :: size
        integer(c_size_t), target :: found
        found = 0
        status = c_max_group(kernel%handle, device%handle, c_loc(found))
        status = told("offze_kernel_get_max_group_size", status)
        status = set_integer(size, found, status)
    end function

    integer function offze_kernel_get_resources(kernel, device, resources) result(status)
        type(offze_kernel), intent(in) :: kernel
        type(offze_device), intent(in) :: device
        type(offze_kernel_resources), target, intent(out) :: resources
        resources%struct_size = c_sizeof(resources)
        status = c_get_resources(kernel%handle, device%handle, c_loc(resources))
        status = told("offze_kernel_get_resources", status)
    end function

    integer function offze_queue_launch(queue, kernel, range, args) result(status)
        type(offze_queue), intent(in) :: queue
        type(offze_kernel), intent(in) :: kernel
        type(offze_nd_range), intent(in) :: range
        type(offze_arg), intent(in) :: args(:)
        status = launch_with(c_launch, queue, kernel%handle, range, args)
        status = told("offze_queue_launch", status)
    end function

    ! For generated stubs, with the address of an offze_embedded_kernel.
    integer function offze_queue_launch_embedded(queue, kernel, range, args) result(status)
        type(offze_queue), intent(in) :: queue
        type(c_ptr), value :: kernel
        type(offze_nd_range), intent(in) :: range
        type(offze_arg), intent(in) :: args(:)
        status = launch_with(c_launch_embedded, queue, kernel, range, args)
    end function

    integer function launch_with(launch, queue, kernel, range, args) result(status)
        procedure(launches) :: launch
        type(offze_queue), intent(in) :: queue
        type(c_ptr), value :: kernel
        type(offze_nd_range), intent(in) :: range
        type(offze_arg), target, intent(in) :: args(:)
        character(:), allocatable, target :: storage
        type(c_arg) :: c_args(size(args))
        type(c_nd_range) :: c
        c%struct_size = c_sizeof(c)
        c%global = range%global
        c%local = range%local
        c%offset = range%offset
        c%pad = range%pad
        if (range%label /= "") c%label = to_c(storage, range%label)
        if (associated(range%event)) c%event = c_loc(range%event%handle)
        status = args_to_c(args, c_args)
        if (status == OFFZE_OK) &
            status = launch(queue%handle, kernel, c, c_args, size(args, kind=c_size_t))
    end function
end module
