if(NOT TARGET ze_offze_cpu)
  offze_skip_test(loader "the CPU driver was not built")
  return()
endif()

set(OFFZE_TEST_LOADER_DIR "" CACHE PATH "The folder of a second, current libze_loader.so.1")

add_library(hide_loader MODULE hide_loader.c)
offze_set_test_options(hide_loader)
set_target_properties(hide_loader PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# A copy of a driver is a second driver to the loader.
set(second_driver "${CMAKE_CURRENT_BINARY_DIR}/libze_second.so")
add_custom_command(OUTPUT "${second_driver}" DEPENDS ze_offze_cpu
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:ze_offze_cpu> "${second_driver}" VERBATIM)

offze_add_test(loader SOURCES loader_test.c "${second_driver}" KERNELS kernels.cl
  LIBRARIES offze ${CMAKE_DL_LIBS} LABELS loader)
add_dependencies(test_loader hide_loader)
target_compile_definitions(test_loader PRIVATE "CPU_DRIVER=\"$<TARGET_FILE:ze_offze_cpu>\""
  "SECOND_DRIVER=\"${second_driver}\"" "HIDE_LOADER=\"$<TARGET_FILE:hide_loader>\"")

set(with_current "${CMAKE_CURRENT_SOURCE_DIR}/current_loader.sh" "--default=${OFFZE_TEST_LOADER_DIR}")
offze_register_test(loader_current COMMAND ${with_current} $<TARGET_FILE:test_loader> LABELS loader)

# The parts of the device suite that pass the most handles, through loaders that wrap them all.
set(with_two_drivers env OFFZE_DEVICE=cpu
  "ZE_ENABLE_ALT_DRIVERS=$<TARGET_FILE:ze_offze_cpu>,${second_driver}")
foreach(topic IN ITEMS argument interop model)
  set(command ${with_two_drivers} $<TARGET_FILE:test_runtime_${topic}>)
  offze_register_test(loader_${topic} COMMAND ${command} LABELS loader)
  offze_register_test(loader_current_${topic} COMMAND ${with_current} ${command} LABELS loader)
endforeach()
