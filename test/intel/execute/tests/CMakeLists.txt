add_executable(intel_execute_cases cases.c)
offze_set_test_options(intel_execute_cases)
target_link_libraries(intel_execute_cases PRIVATE offze)
offze_add_kernels(intel_execute_cases cases.cl OPTIONS --no-native)
offze_add_kernels(intel_execute_cases cases.cl NAME unoptimized PREFIX unoptimized_
  OPTIONS --no-native -O0)
set(in_this_build env "OFFZE_BUILD_DIR=${PROJECT_BINARY_DIR}")
offze_register_test(intel_current_execute LABELS intel COMMAND
  ${in_this_build} "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" $<TARGET_FILE:intel_execute_cases>)

add_executable(test_intel_avoided avoided.c)
offze_set_test_options(test_intel_avoided)
target_link_libraries(test_intel_avoided PRIVATE offze "${OFFZE_CMOCKA_LIBRARY}" Threads::Threads m)
offze_add_kernels(test_intel_avoided avoided.cl OPTIONS --no-native)
offze_register_test(intel_current_avoided LABELS intel COMMAND
  ${in_this_build} "${PROJECT_SOURCE_DIR}/test/intel/execute.sh" pvc $<TARGET_FILE:test_intel_avoided>)

# .ci/execute compiles its kernels and runs it, which takes too long for the suite.
add_executable(test_conversions conversions.c)
offze_set_test_options(test_conversions)
target_link_libraries(test_conversions PRIVATE offze "${OFFZE_CMOCKA_LIBRARY}" Threads::Threads m)
