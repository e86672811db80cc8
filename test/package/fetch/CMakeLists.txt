# Builds the project in the folder PROGRAM with an offze fetched from the git repository URL.
cmake_minimum_required(VERSION 3.24)
project(fetch C)

include(FetchContent)
FetchContent_Declare(offze GIT_REPOSITORY "${URL}" GIT_TAG main OVERRIDE_FIND_PACKAGE)
FetchContent_MakeAvailable(offze)

foreach(setting IN ITEMS BUILD_TYPE C_FLAGS C_STANDARD RUNTIME_OUTPUT_DIRECTORY TESTING_ENABLED)
  if(CMAKE_${setting})
    message(FATAL_ERROR "offze set CMAKE_${setting} to ${CMAKE_${setting}}")
  endif()
endforeach()
if(TARGET heat OR TARGET test_base_error)
  message(FATAL_ERROR "offze builds its examples or tests in another project")
endif()

add_subdirectory("${PROGRAM}" program)
