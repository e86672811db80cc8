! The rest of each set function in gfortran.f90, which differ only in their type.
type(offze_queue), intent(in) :: queue(..)
type(offze_program), intent(in) :: program
character(*), intent(in) :: name
select rank (queue)
rank (0)
    status = told("offze_queue_set_table", check_not_component(from))
    if (status == OFFZE_OK) status = set_table(queue, program, name, descriptor_of(from))
rank default
    status = fail(OFFZE_ERROR_ARGUMENT_TYPE, "the first argument must be one offze_queue")
    status = told("offze_queue_set_table", status)
end select
