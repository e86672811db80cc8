offze_add_test(recent_header SOURCES recent_header.c)

find_library(OFFZE_LEVEL_ZERO_LOADER ze_loader)
if(NOT OFFZE_LEVEL_ZERO_LOADER)
  message(STATUS "No Level Zero loader (libze-dev): the drivers' own suite is left out")
  return()
endif()

add_executable(unbundle unbundle.c)
offze_set_source_options(unbundle)
target_link_libraries(unbundle PRIVATE offze_image)
set_target_properties(unbundle PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(data "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/test_driver.data")
file(MAKE_DIRECTORY "${data}")
add_custom_command(OUTPUT "${data}/kernels.generic"
  COMMAND offze_bootstrap compile "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl" -o kernels.offze
  COMMAND unbundle kernels.offze "${data}/kernels"
  DEPENDS kernels.cl offze_bootstrap unbundle VERBATIM)
set(inputs "${data}/kernels.generic")

# A copy of a driver is a second driver to the loader.
foreach(backend IN ITEMS cpu cuda)
  if(TARGET ze_offze_${backend})
    set(copy "${data}/libze_second_${backend}.so")
    add_custom_command(OUTPUT "${copy}"
      COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:ze_offze_${backend}> "${copy}"
      DEPENDS ze_offze_${backend} VERBATIM)
    list(APPEND inputs "${copy}")
  endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
offze_add_test(driver SOURCES main.c fixture.c ${sources} ${inputs}
  LIBRARIES offze_ze "${OFFZE_LEVEL_ZERO_LOADER}" ${CMAKE_DL_LIBS})
# Labelled afterwards, so that it is not repeated in strict mode, whose rules it does not keep.
set_tests_properties(driver PROPERTIES LABELS device)

add_test(NAME driver_beside_another COMMAND test_driver --beside)
set_tests_properties(driver_beside_another PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
  ENVIRONMENT "ZE_ENABLE_VALIDATION_LAYER=1;ZE_ENABLE_PARAMETER_VALIDATION=1")
