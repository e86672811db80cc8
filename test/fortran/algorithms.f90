! The device-wide algorithms, against Fortran's own intrinsics.
module algorithm_tests
    use checks
    implicit none

contains

    subroutine algorithms_take_their_buffers_types() bind(C)
        integer, parameter :: n = 1001
        integer, target :: keys(n), origins(n), sums(n), kept(n)
        logical, target :: flags(n)
        integer :: before(n), i, selected
        type(offze_buffer) :: b(5)
        before = [(mod(i * 37, 101) - 50, i=1, n)]
        keys = before
        origins = [(i, i=1, n)]
        flags = before > 0
        call ok(offze_buffer_create(b(1), keys))
        call ok(offze_buffer_create(b(2), origins))
        call ok(offze_buffer_create(b(3), sums))
        call ok(offze_buffer_create(b(4), flags))
        call ok(offze_buffer_create(b(5), kept))
        call ok(offze_queue_scan(queue, OFFZE_SUM, b(1), to=b(3), exclusive=.true.))
        call ok(offze_queue_select(queue, b(1), b(4), b(5), result=selected))
        call ok(offze_queue_sort(queue, b(1), values=b(2)))
        do i = 1, size(b)
            call ok(offze_buffer_destroy(b(i)))
        end do
        call expect(all(sums == [(sum(before(:i - 1)), i=1, n)]), "the scan")
        call expect(selected == count(flags), "the number selected")
        call expect(all(kept(:selected) == pack(before, flags)), "the selection")
        call expect(all(keys == before(origins)) .and. &
                    all(keys(2:) * n + origins(2:) > keys(:n - 1) * n + origins(:n - 1)), &
                    "the stable sort")
    end subroutine

    subroutine a_region_is_reduced_without_its_halo() bind(C)
        real, target :: u(0:9, 0:6)
        real :: inner(8, 5), most
        integer :: location
        type(offze_buffer) :: b
        u = 1000
        inner = reshape(mod(17 * counting(40), 41.0), shape(inner))
        u(1:8, 1:5) = inner
        call ok(offze_buffer_create(b, u))
        call ok(offze_queue_reduce_region(queue, OFFZE_MAX, b, offset=offze_range(1, 1), &
                                          range=offze_range(8, 5), result=most, location=location))
        call ok(offze_buffer_destroy(b))
        call expect(most == maxval(inner) .and. &
                    all([mod(location, 10), location / 10] == maxloc(inner)), "the maximum")
    end subroutine
end module
