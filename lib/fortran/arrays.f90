! The types of elements, and the addresses of scalars.
module ofz_arrays
    use ofz_binding
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_type, offze_type_of, type_to_c, address_of, max_rank

    integer, parameter :: max_rank = 7

    type :: offze_type
        character(63) :: name = ""
        integer(c_size_t) :: size = 0
        integer :: kind = OFFZE_TYPE_OTHER
    end type

contains

    ! The type of a scalar, whose value does not matter. Fortran has no unsigned integers, so
    ! `unsigned` says that kernels take this one as such.
    type(offze_type) function offze_type_of(mold, unsigned) result(type)
        class(*), intent(in) :: mold
        class(*), intent(in), optional :: unsigned
        integer :: integers
        integers = merge(OFFZE_TYPE_UNSIGNED, OFFZE_TYPE_SIGNED, is_true(unsigned))
        select type (mold)
        type is (integer(c_int8_t))
            type = offze_type("integer(c_int8_t)", kind=integers)
        type is (integer(c_int16_t))
            type = offze_type("integer(c_int16_t)", kind=integers)
        type is (integer(c_int32_t))
            type = offze_type("integer(c_int32_t)", kind=integers)
        type is (integer(c_int64_t))
            type = offze_type("integer(c_int64_t)", kind=integers)
        type is (real(c_float))
            type = offze_type("real(c_float)", kind=OFFZE_TYPE_FLOAT)
        type is (real(c_double))
            type = offze_type("real(c_double)", kind=OFFZE_TYPE_FLOAT)
        type is (complex(c_float))
            type = offze_type("complex(c_float)")
        type is (complex(c_double))
            type = offze_type("complex(c_double)")
        type is (logical(c_bool))
            type = offze_type("logical", kind=integers)
        type is (logical(logical16))
            type = offze_type("logical", kind=integers)
        type is (logical(logical32))
            type = offze_type("logical", kind=integers)
        type is (logical(logical64))
            type = offze_type("logical", kind=integers)
        type is (character(*))
            type = offze_type("character", len(mold))
        class default
            type = offze_type("type(*)")
        end select
        if (type%size == 0) type%size = storage_size(mold, c_size_t) / 8
    end function

    type(c_type) function type_to_c(storage, type) result(converted)
        character(:), allocatable, target, intent(out) :: storage
        type(offze_type), intent(in) :: type
        converted%name = to_c(storage, type%name)
        converted%size = type%size
        converted%kind = type%kind
    end function

    ! c_loc takes no polymorphic variable.
    type(c_ptr) function address_of(x)
        type(*), target, intent(in) :: x
        address_of = c_loc(x)
    end function
end module
