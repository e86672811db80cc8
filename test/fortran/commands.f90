! Devices, events, raw memory, host tasks and reductions.
module command_tests
    use checks
    use sample_kernels
    implicit none

contains

    subroutine devices_are_found_and_described() bind(C)
        type(offze_device) :: device, again
        type(offze_device_info) :: info
        integer :: count
        call ok(offze_device_select_for_rank(OFFZE_RANK_FROM_LAUNCHER, device))
        info = offze_device_get_info(device)
        call expect(info%name /= "" .and. info%max_group_size > 0 .and. &
                    info%memory_bytes >= info%max_allocation_bytes, "the description")
        call ok(offze_device_select(again, info%selector))
        call expect(c_associated(again%handle, device%handle), "the selector")
        call ok(offze_device_count(count))
        call ok(offze_device_get(count - 1, device))
        call fails(offze_device_get(count, device), OFFZE_ERROR_NO_DEVICE, "")
        call fails(offze_device_get_sub_device(again, 99, device), OFFZE_ERROR_NO_DEVICE, "99")
        call expect(index(offze_version(), ".") > 1, "the version")
    end subroutine

    subroutine raw_memory_is_ordered_by_events() bind(C)
        integer(c_size_t), parameter :: n = 32, bytes = 4 * n
        real, target :: host(n)
        type(offze_queue) :: other
        type(offze_event) :: filled, done
        type(c_ptr) :: x, y
        real(c_double) :: seconds
        logical :: is_done
        host = counting(int(n))
        call ok(offze_queue_create(other, offze_queue_get_device(queue), name="other"))
        call ok(offze_memory_alloc(offze_queue_get_device(queue), OFFZE_MEMORY_DEVICE, bytes, y))
        call ok(offze_queue_alloc(queue, bytes, x))
        call ok(offze_queue_fill(other, y, 0.5, n))
        call ok(offze_queue_mark(other, filled))
        call ok(offze_queue_copy(queue, x, c_loc(host), bytes))
        call ok(offze_queue_depend(queue, filled))
        call ok(axpy_launch(queue, offze_nd_range(offze_range(n)), 3.0, offze_pointer(x), &
                            offze_pointer(y)))
        call ok(offze_queue_copy(queue, c_loc(host), y, bytes))
        call ok(offze_queue_mark(queue, done))
        call ok(offze_event_wait(filled))
        call ok(offze_event_wait_for(done, 300d0))
        call ok(offze_event_query(done, is_done))
        call ok(offze_event_get_elapsed(filled, done, seconds))
        call expect(is_done .and. seconds >= 0, "the events")
        call expect(all(host == 0.5 + 3 * counting(int(n))), "the result")
        call ok(offze_queue_fill(other, y, 2.0, n))
        call ok(offze_queue_follow(queue, other))
        call ok(offze_queue_copy_and_wait(queue, c_loc(host), y, bytes))
        call expect(all(host == 2), "the copy that waits")
        call ok(offze_queue_copy(other, c_loc(host), x, bytes))
        call ok(offze_device_wait(offze_queue_get_device(queue)))
        call expect(all(host == counting(int(n))), "the wait for the device")
        call ok(offze_event_destroy(filled))
        call ok(offze_event_destroy(done))
        call ok(offze_queue_free(queue, x))
        call ok(offze_queue_trim(queue))
        call ok(offze_memory_free(y))
        call ok(offze_queue_wait_for(other, 300d0))
        call ok(offze_queue_destroy(other))
    end subroutine

    subroutine a_region_is_an_array_section() bind(C)
        real, target :: a(5, 4, 3), halo(2, 3, 2)
        type(offze_buffer) :: b
        a = reshape(counting(size(a)), shape(a))
        call ok(offze_buffer_create(b, a))
        call ok(offze_queue_copy_region(queue, offze_type_of(0.0), offze_range(shape(halo)), &
                                        to=offze_place(offze_pointer(c_loc(halo))), &
                                        from=offze_place(b, offset=offze_range(3, 1, 0))))
        call ok(offze_queue_wait(queue))
        call ok(offze_buffer_destroy(b))
        call expect(all(halo == a(4:5, 2:4, 1:2)), "the region")
    end subroutine

    real(c_float) function weighted_sum(n, x, weight, letter) bind(C)
        integer(c_int), intent(in) :: n
        real(c_float), intent(in) :: x(n)
        real(c_float), value :: weight
        character(kind=c_char), intent(in) :: letter
        weighted_sum = merge(weight, 0.0, letter == "N") * sum(x)
    end function

    integer function refuse()
        refuse = 42
    end function

    subroutine host_tasks_take_fortran_procedures() bind(C)
        real, target :: total
        type(offze_buffer) :: b
        type(offze_arg) :: none(0)
        integer :: status
        call ok(offze_buffer_create(b, offze_type_of(0.0), offze_range(10)))
        call ok(offze_queue_fill_buffer(queue, b, 2.0))
        call ok(offze_queue_call(queue, c_funloc(weighted_sum), &
                                 [offze_reference(10), offze_use(b, OFFZE_READ), offze_value(3.0), &
                                  offze_reference("N")], result=total))
        call ok(offze_queue_wait(queue))
        call expect(total == 60, "the task's result")
        call ok(offze_buffer_destroy(b))
        status = offze_queue_call(queue, c_funloc(refuse), none, name="refuse", checked=.true.)
        call ok(status)
        call fails(offze_queue_wait(queue), OFFZE_ERROR_TASK_FAILED, "refuse")
    end subroutine

    subroutine reductions_take_their_type() bind(C)
        real, target :: x(100), product
        integer(c_int64_t), target :: counts(3, 2)
        integer(c_int64_t) :: least
        real :: total
        type(offze_buffer) :: bx, bcounts, bproduct
        x = counting(100)
        counts = reshape([4, -2, 7, -9, 1, 3], [3, 2])
        call ok(offze_buffer_create(bx, x))
        call ok(offze_buffer_create(bcounts, counts))
        call ok(offze_buffer_create(bproduct, product))
        call ok(offze_queue_reduce(queue, OFFZE_SUM, bx, count=10_c_size_t, result=total))
        call ok(offze_queue_reduce(queue, OFFZE_MIN, bcounts, result=least))
        call ok(offze_queue_reduce(queue, OFFZE_DOT, bx, bx, device_result=bproduct))
        call ok(offze_buffer_destroy(bx))
        call ok(offze_buffer_destroy(bcounts))
        call ok(offze_buffer_destroy(bproduct))
        call expect(total == 55 .and. least == -9 .and. product == sum(x**2), "the reductions")
    end subroutine
end module
