! Arrays as buffers, and buffers as arrays.
module array_tests
    use checks
    implicit none

    type(offze_buffer) :: made

contains

    subroutine expect_buffer(status, name, bytes, kind, extents)
        integer, intent(in) :: status, bytes, kind, extents(:)
        character(*), intent(in) :: name
        type(offze_buffer_info) :: info
        call ok(status)
        info = offze_buffer_get_info(made)
        call expect(info%type%name == name .and. info%type%size == bytes .and. &
                    info%type%kind == kind, "the type of "//name)
        call expect(info%range%dims == size(extents) .and. &
                    all(info%range%extent(:size(extents)) == extents), "the shape of "//name)
        call ok(offze_buffer_destroy(made))
    end subroutine

    subroutine arrays_give_their_type_and_shape() bind(C)
        integer, parameter :: signed = OFFZE_TYPE_SIGNED, other = OFFZE_TYPE_OTHER
        integer(c_int8_t), target :: i8(7)
        integer(c_int16_t), target :: i16(-1:1, 2)
        integer(c_int64_t), target :: i64(2, 3, 4)
        real(c_float), target :: f(2)
        real(c_double), allocatable, target :: d(:, :)
        complex(c_float), target :: c(3)
        complex(c_double), target :: z(5)
        logical(c_bool), target :: flags(9)
        type(particle), target :: p(3, 2)
        allocate (d(4, 0))
        call expect_buffer(offze_buffer_create(made, i8), "integer(c_int8_t)", 1, signed, [7])
        call expect_buffer(offze_buffer_create(made, i16), "integer(c_int16_t)", 2, signed, [3, 2])
        call expect_buffer(offze_buffer_create(made, i64, unsigned=.true.), "integer(c_int64_t)", &
                           8, OFFZE_TYPE_UNSIGNED, [2, 3, 4])
        call expect_buffer(offze_buffer_create(made, f), "real(c_float)", 4, OFFZE_TYPE_FLOAT, [2])
        call expect_buffer(offze_buffer_create(made, d), "real(c_double)", 8, OFFZE_TYPE_FLOAT, &
                           [4, 0])
        call expect_buffer(offze_buffer_create(made, c), "complex(c_float)", 8, other, [3])
        call expect_buffer(offze_buffer_create(made, z), "complex(c_double)", 16, other, [5])
        call expect_buffer(offze_buffer_create(made, flags), "logical", 1, signed, [9])
        call expect_buffer(offze_buffer_create(made, p), "type(*)", 12, other, [3, 2])
    end subroutine

    subroutine derived_types_take_every_option() bind(C)
        type(particle), target :: p(2, 3)
        type(offze_queue) :: mistaken(4)
        type(offze_buffer) :: b
        call ok(offze_buffer_create(b, p, "cloud  ", read_only=.true._c_bool, lower=[0, 1]))
        call fails(offze_queue_fill_buffer(queue, b, p(1, 1)), OFFZE_ERROR_READ_ONLY, "cloud")
        call ok(offze_buffer_destroy(b))
        call ok(offze_buffer_create(b, p, read_only=.false.))
        call ok(offze_queue_fill_buffer(queue, b, particle(1, 2, 3)))
        call ok(offze_buffer_destroy(b))
        call expect(all(p%y == 2 .and. p%id == 3), "the elements are written back")
        call fails(offze_buffer_create(b, p, lower=[0]), OFFZE_ERROR_INVALID_RANGE, "lower")
        call fails(offze_buffer_create(b, p, read_only=1), OFFZE_ERROR_ARGUMENT_TYPE, "read_only")
        call fails(offze_buffer_create(mistaken(1), p), OFFZE_ERROR_ARGUMENT_TYPE, "first argument")
    end subroutine

    subroutine a_contiguous_section_is_used_in_place() bind(C)
        real, target :: a(4, 3, 5), want(4, 3, 5)
        type(offze_buffer) :: planes, column
        a = 0
        call ok(offze_buffer_create(planes, a(:, :, 2:3)))
        call ok(offze_buffer_create(column, a(2:3, 2, 5)))
        call ok(offze_queue_fill_buffer(queue, planes, 1.5))
        call ok(offze_queue_fill_buffer(queue, column, 2.5))
        call ok(offze_buffer_destroy(planes))
        call ok(offze_buffer_destroy(column))
        want = 0
        want(:, :, 2:3) = 1.5
        want(2:3, 2, 5) = 2.5
        call expect(all(a == want), "the sections are written back")
    end subroutine

    subroutine deep_arrays_map_back_with_their_bounds() bind(C)
        real, target :: u(-1:1, 2, 0:1, 3, 2, 1, 5:6), want(3, 2, 2, 3, 2, 1, 2)
        real, pointer :: view(:, :, :, :, :, :, :), flat(:), wrong(:, :)
        type(offze_buffer) :: b
        u = reshape(counting(size(u)), shape(u))
        want = u
        call expect_buffer(offze_buffer_create(made, u), "real(c_float)", 4, OFFZE_TYPE_FLOAT, &
                           [3, 2, 24])
        call fails(offze_buffer_create(b, u(:, :, :, ::2, :, :, :)), OFFZE_ERROR_INVALID_POINTER, &
                   "dimension 4")
        call fails(offze_buffer_create(b, u, lower=[0]), OFFZE_ERROR_INVALID_RANGE, "lower")
        call ok(offze_buffer_create(b, u, lower=lbound(u)))
        call ok(offze_queue_prefetch(queue, b))
        call fails(offze_buffer_map(b, OFFZE_READ, wrong), OFFZE_ERROR_INVALID_RANGE, "rank 7")
        call ok(offze_buffer_map(b, OFFZE_READ, view))
        call expect(all(lbound(view) == lbound(u) .and. ubound(view) == ubound(u)), "the bounds")
        call expect(all(view == want), "the contents")
        call ok(offze_buffer_unmap(b))
        call ok(offze_buffer_map(b, OFFZE_READ, flat, lower=[0]))
        call expect(ubound(flat, 1) == 143 .and. flat(0) == 1, "the flat view from 0")
        call ok(offze_buffer_unmap(b))
        call ok(offze_buffer_destroy(b))
    end subroutine

    subroutine a_map_takes_any_bounds_and_any_pointer() bind(C)
        real, target :: u(2, 3)
        real, pointer :: plane(:, :), flat(:)
        integer(c_int16_t) :: limits(2, 2)
        type(particle), target :: p(2)
        type(offze_buffer) :: b
        u = reshape(counting(6), shape(u))
        limits = reshape([integer(c_int16_t) :: -3, 0, -7, 0], [2, 2])
        p = [particle(0, 0, 4), particle(0, 0, -5)]
        call ok(offze_buffer_create(b, u, lower=limits(1, :)))
        call ok(offze_buffer_map(b, OFFZE_READ, plane))
        call expect(all(lbound(plane) == [-3, -7]), "the bounds from a row")
        call ok(offze_buffer_unmap(b))
        call ok(offze_buffer_map(b, OFFZE_READ, plane, lower=p%id))
        call expect(all(lbound(plane) == [4, -5]), "the bounds from a component")
        call ok(offze_buffer_unmap(b))
        flat => p%y
        call ok(offze_buffer_map(b, OFFZE_READ, flat))
        call expect(all(flat == counting(6)), "a pointer that had gaps has none")
        call ok(offze_buffer_unmap(b))
        call fails(offze_buffer_map(b, OFFZE_READ, flat, lower=[1.0]), OFFZE_ERROR_INVALID_RANGE, &
                   "lower")
        call ok(offze_buffer_destroy(b))
    end subroutine

    subroutine a_map_has_the_buffers_shape() bind(C)
        integer, pointer :: cube(:, :, :), flat(:), plane(:, :)
        real, pointer :: wrong(:)
        type(offze_buffer) :: b, part
        call ok(offze_buffer_create(b, offze_type_of(0), offze_range(2, 3, 4), name="cube"))
        call ok(offze_buffer_create_sub(part, b, offze_range(2, 3), offze_range(0, 0, 1)))
        call ok(offze_queue_fill_buffer(queue, b, 7))
        call ok(offze_queue_fill_buffer(queue, part, 8))
        call fails(offze_queue_fill_buffer(queue, b, 7.0), OFFZE_ERROR_ARGUMENT_TYPE, "real")
        call fails(offze_buffer_map(b, OFFZE_READ, wrong), OFFZE_ERROR_ARGUMENT_TYPE, "integer")
        call fails(offze_buffer_map(b, OFFZE_READ, plane), OFFZE_ERROR_INVALID_RANGE, "rank 3")

        call ok(offze_buffer_map(b, ior(OFFZE_READ, OFFZE_WRITE), cube))
        call expect(all(shape(cube) == [2, 3, 4]) .and. all(lbound(cube) == 1), "the shape")
        call expect(all(cube(:, :, 2) == 8) .and. count(cube == 7) == 18, "the contents")
        cube(2, 1, 3) = 9
        call ok(offze_buffer_unmap(b))
        call ok(offze_buffer_map(b, OFFZE_READ, flat))
        call expect(size(flat) == 24 .and. flat(14) == 9, "the flat view")
        call ok(offze_buffer_unmap(b))
        call fails(offze_buffer_unmap(b), OFFZE_ERROR_NOT_MAPPED, "cube")
        call ok(offze_buffer_destroy(part))
        call ok(offze_buffer_destroy(b))
    end subroutine

    subroutine buffers_move_and_copy() bind(C)
        complex, target :: from(3, 2), to(3, 2)
        complex, pointer :: view(:, :)
        type(offze_buffer) :: source, copy
        from = reshape(counting(6), [3, 2]) * (1, -1)
        call ok(offze_buffer_create(source, from, read_only=.true.))
        call ok(offze_buffer_create(copy, to))
        call ok(offze_buffer_discard(copy))
        call ok(offze_queue_prefetch(queue, source))
        call ok(offze_queue_copy_buffer(queue, copy, source))
        call ok(offze_queue_write_back(queue, copy))
        call fails(offze_queue_copy_buffer(queue, source, copy), OFFZE_ERROR_READ_ONLY, "")
        call ok(offze_buffer_map(copy, OFFZE_READ, view))
        call expect(associated(view, to) .and. all(view == from), "the map is the array")
        call ok(offze_buffer_unmap(copy))
        call ok(offze_buffer_destroy(source))
        call ok(offze_buffer_destroy(copy))
    end subroutine
end module
