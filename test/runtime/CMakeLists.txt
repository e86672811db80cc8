# Object code, so that each test chooses between the shared and the static library.
add_library(test_common OBJECT common.c)
offze_set_test_options(test_common)
offze_add_kernels(test_common kernels/common.cl)
set(kernels "${CMAKE_CURRENT_BINARY_DIR}/test_common.kernels")
file(RELATIVE_PATH bundle "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${kernels}/common.offze")
target_include_directories(test_common INTERFACE "${kernels}")
target_compile_definitions(test_common PRIVATE COMMON_BUNDLE="${bundle}")

function(add_topic topic)
  list(TRANSFORM ARGN REPLACE ".+" "kernels/\\0.cl")
  offze_add_test(runtime_${topic} SOURCES ${topic}_test.c KERNELS ${ARGN}
    LIBRARIES test_common offze LABELS device)
endfunction()

foreach(topic api buffer coherence copy device graph interop limits memory model queue sub_buffer
              reduce task thread)
  add_topic(${topic})
endforeach()
add_topic(argument arguments)
add_topic(atomic atomics)
add_topic(kernel_fault fault)
add_topic(launch shapes)
add_topic(math builtins)
add_topic(program constants mixed)
