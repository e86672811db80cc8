! The structs of the C headers, field for field. Users never see them.
module ofz_structs
    use, intrinsic :: iso_c_binding
    use ofz_ranges
    implicit none (type, external)

    enum, bind(C)
        enumerator :: OFFZE_ARG_NONE, OFFZE_ARG_BUFFER, OFFZE_ARG_POINTER, OFFZE_ARG_VALUE
        enumerator :: OFFZE_ARG_LOCAL, OFFZE_ARG_REFERENCE
    end enum

    type, bind(C) :: c_site
        type(c_ptr) :: file = c_null_ptr
        integer(c_int) :: line = 0
    end type

    type, bind(C) :: c_type
        type(c_ptr) :: name = c_null_ptr
        integer(c_size_t) :: size = 0
        integer(c_int) :: kind = 0
        logical(c_bool) :: is_const = .false.
    end type

    type, bind(C) :: c_error
        integer(c_int) :: status
        integer(c_int32_t) :: ze_result
        type(c_site) :: site
        type(c_ptr) :: message
    end type

    type, bind(C) :: c_device_info
        type(c_ptr) :: name, selector
        integer(c_int) :: backend
        logical(c_bool) :: is_gpu, has_copy_engine, has_in_order_lists, has_shared_memory
        integer(c_int32_t) :: vendor_id, device_id, api_major, api_minor, features, compute_units
        type(c_ptr) :: parent
        integer(c_size_t) :: sub_device_count, memory_bytes, max_allocation_bytes
        integer(c_size_t) :: local_memory_bytes, max_argument_bytes, max_group_size
        integer(c_size_t) :: max_group_extent(3), max_group_count(3)
        real(c_double) :: timer_resolution
        integer(c_int32_t) :: driver_version
        logical(c_bool) :: has_counter_events, has_list_append, has_mutable_lists
        logical(c_bool) :: has_copy_offload, has_host_import, has_large_allocations
        integer(c_int32_t) :: sub_group_size_count, sub_group_sizes(8)
        integer(c_int32_t) :: core_count, max_items_per_core
        integer(c_int32_t) :: clock_mhz, memory_clock_mhz, memory_bus_bits
        integer(c_size_t) :: cache_bytes
        integer(c_int8_t) :: uuid(16)
        logical(c_bool) :: is_integrated, has_ecc, shares_concurrently
    end type

    type, bind(C) :: c_queue_desc
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(c_ptr) :: device = c_null_ptr, name = c_null_ptr
        integer(c_int) :: priority = 0
    end type

    type, bind(C) :: c_buffer_desc
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(c_type) :: type
        type(offze_range) :: range
        type(c_ptr) :: host = c_null_ptr, device_memory = c_null_ptr, name = c_null_ptr
    end type

    type, bind(C) :: c_sub_buffer_desc
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(offze_range) :: range, offset
        type(c_ptr) :: name = c_null_ptr
    end type

    type, bind(C) :: c_buffer_info
        integer(c_int64_t) :: id
        type(c_ptr) :: name
        type(c_site) :: site
        type(c_type) :: type
        type(offze_range) :: range
        integer(c_size_t) :: bytes
        type(c_ptr) :: host, parent
        integer(c_size_t) :: offset
        type(c_ptr) :: device_memory
    end type

    type, bind(C) :: c_place
        type(c_ptr) :: buffer = c_null_ptr, pointer = c_null_ptr
        type(offze_range) :: shape, offset
    end type

    type, bind(C) :: c_region
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(c_type) :: type
        type(offze_range) :: range
        type(c_place) :: to, from
    end type

    type, bind(C) :: c_nd_range
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(offze_range) :: global, local, offset
        logical(c_bool) :: pad = .false., sealed = .false.
        type(c_ptr) :: label = c_null_ptr, event = c_null_ptr
    end type

    type, bind(C) :: c_arg
        integer(c_int) :: kind = OFFZE_ARG_NONE
        integer(c_int16_t) :: type = 0, access = 0
        integer(c_size_t) :: size = 0
        type(c_ptr) :: data = c_null_ptr
    end type

    type, bind(C) :: c_task
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(c_funptr) :: function = c_null_funptr
        type(c_ptr) :: name = c_null_ptr
        logical(c_bool) :: checked = .false.
        type(c_type) :: result_type
        type(c_ptr) :: result = c_null_ptr
    end type

    ! OFFZE_ALL, which stands for a count that is left out.
    integer(c_size_t), parameter, private :: all_elements = ibset(0_c_size_t, 63)

    type, bind(C) :: c_reduction
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(c_type) :: type
        integer(c_int) :: operation = 0
        type(c_arg) :: x, y
        integer(c_size_t) :: count = all_elements
        type(c_ptr) :: result = c_null_ptr
        type(c_arg) :: device_result
    end type

    type, bind(C) :: c_scan
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(c_type) :: type
        integer(c_int) :: operation = 0
        type(c_arg) :: from, to
        integer(c_size_t) :: count = all_elements
        logical(c_bool) :: exclusive = .false.
    end type

    type, bind(C) :: c_sort
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(c_type) :: type
        type(c_arg) :: keys, values
        integer(c_size_t) :: value_size = 0, count = all_elements
        logical(c_bool) :: descending = .false.
        integer(c_int) :: key_bits = 0
    end type

    type, bind(C) :: c_selection
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(c_type) :: type
        type(c_arg) :: from, flags
        integer(c_size_t) :: flag_size = 0
        type(c_arg) :: to
        integer(c_size_t) :: count = all_elements
        type(c_ptr) :: result = c_null_ptr
        type(c_arg) :: device_result
    end type

    type, bind(C) :: c_region_reduction
        integer(c_size_t) :: struct_size = 0
        type(c_site) :: site
        type(c_type) :: type
        integer(c_int) :: operation = 0
        type(c_arg) :: x, y
        type(offze_range) :: shape, offset, range
        type(c_ptr) :: result = c_null_ptr
        type(c_arg) :: device_result
        type(c_ptr) :: location = c_null_ptr
        type(c_arg) :: device_location
    end type
end module
