! The rest of each map function in maps.f90, which differ only in their type.
type(offze_buffer), intent(in) :: buffer
class(*), intent(in) :: access
type(c_ptr) :: address
integer(c_size_t) :: extents(3)
status = map_as(buffer, access, element, rank(host), address, extents)
if (status /= OFFZE_OK) return
select rank (host)
rank (1)
    call c_f_pointer(address, host, extents(:1))
rank (2)
    call c_f_pointer(address, host, extents(:2))
rank (3)
    call c_f_pointer(address, host, extents)
end select
