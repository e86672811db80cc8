add_executable(random_generate generate.c)
add_executable(test_random compare.c)
offze_set_test_options(random_generate)
offze_set_test_options(test_random)
target_link_libraries(test_random PRIVATE offze "${OFFZE_CMOCKA_LIBRARY}" Threads::Threads m)

# The build makes the bundles, so the test also runs where there is no LLVM.
function(add_random_bundle first_seed kernel_count)
  set(bundle "${CMAKE_CURRENT_BINARY_DIR}/from_${first_seed}.offze")
  add_custom_command(OUTPUT "${bundle}"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/make.sh" $<TARGET_FILE:offze_bootstrap>
      $<TARGET_FILE:random_generate> ${first_seed} ${kernel_count} "${bundle}" ${ARGN}
    DEPENDS offze_bootstrap random_generate make.sh expect.c host.h language.h VERBATIM)
  set(bundles ${bundles} "${bundle}" PARENT_SCOPE)
endfunction()

set(bundles)
add_random_bundle(1 6) # gcc 12 vectorizes a narrow product in the last of these
add_random_bundle(7201 1 -DWITH_BARRIERS)
add_custom_target(random_sample ALL DEPENDS ${bundles})
offze_register_test(random LABELS device COMMAND test_random ${bundles})

offze_register_test(random_csmith COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/csmith/run.sh"
  $<TARGET_FILE:offze_bootstrap> $<TARGET_FILE:test_random> 1 5)
