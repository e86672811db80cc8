offze_add_part(offze_runtime offze_call offze_trace offze_ze offze_image "${OFFZE_FFI_LIBRARY}")

offze_add_own_kernels(offze_runtime_objects "${PROJECT_SOURCE_DIR}/kernels/copy.cl"
  "${PROJECT_SOURCE_DIR}/kernels/guard.cl" "${PROJECT_SOURCE_DIR}/kernels/reduce.cl")
target_include_directories(offze_runtime_objects PRIVATE "${PROJECT_SOURCE_DIR}/kernels")
