# Object code, so that each test chooses between the shared and the static library.
add_library(test_common OBJECT common.c model.c)
offze_set_test_options(test_common)
offze_add_kernels(test_common kernels/common.cl kernels/failing.cl)
set(kernels "${CMAKE_CURRENT_BINARY_DIR}/test_common.kernels")
file(RELATIVE_PATH bundle "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${kernels}/common.offze")
target_include_directories(test_common INTERFACE "${kernels}")
target_compile_definitions(test_common PRIVATE COMMON_BUNDLE="${bundle}")

function(add_topic topic)
  list(TRANSFORM ARGN REPLACE ".+" "kernels/\\0.cl")
  offze_add_test(runtime_${topic} SOURCES ${topic}_test.c KERNELS ${ARGN}
    LIBRARIES test_common offze LABELS device)
endfunction()

foreach(topic api buffer check coherence copy device failure far graph interop limits memory model
              queue reduce report room sub_buffer task thread wait)
  add_topic(${topic})
endforeach()
add_topic(argument arguments)
add_topic(atomic atomics)
add_topic(kernel_fault fault)
add_topic(launch shapes)
add_topic(math builtins)
add_topic(program constants mixed)
add_topic(step shapes)

add_topic(guest guest)
add_library(test_plugin MODULE plugin.c)
offze_set_test_options(test_plugin)
offze_add_kernels(test_plugin kernels/constants.cl)
target_link_libraries(test_plugin PRIVATE offze)
set_target_properties(test_plugin PROPERTIES PREFIX "" OUTPUT_NAME test_runtime_guest.plugin
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(test_runtime_guest test_plugin)
target_link_libraries(test_runtime_guest PRIVATE ${CMAKE_DL_LIBS})

# It takes all of a device's memory.
set_tests_properties(runtime_room PROPERTIES RUN_SERIAL ON)

# It looks inside the library.
offze_add_test(runtime_history SOURCES history_test.c LIBRARIES test_common offze_static
  LABELS device)
