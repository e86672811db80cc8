# How tests are made known to ctest. One that exits with 77 has skipped.

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/CTestCustom.cmake" @ONLY CONTENT [=[
set(CTEST_CUSTOM_POST_TEST
  [["@CMAKE_CURRENT_LIST_DIR@/support/list_skips.sh" "@PROJECT_BINARY_DIR@"]])
]=])

function(_offze_add_ctest name labels)
  add_test(NAME ${name} ${offze_test_configurations} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# offze_register_test(name COMMAND word... [LABELS label...])
# A test labelled "device" or "example" runs again under each profile of the CPU driver's strict
# mode, as <name>.<profile> with the label strict-<profile>. The tests of what kernels compute,
# which a profile changes only through its size of sub-groups, run under only one unless they
# use those.
function(offze_register_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;LABELS")
  _offze_add_ctest(${name} "${arg_LABELS}" ${arg_COMMAND})
  if(NOT TARGET ze_offze_cpu OR NOT ("device" IN_LIST arg_LABELS OR "example" IN_LIST arg_LABELS))
    return()
  endif()

  set(profiles mixed)
  if(NOT name MATCHES "^(kernel_|random|runtime_math$|tool_selftest)" OR name MATCHES "group$|_flow$")
    list(APPEND profiles old current latest)
  endif()
  foreach(profile IN LISTS profiles)
    _offze_add_ctest(${name}.${profile} strict-${profile} ${arg_COMMAND})
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${profile}") # so that the runs can overlap
    file(MAKE_DIRECTORY "${folder}")
    set_tests_properties(${name}.${profile} PROPERTIES WORKING_DIRECTORY "${folder}"
      ENVIRONMENT
      "OFFZE_DEVICE=cpu;OFFZE_STRICT=1;OFFZE_STRICT_PROFILE=${profile};OFFZE_TEST_LAUNCHES=10000")
  endforeach()
endfunction()

# Stands in for a test that cannot be built.
function(offze_skip_test name reason)
  _offze_add_ctest(${name} "" sh -c "echo 'skipped: ${reason}' && exit 77")
endfunction()
