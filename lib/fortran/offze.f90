! offze for Fortran. Each function does what the C function of its name does, and returns the same
! status. What C puts in a descriptor, or lets be NULL, comes last and is optional.
module offze
    use ofz_arguments, only: offze_arg, offze_local, offze_reference, offze_use, offze_value
    use ofz_arrays, only: offze_type, offze_type_of
    use ofz_buffers
    use ofz_calls
    use ofz_constants
    use ofz_devices
    use ofz_embedding
    use ofz_errors
    use ofz_graphs
    use ofz_maps
    use ofz_memory
    use ofz_programs
    use ofz_queues
    use ofz_ranges
    implicit none (type, external)
    private :: check_element
end module
