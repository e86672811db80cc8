! The rest of each map function in maps.f90, which differ only in their type.
type(offze_buffer), intent(in) :: buffer
class(*), intent(in) :: access
type(*), target, intent(in), optional :: lower(:)
type(c_descriptor), allocatable :: bounds
type(c_ptr) :: address
integer(c_size_t) :: n(max_rank), l(max_rank), u(max_rank)
if (present(lower)) bounds = descriptor_of(lower)
status = map_as(buffer, access, element, rank(host), address, n, l, bounds)
if (status /= OFFZE_OK) return
call c_f_pointer(address, flat, [product(n)])
u = l + n - 1
select rank (host)
rank (1)
    host(l(1):u(1)) => flat
rank (2)
    host(l(1):u(1), l(2):u(2)) => flat
rank (3)
    host(l(1):u(1), l(2):u(2), l(3):u(3)) => flat
rank (4)
    host(l(1):u(1), l(2):u(2), l(3):u(3), l(4):u(4)) => flat
rank (5)
    host(l(1):u(1), l(2):u(2), l(3):u(3), l(4):u(4), l(5):u(5)) => flat
rank (6)
    host(l(1):u(1), l(2):u(2), l(3):u(3), l(4):u(4), l(5):u(5), l(6):u(6)) => flat
rank (7)
    host(l(1):u(1), l(2):u(2), l(3):u(3), l(4):u(4), l(5):u(5), l(6):u(6), l(7):u(7)) => flat
end select
