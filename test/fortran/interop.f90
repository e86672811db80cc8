! Adopting what other code made with Level Zero. api_test.c plays that code.
module interop_tests
    use checks
    use sample_kernels
    implicit none

    interface
        subroutine make_foreign_handles(handles, list, bytes, memory) bind(C)
            import
            type(offze_ze_device), intent(inout) :: handles
            type(c_ptr), intent(out) :: list, memory
            integer(c_size_t), value :: bytes
        end subroutine
    end interface

contains

    subroutine foreign_handles_are_adopted() bind(C)
        integer(c_size_t), parameter :: n = 16
        real, target :: y(n)
        type(offze_ze_device) :: handles, again
        type(offze_device) :: device
        type(offze_queue) :: adopted
        type(offze_buffer) :: bx, by
        type(c_ptr) :: list, lent, memory
        call ok(offze_device_get_ze(offze_queue_get_device(queue), handles))
        call make_foreign_handles(handles, list, 4 * n, memory)
        call ok(offze_device_adopt(handles, device))
        call ok(offze_device_get_ze(device, again))
        call expect(c_associated(again%context, handles%context), "the device has that context")
        call ok(offze_queue_adopt(device, list, OFFZE_TAKE, adopted))
        call ok(offze_queue_get_ze(adopted, lent))
        call expect(c_associated(lent, list), "the queue has that list")
        call ok(offze_memory_adopt(device, memory, OFFZE_TAKE))
        call fails(offze_memory_adopt(device, c_loc(y), OFFZE_BORROW), &
                   OFFZE_ERROR_INVALID_POINTER, "offze_memory_adopt")

        y = counting(int(n))
        call ok(offze_queue_fill(adopted, memory, 5.0, n))
        call ok(offze_buffer_create(bx, offze_type_of(0.0), offze_range(n), device_memory=memory))
        call ok(offze_buffer_create(by, y))
        call ok(axpy_launch(adopted, offze_nd_range(offze_range(n)), 2.0, bx, by))
        call ok(offze_buffer_destroy(by))
        call ok(offze_buffer_destroy(bx))
        call expect(all(y == 10 + counting(int(n))), "the kernel read that memory")
        call ok(offze_memory_free(memory))
        call ok(offze_queue_destroy(adopted))
    end subroutine
end module
