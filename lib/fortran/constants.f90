! The constants of the C headers, under the same names.
module ofz_constants
    use, intrinsic :: iso_c_binding, only: c_int
    implicit none (type, external)
    private :: c_int

    enum, bind(C)
        enumerator :: OFFZE_OK = 0
        enumerator :: OFFZE_ERROR_INVALID_ARGUMENT = 1
        enumerator :: OFFZE_ERROR_OUT_OF_MEMORY = 2
        enumerator :: OFFZE_ERROR_DRIVER = 3
        enumerator :: OFFZE_ERROR_DEVICE_LOST = 4
        enumerator :: OFFZE_ERROR_FORKED = 5
        enumerator :: OFFZE_ERROR_NO_DEVICE = 6
        enumerator :: OFFZE_ERROR_UNSUPPORTED = 7
        enumerator :: OFFZE_ERROR_OVERFLOW = 8
        enumerator :: OFFZE_ERROR_OUT_OF_BOUNDS = 9
        enumerator :: OFFZE_ERROR_INVALID_POINTER = 10
        enumerator :: OFFZE_ERROR_INVALID_RANGE = 11
        enumerator :: OFFZE_ERROR_GROUP_SIZE = 12
        enumerator :: OFFZE_ERROR_LOCAL_MEMORY = 13
        enumerator :: OFFZE_ERROR_ARGUMENT_COUNT = 14
        enumerator :: OFFZE_ERROR_ARGUMENT_TYPE = 15
        enumerator :: OFFZE_ERROR_READ_ONLY = 16
        enumerator :: OFFZE_ERROR_MAPPED = 17
        enumerator :: OFFZE_ERROR_NOT_MAPPED = 18
        enumerator :: OFFZE_ERROR_IN_USE = 19
        enumerator :: OFFZE_ERROR_DESTROYED = 20
        enumerator :: OFFZE_ERROR_NOT_FOUND = 21
        enumerator :: OFFZE_ERROR_FILE = 22
        enumerator :: OFFZE_ERROR_DAMAGED = 23
        enumerator :: OFFZE_ERROR_TOO_NEW = 24
        enumerator :: OFFZE_ERROR_TOO_LARGE = 25
        enumerator :: OFFZE_ERROR_BUILD = 26
        enumerator :: OFFZE_ERROR_NOT_BUILT = 27
        enumerator :: OFFZE_ERROR_RECORDING = 28
        enumerator :: OFFZE_ERROR_TIMEOUT = 29
        enumerator :: OFFZE_ERROR_TASK_FAILED = 30
        enumerator :: OFFZE_ERROR_DEADLOCK = 31
        enumerator :: OFFZE_ERROR_KERNEL_FAILED = 32
    end enum

    enum, bind(C)
        enumerator :: OFFZE_TYPE_OTHER = 0
        enumerator :: OFFZE_TYPE_SIGNED = 1
        enumerator :: OFFZE_TYPE_UNSIGNED = 2
        enumerator :: OFFZE_TYPE_FLOAT = 3
    end enum

    enum, bind(C)
        enumerator :: OFFZE_BACKEND_GENERIC = 0
        enumerator :: OFFZE_BACKEND_INTEL = 1
        enumerator :: OFFZE_BACKEND_CUDA = 2
        enumerator :: OFFZE_BACKEND_CPU = 3
    end enum

    enum, bind(C)
        enumerator :: OFFZE_MEMORY_DEVICE = 0
        enumerator :: OFFZE_MEMORY_PINNED = 1
        enumerator :: OFFZE_MEMORY_SHARED = 2
    end enum

    enum, bind(C)
        enumerator :: OFFZE_BORROW = 0
        enumerator :: OFFZE_TAKE = 1
    end enum

    enum, bind(C)
        enumerator :: OFFZE_PRIORITY_NORMAL = 0
        enumerator :: OFFZE_PRIORITY_LOW = 1
        enumerator :: OFFZE_PRIORITY_HIGH = 2
    end enum

    enum, bind(C)
        enumerator :: OFFZE_SUM = 0
        enumerator :: OFFZE_MIN = 1
        enumerator :: OFFZE_MAX = 2
        enumerator :: OFFZE_DOT = 3
    end enum

    ! Join them with ior.
    integer(c_int), parameter :: OFFZE_READ = 1, OFFZE_WRITE = 2
    integer(c_int), parameter :: OFFZE_FEATURE_FP64 = 1, OFFZE_FEATURE_FP16 = 2
    integer(c_int), parameter :: OFFZE_FEATURE_INT64_ATOMICS = 4, OFFZE_FEATURE_FPGA_MEMORY = 8

    integer(c_int), parameter :: OFFZE_RANK_FROM_LAUNCHER = -1, OFFZE_NOWHERE = -1
end module
