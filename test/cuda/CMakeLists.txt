# The runtime API, from C. These tests register OpenCL kernels as clang's host code would.
add_library(test_cuda_runtime_common OBJECT runtime_common.c)
offze_set_test_options(test_cuda_runtime_common)
target_link_libraries(test_cuda_runtime_common PUBLIC offze::cuda)
offze_add_kernels(test_cuda_runtime_common runtime_kernels.cl OPTIONS -cl-std=CL3.0)
set(kernels "${CMAKE_CURRENT_BINARY_DIR}/test_cuda_runtime_common.kernels")
file(RELATIVE_PATH bundle "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${kernels}/runtime_kernels.offze")
target_include_directories(test_cuda_runtime_common INTERFACE "${kernels}")
target_compile_definitions(test_cuda_runtime_common PRIVATE BUNDLE="${bundle}")

foreach(topic IN ITEMS copy device launch memory process stream)
  offze_add_test(cuda_runtime_${topic} SOURCES runtime_${topic}.c
    LIBRARIES test_cuda_runtime_common LABELS device)
endforeach()

add_library(test_cuda_runtime_plugin MODULE runtime_plugin.c)
offze_set_test_options(test_cuda_runtime_plugin)
target_link_libraries(test_cuda_runtime_plugin PRIVATE offze::cuda)
set_target_properties(test_cuda_runtime_plugin PROPERTIES PREFIX ""
  OUTPUT_NAME test_cuda_runtime_process.plugin
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(test_cuda_runtime_process test_cuda_runtime_plugin)
target_link_libraries(test_cuda_runtime_process PRIVATE ${CMAKE_DL_LIBS})

offze_register_test(cuda_runtime_exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/runtime_exports.sh"
  "${CMAKE_NM}" $<TARGET_FILE:offze_cuda> "${PROJECT_SOURCE_DIR}/include/offze/cuda")
