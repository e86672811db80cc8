module ofz_devices
    use ofz_binding
    use ofz_errors
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_device, offze_device_info, offze_device_select, offze_device_select_for_rank
    public :: offze_device_count, offze_device_get, offze_device_get_sub_device
    public :: offze_device_get_info

    type :: offze_device
        type(c_ptr) :: handle = c_null_ptr
    end type

    type :: offze_device_info
        character(256) :: name = ""
        character(32) :: selector = ""
        integer :: backend = OFFZE_BACKEND_GENERIC, features = 0
        logical :: is_gpu = .false., has_copy_engine = .false., has_shared_memory = .false.
        integer :: compute_units = 0, sub_device_count = 0, max_group_size = 0
        integer(c_size_t) :: memory_bytes = 0, max_allocation_bytes = 0, local_memory_bytes = 0
        integer :: sub_group_size_count = 0, sub_group_sizes(8) = 0
    end type

    procedure(makes_from_pointer), bind(C, name="offze_device_select") :: c_select
    procedure(makes_from_size), bind(C, name="offze_device_get_sub_device") :: c_get_sub_device
    procedure(takes_pointer), bind(C, name="offze_device_count") :: c_count
    procedure(gets_pointer), bind(C, name="offze_device_get_info") :: c_get_info

    interface
        integer(c_int) function c_select_for_rank(local_rank, device) &
            bind(C, name="offze_device_select_for_rank")
            import
            integer(c_int), value :: local_rank
            type(c_ptr), intent(inout) :: device
        end function

        integer(c_int) function c_get(index, device) bind(C, name="offze_device_get")
            import
            integer(c_size_t), value :: index
            type(c_ptr), intent(inout) :: device
        end function
    end interface

contains

    integer function offze_device_select(device, selector) result(status)
        type(offze_device), intent(out) :: device
        character(*), intent(in), optional :: selector
        character(:), allocatable, target :: storage
        status = told("offze_device_select", c_select(to_c(storage, selector), device%handle))
    end function

    integer function offze_device_select_for_rank(local_rank, device) result(status)
        class(*), intent(in) :: local_rank
        type(offze_device), intent(out) :: device
        status = c_select_for_rank(to_int(local_rank), device%handle)
        status = told("offze_device_select_for_rank", status)
    end function

    integer function offze_device_count(count) result(status)
        class(*), intent(inout) :: count
        integer(c_size_t), target :: found
        found = 0
        status = told("offze_device_count", c_count(c_loc(found)))
        status = set_integer(count, found, status)
    end function

    ! Devices count from 0, as in a selector.
    integer function offze_device_get(index, device) result(status)
        class(*), intent(in) :: index
        type(offze_device), intent(out) :: device
        status = told("offze_device_get", c_get(int(to_int(index), c_size_t), device%handle))
    end function

    integer function offze_device_get_sub_device(device, index, sub_device) result(status)
        type(offze_device), intent(in) :: device
        class(*), intent(in) :: index
        type(offze_device), intent(out) :: sub_device
        status = c_get_sub_device(device%handle, int(to_int(index), c_size_t), sub_device%handle)
        status = told("offze_device_get_sub_device", status)
    end function

    ! All blank for a null device.
    type(offze_device_info) function offze_device_get_info(device) result(info)
        type(offze_device), intent(in) :: device
        type(c_device_info), pointer :: c
        character(:), allocatable :: name, selector
        info = offze_device_info()
        if (.not. c_associated(device%handle)) return
        call c_f_pointer(c_get_info(device%handle), c)
        call from_c(c%name, name)
        call from_c(c%selector, selector)
        info = offze_device_info(name, selector, c%backend, c%features, c%is_gpu, &
                                 c%has_copy_engine, c%has_shared_memory, c%compute_units, &
                                 int(c%sub_device_count), int(c%max_group_size), c%memory_bytes, &
                                 c%max_allocation_bytes, c%local_memory_bytes, &
                                 c%sub_group_size_count, c%sub_group_sizes)
    end function
end module
