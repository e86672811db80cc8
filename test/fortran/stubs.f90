! Launches, through generated stubs and by name.
module stub_tests
    use checks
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

    subroutine kernels_launch_by_name() bind(C)
        real, target :: x(64), y(64), want(64)
        type(offze_program) :: program
        type(offze_kernel) :: axpy
        type(offze_buffer) :: bx, by
        type(offze_event), target :: timer
        real(c_double) :: seconds
        integer :: most
        call fails(offze_program_load("absent.offze  ", program), OFFZE_ERROR_FILE, "absent.offze")
        call fails(offze_program_create(transfer(counting(64), [0_c_int8_t]), program), &
                   OFFZE_ERROR_DAMAGED, "")
        call ok(sample_get_program(program))
        call ok(offze_program_build(program, offze_queue_get_device(queue)))
        call fails(offze_program_set_constant(program, 77, 1), OFFZE_ERROR_NOT_FOUND, "77")
        call ok(offze_program_find_kernel(program, "axpy   ", axpy))
        call ok(offze_kernel_get_max_group_size(axpy, offze_queue_get_device(queue), most))
        call expect(most >= 8, "the group size")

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
