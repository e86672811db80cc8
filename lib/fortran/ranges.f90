! Ranges of 1 to 3 dimensions. The first is fastest, as in an array.
module ofz_ranges
    use, intrinsic :: iso_c_binding
    implicit none (type, external)
    private
    public :: offze_range

    ! A size, or an offset from 0. By default it is absent.
    type, bind(C) :: offze_range
        integer(c_size_t) :: dims = 0
        integer(c_size_t) :: extent(3) = 0
    end type

    ! offze_range(nx, ny) or offze_range(shape(u)), with integers of 32 or 64 bits.
    interface offze_range
        module procedure of_int32s, of_int64s, of_int32_array, of_int64_array
    end interface

contains

    ! With more than 3 extents it is a range that every call refuses.
    pure type(offze_range) function of_int64_array(extents) result(range)
        integer(c_int64_t), intent(in) :: extents(:)
        range%dims = size(extents)
        range%extent(:min(size(extents), 3)) = extents(:min(size(extents), 3))
    end function

    pure type(offze_range) function of_int32_array(extents) result(range)
        integer(c_int32_t), intent(in) :: extents(:)
        range = of_int64_array(int(extents, c_int64_t))
    end function

    pure type(offze_range) function of_int64s(x, y, z) result(range)
        integer(c_int64_t), intent(in) :: x
        integer(c_int64_t), intent(in), optional :: y, z
        range = of_int64_array([x])
        if (present(y)) call extend(range, y)
        if (present(z)) call extend(range, z)
    end function

    pure type(offze_range) function of_int32s(x, y, z) result(range)
        integer(c_int32_t), intent(in) :: x
        integer(c_int32_t), intent(in), optional :: y, z
        range = of_int64s(int(x, c_int64_t))
        if (present(y)) call extend(range, int(y, c_int64_t))
        if (present(z)) call extend(range, int(z, c_int64_t))
    end function

    pure subroutine extend(range, extent)
        type(offze_range), intent(inout) :: range
        integer(c_int64_t), intent(in) :: extent
        range%dims = range%dims + 1
        range%extent(range%dims) = extent
    end subroutine
end module
