if(NOT TARGET ze_offze_cpu)
  return()
endif()

if(TARGET offze)
  offze_add_test(strict_library SOURCES library_test.c LIBRARIES offze KERNELS kernels.cl)
  offze_add_kernels(test_strict_library kernels.cl NAME unoptimized PREFIX unoptimized_ OPTIONS -O0)
  add_dependencies(test_strict_library ze_offze_cpu)
endif()

find_library(OFFZE_LOADER_LIBRARY ze_loader)
if(NOT OFFZE_LOADER_LIBRARY)
  return()
endif()

set(data "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/test_strict.data")
foreach(name IN ITEMS kernels doubles)
  add_custom_command(OUTPUT "${data}/${name}.offze"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${data}"
    COMMAND offze_bootstrap compile "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl"
            -o "${data}/${name}.offze"
    DEPENDS ${name}.cl offze_bootstrap VERBATIM)
endforeach()
offze_add_test(strict
  SOURCES main.c raw.c order_rules.c lifetime_rules.c call_rules.c profile_rules.c recent_rules.c
          intel_rules.c "${data}/kernels.offze" "${data}/doubles.offze"
  LIBRARIES offze_image offze_ze "${OFFZE_LOADER_LIBRARY}")
add_dependencies(test_strict ze_offze_cpu)
