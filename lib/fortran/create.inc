! The rest of each create function in gfortran.f90, which differ only in their type.
type(offze_buffer), intent(inout) :: buffer(..)
character(*), intent(in), optional :: name
class(*), intent(in), optional :: read_only, unsigned
type(*), target, intent(in), optional :: lower(:)
type(c_descriptor), allocatable :: bounds
if (present(lower)) bounds = descriptor_of(lower)
select rank (buffer)
rank (0)
    status = check_not_component(array)
    if (told("offze_buffer_create", status) /= OFFZE_OK) return
    status = create_over(buffer, descriptor_of(array), name, is_true(read_only), &
                         is_true(unsigned), bounds)
rank default
    status = fail(OFFZE_ERROR_ARGUMENT_TYPE, "the first argument must be one offze_buffer")
    status = told("offze_buffer_create", status)
end select
