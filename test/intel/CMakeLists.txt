find_library(OFFZE_LEVEL_ZERO_LOADER ze_loader)
if(NOT OFFZE_LEVEL_ZERO_LOADER)
  offze_skip_test(intel "there is no Level Zero loader (libze-dev)")
  return()
endif()

add_executable(test_intel
  main.c call_test.c image_test.c library_test.c path_test.c rank_test.c wait_test.c coverage_test.c)
offze_set_test_options(test_intel)
target_compile_definitions(test_intel PRIVATE "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "GPUS_WITH_IMAGES=\"$<JOIN:${OFFZE_INTEL_GPUS},$<COMMA>>\"")
target_link_libraries(test_intel PRIVATE
  offze::algorithms "${OFFZE_LEVEL_ZERO_LOADER}" "${OFFZE_CMOCKA_LIBRARY}" ${CMAKE_DL_LIBS})
offze_add_kernels(test_intel kernels.cl OPTIONS --no-native)

set(capture "${CMAKE_CURRENT_SOURCE_DIR}/capture.sh")
set(bundles "${CMAKE_CURRENT_BINARY_DIR}/bundles")
set(gpus_system tgllp dg2 pvc)
set(gpus_current dg2 pvc mtl bmg lnl ptl)

foreach(kind IN ITEMS all system current)
  offze_register_test(intel_compile_${kind} LABELS intel COMMAND
    "${CMAKE_CURRENT_SOURCE_DIR}/compile.sh" $<TARGET_FILE:offze_bootstrap> "${bundles}" ${kind}
    ${gpus_${kind}})
  set_tests_properties(intel_compile_${kind} PROPERTIES FIXTURES_SETUP intel_${kind})
endforeach()

# offze_add_intel_test(name system|current gpu GROUPS group... [WITH variable=value...])
function(offze_add_intel_test name driver gpu)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "GROUPS;WITH")
  set(option "")
  if(driver STREQUAL current)
    set(option --current)
  endif()
  offze_register_test(intel_${driver}_${name} LABELS intel COMMAND
    env -u ZE_ENABLE_ALT_DRIVERS -u ZE_AFFINITY_MASK -u ZE_FLAT_DEVICE_HIERARCHY ${arg_WITH}
    ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1 ZE_ENABLE_TRACING_LAYER=1
    "${capture}" ${option} ${gpu} $<TARGET_FILE:test_intel> ${gpu} "${bundles}" ${driver}
    ${arg_GROUPS})
  if(images IN_LIST arg_GROUPS OR repository IN_LIST arg_GROUPS)
    set_tests_properties(intel_${driver}_${name} PROPERTIES
      FIXTURES_REQUIRED "intel_all;intel_${driver}")
  endif()
endfunction()

set(flat ZE_FLAT_DEVICE_HIERARCHY=FLAT)
set(composite ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE)
set(commands calls paths waits)

# Debian 12's driver knows only the composite hierarchy.
foreach(gpu IN LISTS gpus_system)
  offze_add_intel_test(${gpu} system ${gpu} WITH ${composite} GROUPS ${commands} images coverage)
endforeach()
foreach(gpu IN LISTS gpus_current)
  offze_add_intel_test(${gpu}_flat current ${gpu} WITH ${flat} GROUPS ${commands} images)
  offze_add_intel_test(${gpu}_composite current ${gpu} WITH ${composite}
    GROUPS ${commands} images coverage)
endforeach()

offze_add_intel_test(library current pvc WITH ${flat} GROUPS library)

set(algorithms scan select sort sort_small)
list(TRANSFORM algorithms REPLACE ".+"
  "${PROJECT_BINARY_DIR}/lib/algorithms/offze_algorithms.kernels/\\0.offze")
foreach(gpu IN LISTS gpus_current)
  if(NOT gpu STREQUAL pvc)
    set(offze_test_configurations CONFIGURATIONS all)
  endif()
  offze_register_test(intel_current_${gpu}_spills LABELS intel COMMAND
    "${CMAKE_CURRENT_SOURCE_DIR}/spills.sh" $<TARGET_FILE:offze_bootstrap> ${gpu} ${algorithms})
  unset(offze_test_configurations)
endforeach()

# Building every kernel takes long, so most GPUs get that only from `ctest -C all`.
foreach(driver IN ITEMS system current)
  foreach(gpu IN LISTS gpus_${driver})
    if(NOT "${driver}_${gpu}" MATCHES "system_dg2|current_bmg")
      set(offze_test_configurations CONFIGURATIONS all)
    endif()
    offze_add_intel_test(${gpu}_repository ${driver} ${gpu} WITH ${composite} GROUPS repository)
    unset(offze_test_configurations)
  endforeach()
endforeach()

# No kernel runs in capture mode, and the self-test must notice.
offze_register_test(intel_selftest LABELS intel
  COMMAND "${capture}" pvc $<TARGET_FILE:offze_tool> selftest)
set_tests_properties(intel_selftest PROPERTIES
  PASS_REGULAR_EXPRESSION "launches +failed: element.*FAILED" FAIL_REGULAR_EXPRESSION " passed")

# For the same reason, the examples of SYCL can only show that the driver accepts all of them.
# DPC++ has a loader of its own inside, so execute.sh does not see its commands.
foreach(example IN ITEMS sycl sycl_owner)
  set(name intel_current_example_${example})
  if(TARGET sycl)
    offze_register_test(${name} LABELS intel
      COMMAND "${capture}" --current pvc "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${example}")
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "were enqueued\nFAILED")
  else()
    offze_skip_test(${name} "DPC++ was not found")
  endif()
endforeach()

# Twelve ranks on six cards of two tiles. TILES is how many of those the mask leaves.
set(node CreateMultipleRootDevices=6)
offze_add_intel_test(ranks system pvc GROUPS ranks WITH ${node} ${composite} TILES=12)
foreach(hierarchy IN ITEMS flat composite)
  offze_add_intel_test(ranks_${hierarchy} current pvc GROUPS ranks
    WITH ${node} ${${hierarchy}} TILES=12)
endforeach()
offze_add_intel_test(ranks_combined current pvc GROUPS ranks
  WITH ${node} ZE_FLAT_DEVICE_HIERARCHY=COMBINED TILES=12)
offze_add_intel_test(ranks_flat_masked current pvc GROUPS ranks
  WITH ${node} ${flat} ZE_AFFINITY_MASK=1,2,3,8 TILES=4)
offze_add_intel_test(ranks_composite_masked current pvc GROUPS ranks
  WITH ${node} ${composite} ZE_AFFINITY_MASK=0.1,1,4.0 TILES=4)

# Beside a second driver the loader wraps every handle, and the library must cope with that too.
if(TARGET ze_offze_cpu)
  foreach(driver IN ITEMS system current)
    offze_add_intel_test(beside_another ${driver} pvc GROUPS calls images
      WITH ${composite} "ZE_ENABLE_ALT_DRIVERS=libze_intel_gpu.so.1,$<TARGET_FILE:ze_offze_cpu>")
  endforeach()
endif()

add_subdirectory(cost)
add_subdirectory(execute)
