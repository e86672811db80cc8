find_path(OFFZE_FFI_INCLUDE_DIR ffi.h REQUIRED)
find_library(OFFZE_FFI_LIBRARY ffi REQUIRED)

offze_add_part(offze_runtime offze_call offze_trace offze_ze offze_image "${OFFZE_FFI_LIBRARY}")
target_include_directories(offze_runtime_objects SYSTEM PRIVATE "${OFFZE_FFI_INCLUDE_DIR}")

offze_add_own_kernels(offze_runtime_objects "${PROJECT_SOURCE_DIR}/kernels/copy.cl"
  "${PROJECT_SOURCE_DIR}/kernels/guard.cl" "${PROJECT_SOURCE_DIR}/kernels/reduce.cl")
target_include_directories(offze_runtime_objects PRIVATE "${PROJECT_SOURCE_DIR}/kernels")
