! A standing wave on a rectangular drum, checked against the analytic solution.
program wave
    use offze
    use wave_kernels ! made from wave.cl: the stub advance_launch
    implicit none

    integer, parameter :: nx = 256, ny = 160, steps = 400
    real, parameter :: pi = acos(-1.0), courant = 0.5
    real, parameter :: kx = 3 * pi / (nx + 1), ky = 2 * pi / (ny + 1)
    real, allocatable, target :: u(:, :), u_before(:, :)
    real, pointer :: field(:, :)
    type(offze_queue) :: queue
    type(offze_device_info) :: device
    type(offze_buffer) :: even, odd
    type(offze_nd_range) :: cells
    real :: peak, error
    integer :: step

    call offze_check(offze_queue_create(queue))
    device = offze_device_get_info(offze_queue_get_device(queue))
    print "(*(g0))", nx, " x ", ny, " cells, ", steps, " steps, on ", trim(device%name)

    allocate (u, source=exact(0))
    allocate (u_before, source=exact(-1))
    call offze_check(offze_buffer_create(even, u, name="even"))
    call offze_check(offze_buffer_create(odd, u_before, name="odd"))

    cells = offze_nd_range(global=offze_range(nx, ny))
    do step = 2, steps, 2
        call offze_check(advance_launch(queue, cells, even, odd, courant**2))
        call offze_check(advance_launch(queue, cells, odd, even, courant**2))
    end do

    call offze_check(offze_queue_reduce(queue, OFFZE_MAX, even, result=peak))
    call offze_check(offze_buffer_map(even, OFFZE_READ, field))
    error = norm2(field - exact(steps)) / norm2(exact(0))
    call offze_check(offze_buffer_unmap(even))
    print "(a, f6.4, a, es7.1)", "peak ", peak, ", error against the analytic solution ", error

    call offze_check(offze_buffer_destroy(even))
    call offze_check(offze_buffer_destroy(odd))
    call offze_check(offze_queue_destroy(queue))
    if (.not. (error < 5e-3 .and. abs(peak - maxval(exact(steps))) < 5e-3)) error stop "FAILED"
    print "(a)", "passed"
    deallocate (u, u_before)

contains

    ! The field at a step, its rim included.
    function exact(at) result(values)
        integer, intent(in) :: at
        real, allocatable :: values(:, :)
        integer :: x, y
        allocate (values(0:nx + 1, 0:ny + 1), source=0.0)
        do concurrent(x=1:nx, y=1:ny)
            values(x, y) = sin(kx * x) * sin(ky * y) * cos(courant * hypot(kx, ky) * at)
        end do
    end function
end program
