! Arrays as buffers, and buffers as arrays.
module array_tests
    use, intrinsic :: iso_fortran_env, only: compiler_version
    use checks
    implicit none

contains

    subroutine expect_buffer(array, name, bytes, kind, extents)
        class(*), target, intent(inout) :: array(..)
        character(*), intent(in) :: name
        integer, intent(in) :: bytes, kind, extents(:)
        type(offze_buffer) :: buffer
        type(offze_buffer_info) :: info
        call ok(offze_buffer_create(buffer, array))
        info = offze_buffer_get_info(buffer)
        call expect(info%type%name == name .and. info%type%size == bytes .and. &
                    info%type%kind == kind, "the type of "//name)
        call expect(info%range%dims == size(extents) .and. &
                    all(info%range%extent(:size(extents)) == extents), "the shape of "//name)
        call ok(offze_buffer_destroy(buffer))
    end subroutine

    subroutine arrays_give_their_type_and_shape() bind(C)
        integer(c_int8_t), target :: i8(7)
        integer(c_int16_t), target :: i16(-1:1, 2)
        integer(c_int64_t), target :: i64(2, 3, 4)
        real(c_double), allocatable, target :: d(:, :)
        complex(c_double), target :: z(5)
        type(particle), target :: p(3, 2)
        allocate (d(4, 0))
        call expect_buffer(i8, "integer(c_int8_t)", 1, OFFZE_TYPE_SIGNED, [7])
        call expect_buffer(i16, "integer(c_int16_t)", 2, OFFZE_TYPE_SIGNED, [3, 2])
        call expect_buffer(i64, "integer(c_int64_t)", 8, OFFZE_TYPE_SIGNED, [2, 3, 4])
        call expect_buffer(d, "real(c_double)", 8, OFFZE_TYPE_FLOAT, [4, 0])
        call expect_buffer(z, "complex(c_double)", 16, OFFZE_TYPE_OTHER, [5])
        call expect_buffer(p, "type(*)", 12, OFFZE_TYPE_OTHER, [3, 2])
    end subroutine

    subroutine expect_dummies(assumed, explicit)
        real, target, intent(inout) :: assumed(:), explicit(2, 3)
        call expect_buffer(assumed, "real(c_float)", 4, OFFZE_TYPE_FLOAT, [6])
        call expect_buffer(explicit, "real(c_float)", 4, OFFZE_TYPE_FLOAT, [2, 3])
    end subroutine

    subroutine arrays_may_come_from_anywhere() bind(C)
        real, allocatable, target :: assigned(:)
        real, pointer :: remapped(:, :), from_c(:)
        type(c_ptr) :: address
        assigned = [real :: 1, 2, 3, 4, 5, 6]
        remapped(1:3, 1:2) => assigned
        address = c_loc(assigned)
        call c_f_pointer(address, from_c, [6])
        call expect_buffer(assigned, "real(c_float)", 4, OFFZE_TYPE_FLOAT, [6])
        call expect_buffer(remapped, "real(c_float)", 4, OFFZE_TYPE_FLOAT, [3, 2])
        call expect_buffer(from_c, "real(c_float)", 4, OFFZE_TYPE_FLOAT, [6])
        call expect_dummies(assigned, assigned)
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

    subroutine other_sections_are_errors() bind(C)
        integer, parameter :: refused = OFFZE_ERROR_INVALID_POINTER
        real, target :: a(4, 3, 5), deep(1, 1, 1, 1, 1, 1, 1, 1)
        real, pointer :: row(:)
        type(particle), target :: p(6)
        type(offze_buffer) :: b
        row => a(1, :, 1)
        call fails(offze_buffer_create(b, row), refused, "are 16 bytes apart, not 4")
        call fails(offze_buffer_create(b, a(::2, 1, 1)), refused, "not contiguous")
        call fails(offze_buffer_create(b, a(4:1:-1, 1, 1)), refused, "-4 bytes apart")
        call fails(offze_buffer_create(b, a(:3, :, 1)), refused, "dimension 2")
        call fails(offze_buffer_create(b, a(:, 2, :)), refused, "dimension 2")
        call fails(offze_buffer_create(b, a(:, :, ::2)), refused, "dimension 3")
        call fails(offze_buffer_create(b, deep), OFFZE_ERROR_INVALID_RANGE, "rank 8")
        call fails(offze_buffer_create(b, p(::2)), refused, "not contiguous")
        call fails(offze_buffer_create(b, p(6:1:-1)), refused, "not contiguous")
    end subroutine

    subroutine a_component_of_each_element_is_an_error() bind(C)
        type(particle), target :: p(6)
        real, pointer :: row(:)
        type(offze_buffer) :: b
        if (index(compiler_version(), "GCC") == 1 .and. index(compiler_version(), " 12.") == 0) &
            call skip_test("later versions of gfortran pass a copy of such a section"//c_null_char)
        call fails(offze_buffer_create(b, p%y), OFFZE_ERROR_INVALID_POINTER, "not contiguous")
        row => p%y
        call fails(offze_buffer_create(b, row), OFFZE_ERROR_INVALID_POINTER, "not contiguous")
    end subroutine

    subroutine a_type_that_owns_memory_is_refused() bind(C)
        type :: field
            real, allocatable :: values(:)
        end type
        type :: padded
            integer(c_int8_t) :: flag
            real(c_double) :: value
        end type
        type(field), target :: fields(2)
        type(padded), target :: twin(2)
        type(offze_buffer) :: b
        fields(1)%values = [1, 2]
        call fails(offze_buffer_create(b, fields), OFFZE_ERROR_ARGUMENT_TYPE, "allocatable")
        twin = padded(16, 1)
        call expect_buffer(twin, "type(*)", 16, OFFZE_TYPE_OTHER, [2])
    end subroutine

    subroutine deep_arrays_map_back_with_their_bounds() bind(C)
        real, target :: u(-1:1, 2, 0:1, 3, 2, 1, 5:6), want(3, 2, 2, 3, 2, 1, 2)
        real, pointer :: view(:, :, :, :, :, :, :), flat(:), wrong(:, :)
        type(offze_buffer) :: b
        u = reshape(counting(size(u)), shape(u))
        want = u
        call expect_buffer(u, "real(c_float)", 4, OFFZE_TYPE_FLOAT, [3, 2, 24])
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
