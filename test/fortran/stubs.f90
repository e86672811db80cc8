! Launches, through generated stubs and by name.
module stub_tests
    use checks
    use multiples_kernels
    use sample_kernels
    implicit none

    type, bind(C) :: table
        real(c_float) :: values(100)
    end type

contains

    subroutine stubs_pass_every_kind_of_argument() bind(C)
        integer(c_int64_t), parameter :: large = 2_c_int64_t**40
        integer(c_int64_t), target :: out(10)
        integer, target :: digits
        type(offze_nd_range) :: one
        type(offze_buffer) :: b
        one = offze_nd_range(offze_range(1))
        call ok(offze_buffer_create(b, out))
        call ok(every_kind_launch(queue, one, b, -3_c_int8_t, -1_c_int16_t, 5, large, &
                                  [6.0, 7.0, 8.0], [9, 10], particle(11, 12, 13), &
                                  table(counting(100)), offze_local(4)))
        call ok(offze_buffer_destroy(b))
        call expect(all(out == [integer(c_int64_t) :: -3, 65535, 5, large, &
                                6, 8, 10, 12, 13, 100]), "the kernel got its arguments")

        call ok(offze_buffer_create(b, digits, unsigned=.true.))
        call ok(awkward_launch(queue, one, b, 1, 2, 3, size=4, ofz_arg6=5))
        call fails(axpy_launch(queue, one, 1.0, b, b), OFFZE_ERROR_ARGUMENT_TYPE, "integer")
        call ok(offze_buffer_destroy(b))
        call expect(digits == 54321, "the renamed parameters kept their order")
    end subroutine

    subroutine logicals_and_complex_numbers_are_arguments() bind(C)
        complex, target :: z(3)
        logical, target :: mask(3)
        logical, pointer :: view(:)
        type(offze_nd_range) :: three
        type(offze_buffer) :: bz, bm
        z = [(1, 2), (3, 4), (5, 6)]
        mask = [.true., .false., .true.]
        three = offze_nd_range(offze_range(3))
        call ok(offze_buffer_create(bz, z))
        call ok(offze_buffer_create(bm, mask))
        call ok(rotate_where_launch(queue, three, bz, bm, (0.0, 1.0), .false.))
        call ok(rotate_where_launch(queue, three, bz, bm, [2.0, 0.0], .true._c_bool))
        call ok(rotate_where_launch(queue, three, bz, bm, (1.0, 0.0), 1_c_int64_t))
        call fails(rotate_where_launch(queue, three, bz, bm, (1.0, 0.0), 2_c_int64_t**31), &
                   OFFZE_ERROR_ARGUMENT_TYPE, "argument 4 (inverted)")
        call fails(rotate_where_launch(queue, three, bz, bm, (1.0, 0.0), 1.0), &
                   OFFZE_ERROR_ARGUMENT_TYPE, "argument 4 (inverted)")
        call ok(offze_buffer_map(bm, OFFZE_READ, view))
        call expect(all(view .eqv. [.false., .true., .false.]), "the mask was flipped three times")
        call ok(offze_buffer_unmap(bm))
        call ok(offze_buffer_destroy(bz))
        call ok(offze_buffer_destroy(bm))
        call expect(all(z == [(-4, 2), (3, 4), (-12, 10)]), "the masked products")
    end subroutine

    subroutine errors_speak_fortran() bind(C)
        real, target :: x(8)
        type(offze_buffer) :: b, part
        call ok(offze_buffer_create(b, x))
        call fails(axpy_launch(queue, offze_nd_range(offze_range(4), offset=offze_range(-1)), &
                               1.0, b, b), OFFZE_ERROR_OVERFLOW, "offset (-1) is negative")
        call fails(offze_buffer_create_sub(part, b, offze_range(4), offze_range(-2)), &
                   OFFZE_ERROR_OUT_OF_BOUNDS, "at offset (-2) leaves (8) in dimension 1")
        call expect(index(offze_last_error(), "offze_buffer_create_sub: ") == 1, "the call's name")
        call fails(offze_buffer_create(part, offze_type_of(0), offze_range(2, -3)), &
                   OFFZE_ERROR_OVERFLOW, "(2, -3) is negative in dimension 2")
        call ok(offze_buffer_destroy(b))
    end subroutine

    subroutine tables_are_set_and_variants_chosen() bind(C)
        integer, target :: primes(4), out
        type(offze_program) :: program
        type(offze_nd_range) :: one
        type(offze_buffer) :: b
        primes = [2, 3, 5, 7]
        one = offze_nd_range(offze_range(1))
        call ok(sample_get_program(program))
        call ok(offze_buffer_create(b, out))
        call fails(offze_queue_set_table(queue, program, "absent", primes), OFFZE_ERROR_NOT_FOUND, &
                   "absent")
        call ok(offze_queue_set_table(queue, program, "primes", primes))
        call ok(read_primes_launch(queue, one, b))
        call ok(multiply_launch(queue, one, 10, b))
        call ok(multiply_launch(queue, one, 3, b))
        call fails(multiply_launch(queue, one, 4, b), OFFZE_ERROR_NOT_FOUND, "no such variant")
        call ok(offze_buffer_destroy(b))
        call expect(out == 2 * 7 * 10 * 3, "the table and both variants were used")
    end subroutine

    subroutine kernels_launch_by_name() bind(C)
        real, target :: x(64), y(64), want(64)
        type(offze_program) :: program
        type(offze_kernel) :: axpy
        type(offze_buffer) :: bx, by
        type(offze_event), target :: timer
        real(c_double) :: seconds
        type(offze_kernel_resources) :: resources
        integer :: most
        call fails(offze_program_load("absent.offze  ", program), OFFZE_ERROR_FILE, "absent.offze")
        call fails(offze_program_create(transfer(counting(64), [0_c_int8_t]), program), &
                   OFFZE_ERROR_DAMAGED, "")
        call ok(sample_get_program(program))
        call ok(offze_program_build(program, offze_queue_get_device(queue)))
        call fails(offze_program_set_constant(program, 77, 1), OFFZE_ERROR_NOT_FOUND, "77")
        call ok(offze_program_find_kernel(program, "axpy   ", axpy))
        call ok(offze_kernel_get_max_group_size(axpy, offze_queue_get_device(queue), most))
        call ok(offze_kernel_get_resources(axpy, offze_queue_get_device(queue), resources))
        call expect(most >= 8 .and. resources%max_group_size == most, "the group size")

        x = counting(64)
        y = 1
        call ok(offze_buffer_create(bx, x))
        call ok(offze_buffer_create(by, y))
        call ok(offze_queue_launch(queue, axpy, &
                                   offze_nd_range(offze_range(30), local=offze_range(8), &
                                                  offset=offze_range(4), pad=.true., event=timer), &
                                   [offze_value(1.0 + 1.0), offze_use(bx), offze_use(by)]))
        call ok(offze_event_get_duration(timer, seconds))
        call expect(seconds >= 0 .and. seconds < 600, "the duration")
        call ok(offze_event_destroy(timer))
        call ok(offze_buffer_destroy(bx))
        call ok(offze_buffer_destroy(by))
        want = 1
        want(5:36) = 1 + 2 * x(5:36)
        call expect(all(y == want), "the padded range from its offset")
        call fails(offze_program_destroy(program), OFFZE_ERROR_IN_USE, "")
    end subroutine

    subroutine steps_change_no_result() bind(C)
        real, target :: x(16), y(16)
        type(offze_buffer) :: bx, by
        integer :: step, i
        x = counting(16)
        y = 0
        call ok(offze_buffer_create(bx, x))
        call ok(offze_buffer_create(by, y))
        do step = 1, 10
            call ok(offze_queue_begin_step(queue))
            do i = 1, 4
                call ok(axpy_launch(queue, offze_nd_range(offze_range(16)), real(step), bx, by))
            end do
            call ok(offze_queue_end_step(queue))
        end do
        call fails(offze_queue_end_step(queue), OFFZE_ERROR_RECORDING, "not in a step")
        call ok(offze_buffer_destroy(bx))
        call ok(offze_buffer_destroy(by))
        call expect(all(y == 4 * 55 * x), "the ten steps")
    end subroutine

    subroutine a_graph_replays_with_new_values() bind(C)
        real, target :: x(16), y(16)
        type(offze_buffer) :: bx, by
        type(offze_graph) :: graph
        x = counting(16)
        y = 0
        call ok(offze_buffer_create(bx, x))
        call ok(offze_buffer_create(by, y))
        call ok(offze_queue_begin_graph(queue))
        call ok(axpy_launch(queue, offze_nd_range(offze_range(16)), 1.0, bx, by))
        call ok(axpy_launch(queue, offze_nd_range(offze_range(16), label="second"), 10.0, bx, by))
        call ok(offze_queue_end_graph(queue, graph))
        call ok(offze_graph_replay(graph))
        call ok(offze_graph_set_value(graph, "a", offze_value(100.0), launch="second"))
        call ok(offze_graph_replay(graph))
        call fails(offze_graph_write_dot(graph, "absent/a.dot"), OFFZE_ERROR_FILE, "absent/a.dot")
        call ok(offze_trace_keep_graph())
        call fails(offze_trace_write_dot("absent/b.dot"), OFFZE_ERROR_FILE, "absent/b.dot")
        call ok(offze_graph_destroy(graph))
        call ok(offze_buffer_destroy(bx))
        call ok(offze_buffer_destroy(by))
        call expect(all(y == 112 * x), "the two replays")
    end subroutine
end module
