find_library(OFFZE_LEVEL_ZERO_LOADER ze_loader)
if(NOT OFFZE_LEVEL_ZERO_LOADER)
  offze_skip_test(intel "there is no Level Zero loader (libze-dev)")
  return()
endif()

add_executable(test_intel main.c call_test.c image_test.c coverage_test.c)
offze_set_test_options(test_intel)
target_compile_definitions(test_intel PRIVATE "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(test_intel PRIVATE
  offze "${OFFZE_LEVEL_ZERO_LOADER}" "${OFFZE_CMOCKA_LIBRARY}" ${CMAKE_DL_LIBS})
offze_add_kernels(test_intel kernels.cl OPTIONS --no-native)

set(capture env ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1 ZE_ENABLE_TRACING_LAYER=1
  "${CMAKE_CURRENT_SOURCE_DIR}/capture.sh")
set(bundles "${CMAKE_CURRENT_BINARY_DIR}/bundles")
offze_register_test(intel_compile LABELS intel
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile.sh" $<TARGET_FILE:offze_bootstrap> "${bundles}")
set_tests_properties(intel_compile PROPERTIES FIXTURES_SETUP intel_bundles)

foreach(gpu IN ITEMS tgllp dg2 pvc)
  offze_register_test(intel_${gpu} LABELS intel COMMAND
    ${capture} ${gpu} $<TARGET_FILE:test_intel> ${gpu} "${bundles}")
  set_tests_properties(intel_${gpu} PROPERTIES FIXTURES_REQUIRED intel_bundles)
endforeach()

# Beside a second driver the loader wraps every handle, and the library must cope with that too.
if(TARGET ze_offze_cpu)
  offze_register_test(intel_beside_another LABELS intel COMMAND
    ${capture} pvc
    env "ZE_ENABLE_ALT_DRIVERS=libze_intel_gpu.so.1,$<TARGET_FILE:ze_offze_cpu>"
    $<TARGET_FILE:test_intel> pvc "${bundles}")
  set_tests_properties(intel_beside_another PROPERTIES FIXTURES_REQUIRED intel_bundles)
endif()

add_subdirectory(cost)
