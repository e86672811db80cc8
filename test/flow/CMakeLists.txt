add_executable(flow_generate generate.c program.c write.c)
add_executable(test_flow compare.c program.c interpret.c)
offze_set_test_options(flow_generate)
offze_set_test_options(test_flow)
target_link_libraries(test_flow PRIVATE offze "${OFFZE_CMOCKA_LIBRARY}" Threads::Threads m)

function(add_flow_bundle first_seed count)
  set(bundle "${CMAKE_CURRENT_BINARY_DIR}/from_${first_seed}.offze")
  add_custom_command(OUTPUT "${bundle}"
    COMMAND flow_generate ${first_seed} ${count} > "${bundle}.cl"
    COMMAND offze_bootstrap compile -w "-I${CMAKE_CURRENT_SOURCE_DIR}" ${OFFZE_KERNEL_OPTIONS}
      ${ARGN} "${bundle}.cl" -o "${bundle}"
    DEPENDS offze_bootstrap flow_generate language.h VERBATIM)
  set(bundles ${bundles} "${bundle}" PARENT_SCOPE)
endfunction()

set(bundles)
add_flow_bundle(1 16)
add_flow_bundle(101 8 -O0)
add_flow_bundle(800223 1) # in these two, a warp's threads come back from a call apart
add_flow_bundle(800321 1)
add_custom_target(flow_sample ALL DEPENDS ${bundles})
offze_register_test(random_flow LABELS device COMMAND test_flow ${bundles})
