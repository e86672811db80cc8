find_path(OFFZE_CMOCKA_INCLUDE_DIR cmocka.h HINTS ENV CPATH ENV C_INCLUDE_PATH)
find_library(OFFZE_CMOCKA_LIBRARY cmocka HINTS ENV LIBRARY_PATH)
if(NOT OFFZE_CMOCKA_INCLUDE_DIR OR NOT OFFZE_CMOCKA_LIBRARY)
  # Everything else still builds, but an empty suite must not pass.
  set(advice "the tests need cmocka: install libcmocka-dev or cmocka, and run cmake again")
  message(STATUS "offze: ${advice}")
  add_test(NAME cmocka COMMAND sh -c "echo '${advice}' && false")
  return()
endif()

function(offze_set_test_options target)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/lib" "${PROJECT_SOURCE_DIR}/test")
  target_include_directories(${target} SYSTEM PRIVATE
    ${offze_dependency_folders} "${OFFZE_CMOCKA_INCLUDE_DIR}")
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
endfunction()

# offze_add_test(name SOURCES file... [LIBRARIES target...] [KERNELS file...] [LABELS label...])
# builds bin/test_<name> and registers it with ctest. The label "device" marks a test that runs on
# whichever device OFFZE_DEVICE selects.
function(offze_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;KERNELS;LABELS")
  add_executable(test_${name} ${arg_SOURCES})
  offze_set_test_options(test_${name})
  target_link_libraries(test_${name} PRIVATE
    ${arg_LIBRARIES} "${OFFZE_CMOCKA_LIBRARY}" Threads::Threads m ${CMAKE_DL_LIBS})
  if(arg_KERNELS)
    offze_add_kernels(test_${name} ${arg_KERNELS})
  endif()
  offze_register_test(${name} COMMAND test_${name} LABELS ${arg_LABELS})
endfunction()

include(Register.cmake)

set(OFFZE_TESTS_LEFT_OUT "" CACHE STRING "Folders of test/ whose tests are not built")
file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
foreach(folder IN LISTS folders)
  get_filename_component(folder "${folder}" DIRECTORY)
  if(NOT folder IN_LIST OFFZE_TESTS_LEFT_OUT)
    add_subdirectory("${folder}")
  endif()
endforeach()
