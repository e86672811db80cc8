add_executable(random_generate generate.c)
add_executable(test_random compare.c)
offze_set_test_options(random_generate)
offze_set_test_options(test_random)
target_link_libraries(test_random PRIVATE offze "${OFFZE_CMOCKA_LIBRARY}" Threads::Threads m)

# A sample of 60 programs. It is made by the build, so it also runs where there is no LLVM.
set(bundle "${CMAKE_CURRENT_BINARY_DIR}/sample.offze")
add_custom_command(OUTPUT "${bundle}"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/make.sh" $<TARGET_FILE:offze_bootstrap>
    $<TARGET_FILE:random_generate> 1 6 "${bundle}"
  DEPENDS offze_bootstrap random_generate make.sh expect.c host.h language.h VERBATIM)
add_custom_target(random_sample ALL DEPENDS "${bundle}")
offze_register_test(random LABELS device
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" $<TARGET_FILE:test_random> "${bundle}")
