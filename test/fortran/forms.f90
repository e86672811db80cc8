! Every form of array is used where it lies, or is refused. Each form is written in the call itself,
! since a procedure in between would change what the compiler passes.
module form_tests
    use, intrinsic :: iso_fortran_env, only: compiler_version
    use checks
    use sample_kernels
    implicit none

    logical, parameter :: is_gfortran = index(compiler_version(), "GCC") == 1

    type :: body
        real(c_double) :: mass
        type(particle) :: core
        real :: spin(3)
        real, allocatable :: history(:)
        real, pointer :: view(:) => null()
    end type

    type :: point
        real :: x
    end type

    type, extends(point) :: plane_point
        real :: y
    end type

    type(offze_buffer) :: b

contains

    ! The buffer `b` was made, over so many bytes from this element on.
    subroutine lies_at(status, first, bytes)
        integer, intent(in) :: status, bytes
        type(*), target, intent(in) :: first
        type(offze_buffer_info) :: info
        type(c_ptr) :: host, address
        call ok(status)
        info = offze_buffer_get_info(b)
        call ok(offze_buffer_map(b, OFFZE_READ, host))
        call expect(info%bytes == bytes, "the buffer has the array's size")
        address = c_loc(first)
        call expect(c_associated(host, address), "the buffer has the array's address")
        call ok(offze_buffer_unmap(b))
        call ok(offze_buffer_destroy(b))
    end subroutine

    subroutine is_empty(status)
        integer, intent(in) :: status
        type(offze_buffer_info) :: info
        call ok(status)
        info = offze_buffer_get_info(b)
        call expect(info%id /= 0 .and. info%bytes == 0, "the buffer is empty")
        call ok(offze_buffer_destroy(b))
    end subroutine

    subroutine has_gaps(status)
        integer, intent(in) :: status
        call fails(status, OFFZE_ERROR_INVALID_POINTER, "not contiguous")
    end subroutine

    ! Shows up a field of a descriptor that the next call reads and the compiler never set.
    subroutine fill_stack(word)
        integer(c_int64_t), intent(in) :: word
        integer(c_int64_t), volatile :: stack(2000)
        stack = word
    end subroutine

    subroutine use_whole_arrays()
        real, target :: a(12), scalar
        real, allocatable, target :: assigned(:), shaped(:, :), moved(:)
        type(particle), target :: p(6), one
        type(particle), allocatable, target :: q(:)
        type(body), target :: bodies(3)
        call lies_at(offze_buffer_create(b, a), a(1), 48)
        call lies_at(offze_buffer_create(b, scalar), scalar, 4)
        call lies_at(offze_buffer_create(b, p), p(1), 72)
        call lies_at(offze_buffer_create(b, p(2:4)), p(2), 36)
        call lies_at(offze_buffer_create(b, p(3)%y), p(3)%y, 4)
        call lies_at(offze_buffer_create(b, one), one, 12)
        allocate (q(1000), source=particle(1, 2, 3))
        call lies_at(offze_buffer_create(b, q), q(1), 12000)
        p = q(:6)
        q = pack(p, p%id == 3)
        call lies_at(offze_buffer_create(b, q), q(1), 72)
        assigned = transfer(p, a)
        call lies_at(offze_buffer_create(b, assigned), assigned(1), 72)
        shaped = reshape(p%y, [2, 3])
        call lies_at(offze_buffer_create(b, shaped), shaped(1, 1), 24)
        call move_alloc(assigned, moved)
        call lies_at(offze_buffer_create(b, moved), moved(1), 72)
        bodies(2)%history = p%x
        call lies_at(offze_buffer_create(b, bodies(2)%history), bodies(2)%history(1), 24)
        call lies_at(offze_buffer_create(b, bodies(2)%spin(2:)), bodies(2)%spin(2), 8)
        call lies_at(offze_buffer_create(b, bodies), bodies(1), 3 * storage_size(bodies) / 8)
        call use_dummies(a, a, a, p)
    end subroutine

    subroutine use_dummies(assumed_shape, explicit, any_rank, p)
        real, target, intent(inout) :: assumed_shape(0:), explicit(2, 3), any_rank(..)
        type(particle), target, intent(inout) :: p(:)
        call lies_at(offze_buffer_create(b, assumed_shape), assumed_shape(0), 48)
        call lies_at(offze_buffer_create(b, explicit), assumed_shape(0), 24)
        call lies_at(offze_buffer_create(b, any_rank), assumed_shape(0), 48)
        call lies_at(offze_buffer_create(b, p), p(1), 72)
        call has_gaps(offze_buffer_create(b, p%y))
    end subroutine

    subroutine whole_arrays_are_used_whatever_the_stack_held() bind(C)
        integer(c_int64_t), parameter :: words(*) = [integer(c_int64_t) :: 0, 4, 8, 12, -1]
        integer :: i
        do i = 1, size(words)
            call fill_stack(words(i))
            call use_whole_arrays()
        end do
    end subroutine

    function middle_of(a) result(middle)
        real, target, intent(inout) :: a(:)
        real, pointer :: middle(:)
        middle => a(2:size(a) - 1)
    end function

    subroutine pointers_are_judged_by_their_present_target() bind(C)
        real, target :: a(12)
        real, pointer :: x(:), remapped(:, :)
        type(particle), target :: p(6)
        type(particle), pointer :: q(:)
        type(body), target :: bodies(3)
        type(c_ptr) :: address
        x => p%y
        call has_gaps(offze_buffer_create(b, x))
        x => a
        call lies_at(offze_buffer_create(b, x), a(1), 48)
        call lies_at(offze_buffer_create(b, x(3:5)), a(3), 12)
        address = c_loc(a(2))
        call c_f_pointer(address, x, [6])
        call lies_at(offze_buffer_create(b, x), a(2), 24)
        remapped(0:2, 0:1) => a
        call lies_at(offze_buffer_create(b, remapped), a(1), 24)
        call lies_at(offze_buffer_create(b, middle_of(a)), a(2), 40)
        q => bodies%core
        call has_gaps(offze_buffer_create(b, q))
        q => p
        call lies_at(offze_buffer_create(b, q(2:3)), p(2), 24)
        bodies(1)%view => p%y
        call has_gaps(offze_buffer_create(b, bodies(1)%view))
        call has_gaps(offze_buffer_create(b, bodies(1)%view(3:3)))
        bodies(1)%view => a
        call lies_at(offze_buffer_create(b, bodies(1)%view(2:)), a(2), 44)
        associate (ys => p%y, cores => bodies%core, part => a(2:5))
            call has_gaps(offze_buffer_create(b, ys))
            call has_gaps(offze_buffer_create(b, cores))
            call lies_at(offze_buffer_create(b, part), a(2), 16)
        end associate
    end subroutine

    subroutine sections_with_gaps_are_refused() bind(C)
        integer, parameter :: refused = OFFZE_ERROR_INVALID_POINTER
        real, target :: a(4, 3, 5), deep(1, 1, 1, 1, 1, 1, 1, 1)
        real, pointer :: row(:)
        type(particle), target :: p(6)
        row => a(1, :, 1)
        call fails(offze_buffer_create(b, row), refused, "are 16 bytes apart, not 4")
        call fails(offze_buffer_create(b, a(4:1:-1, 1, 1)), refused, "-4 bytes apart")
        call fails(offze_buffer_create(b, a(:3, :, 1)), refused, "dimension 2")
        call fails(offze_buffer_create(b, a(:, 2, :)), refused, "dimension 2")
        call fails(offze_buffer_create(b, a(:, :, ::2)), refused, "dimension 3")
        call fails(offze_buffer_create(b, deep), OFFZE_ERROR_INVALID_RANGE, "rank 8")
        call has_gaps(offze_buffer_create(b, a(::2, 1, 1)))
        call has_gaps(offze_buffer_create(b, p(::2)))
        call has_gaps(offze_buffer_create(b, p(6:1:-1)))
        call lies_at(offze_buffer_create(b, a(2:3, 2:2, 4:4)), a(2, 2, 4), 8)
    end subroutine

    subroutine components_are_refused_and_left_intact() bind(C)
        type(particle), allocatable, target :: p(:)
        type(particle), pointer :: q(:)
        type(body), target :: bodies(3)
        complex, allocatable, target :: z(:)
        type(offze_program) :: program
        allocate (p(4), source=particle(1, 2, 3))
        allocate (z(4), source=(4, 5))
        q => p
        call has_gaps(offze_buffer_create(b, p%x))
        call has_gaps(offze_buffer_create(b, p%y))
        call has_gaps(offze_buffer_create(b, p(2:3)%id))
        call has_gaps(offze_buffer_create(b, q%id))
        call has_gaps(offze_buffer_create(b, z%im))
        call has_gaps(offze_buffer_create(b, bodies%core))
        call has_gaps(offze_buffer_create(b, bodies%core%y))
        call has_gaps(offze_buffer_create(b, bodies%spin(2)))
        call ok(sample_get_program(program))
        call has_gaps(offze_queue_set_table(queue, program, "primes", p%id))
        call has_gaps(offze_queue_set_table(queue, program, "primes", p(::2)))
        call expect(all(p%x == 1 .and. q%y == 2 .and. z == (4, 5)), "the arrays have not moved")
    end subroutine

    subroutine use_polymorphic_dummies(points, anything)
        class(point), target, intent(inout) :: points(:)
        class(*), target, intent(inout) :: anything(:)
        call has_gaps(offze_buffer_create(b, points%x))
        select type (anything)
        type is (real)
            call lies_at(offze_buffer_create(b, anything), anything(1), 20)
        end select
    end subroutine

    subroutine polymorphic_arrays_are_used_once_their_type_is_known() bind(C)
        class(*), allocatable, target :: anything(:)
        class(point), allocatable, target :: points(:)
        type(plane_point), target :: plain(3)
        real, target :: a(5)
        integer :: status
        allocate (anything, source=counting(5))
        allocate (plane_point :: points(3))
        status = offze_buffer_create(b, anything)
        select type (anything)
        type is (real)
            if (is_gfortran) call fails(status, OFFZE_ERROR_ARGUMENT_TYPE, "select type")
            if (.not. is_gfortran) call lies_at(status, anything(1), 20)
            call lies_at(offze_buffer_create(b, anything), anything(1), 20)
        end select
        select type (points)
        type is (plane_point)
            call lies_at(offze_buffer_create(b, points), points(1), 24)
        end select
        call has_gaps(offze_buffer_create(b, points%x))
        call use_polymorphic_dummies(plain, a)
    end subroutine

    subroutine use_assumed_size(x, p)
        real, target, intent(inout) :: x(2, *)
        type(particle), target, intent(inout) :: p(*)
        call fails(offze_buffer_create(b, x), OFFZE_ERROR_INVALID_RANGE, "assumed size")
        call fails(offze_buffer_create(b, p), OFFZE_ERROR_INVALID_RANGE, "assumed size")
        call lies_at(offze_buffer_create(b, x(:, 2:3)), x(1, 2), 16)
    end subroutine

    subroutine an_array_may_be_empty_but_must_have_a_size() bind(C)
        real, target :: a(6), none(0)
        real, allocatable, target :: later(:)
        type(particle), target :: p(2)
        type(particle), pointer :: q(:)
        integer, volatile :: last
        last = 1
        nullify (q)
        call fails(offze_buffer_create(b, later), OFFZE_ERROR_INVALID_POINTER, "not allocated")
        call fails(offze_buffer_create(b, q), OFFZE_ERROR_INVALID_POINTER, "associated")
        allocate (later(0))
        call is_empty(offze_buffer_create(b, later))
        call is_empty(offze_buffer_create(b, none))
        call is_empty(offze_buffer_create(b, a(5:last)))
        call is_empty(offze_buffer_create(b, p(2:last)))
        call use_assumed_size(a, p)
    end subroutine

    real(c_float) function total(n, x) bind(C)
        integer(c_int), value :: n
        real(c_float), intent(in) :: x(n)
        total = sum(x)
    end function

    ! The sum of the n reals that a host task gets, or -1 if they are refused for their gaps.
    integer function sum_in_task(n, values) result(found)
        integer, intent(in) :: n
        type(offze_arg), intent(in) :: values
        type(offze_arg) :: args(2)
        real, target :: result
        real, allocatable, volatile :: reused(:)
        integer :: status
        allocate (reused(n), source=-1.0) ! takes the place of a temporary that was freed
        args(1) = offze_value(n)
        args(2) = values
        status = offze_queue_call(queue, c_funloc(total), args, result=result)
        found = -1
        if (status == OFFZE_OK) then
            call ok(offze_queue_wait(queue))
            found = nint(result)
        else
            call fails(status, OFFZE_ERROR_ARGUMENT_TYPE, "not contiguous")
        end if
    end function

    subroutine values_outlive_their_temporaries() bind(C)
        real, target :: a(1000)
        real, pointer :: x(:)
        type(particle), allocatable, target :: p(:)
        a = counting(1000)
        allocate (p(1000), source=particle(1, 2, 3))
        call expect(sum_in_task(4, offze_reference(2 * a(:4))) == 20, "a small expression")
        call expect(sum_in_task(1000, offze_reference(2 * a)) == 1001000, "a large expression")
        call expect(sum_in_task(2, offze_reference(a([9, 1]))) == 10, "a vector subscript")
        call expect(sum_in_task(8, offze_reference(reshape(a, [2, 2, 2]))) == 36, "a cube")
        call expect(sum_in_task(4, offze_reference(a(:8:2))) == -1, "a section with gaps")
        ! gfortran passes a packed copy of a component.
        call expect(sum_in_task(1000, offze_reference(p%y)) == merge(2000, -1, is_gfortran), "p%y")
        x => p(:4)%y
        call expect(sum_in_task(4, offze_reference(x)) == merge(8, -1, is_gfortran), "x => p%y")
        x => a
        call expect(sum_in_task(1000, offze_reference(x)) == 500500, "x => a")
    end subroutine

    subroutine vectors_take_any_array_of_their_length() bind(C)
        real, target :: out(7)
        real :: grid(4, 2)
        real, allocatable :: short(:)
        type(particle), allocatable :: p(:)
        type(offze_nd_range) :: one
        one = offze_nd_range(offze_range(1))
        grid = reshape(counting(8), shape(grid))
        p = [particle(0, 10, 0), particle(0, 20, 0), particle(0, 30, 0)]
        short = [1, 2]
        call ok(offze_buffer_create(b, out))
        call ok(unpack_launch(queue, one, b, p%y, grid(::2, :)))
        call fails(unpack_launch(queue, one, b, short, grid(:, 1)), OFFZE_ERROR_ARGUMENT_TYPE, &
                   "(three)")
        call fails(unpack_launch(queue, one, b, p%y, 2 * p%y), OFFZE_ERROR_ARGUMENT_TYPE, "(four)")
        call fails(unpack_launch(queue, one, b, p%y, short(:0)), OFFZE_ERROR_ARGUMENT_TYPE, &
                   "(four)")
        call ok(offze_buffer_destroy(b))
        call expect(all(out == [10, 20, 30, 1, 3, 5, 7]), "the components")
    end subroutine
end module
