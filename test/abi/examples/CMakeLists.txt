# Builds the folder EXAMPLES, from the release RELEASE, with an installed offze.
cmake_minimum_required(VERSION 3.20)
project(released_examples C Fortran)

find_package(offze ${RELEASE} REQUIRED)
find_path(OFFZE_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_subdirectory("${EXAMPLES}" examples)
