! offze for Fortran. Each function does what the C function of its name does, and returns the same
! status. What C puts in a descriptor, or lets be NULL, comes last and is optional.
module offze
    use ofz_algorithms
    use ofz_arguments
    use ofz_arrays, only: offze_type, offze_type_of
    use ofz_buffers
    use ofz_calls
    use ofz_constants
    use ofz_devices
    use ofz_embedding
    use ofz_errors
    use ofz_gfortran
    use ofz_graphs
    use ofz_interop
    use ofz_maps
    use ofz_memory
    use ofz_programs
    use ofz_queues
    use ofz_ranges
    implicit none (type, external)
    private :: args_to_c, bounds_of, buffer_at, check_element, create_of_type, create_over
    private :: element_type, memory_to_c, set_table, told
end module
