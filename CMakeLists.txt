cmake_minimum_required(VERSION 3.20)
project(offze VERSION 2.0.0 LANGUAGES C
        DESCRIPTION "A thin C11 GPU offload library native to oneAPI Level Zero")

include(GNUInstallDirs)
include(cmake/Parts.cmake)
include(cmake/OffzeCuda.cmake)
include(cmake/OffzeKernels.cmake)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" offze_is_top_level)
option(OFFZE_BUILD_TESTS "Build the tests and benchmarks" ${offze_is_top_level})
option(OFFZE_BUILD_EXAMPLES "Build the examples" ${offze_is_top_level})
option(OFFZE_INSTALL "Add the install rules" ${offze_is_top_level})
option(OFFZE_WERROR "Treat warnings in the source as errors" OFF)
set(OFFZE_KERNEL_OPTIONS "$ENV{OFFZE_KERNEL_OPTIONS}" CACHE STRING
  "Options of `offze compile` for all kernels, as a list")

if(offze_is_top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
if(offze_is_top_level)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# The build tree has the layout of an installation, so the library finds its drivers the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# What is installed finds libffi and zlib where the build did.
if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# By default icx takes no number for a NaN, and calls Intel's own libraries for copies and math.
add_compile_options("$<$<COMPILE_LANG_AND_ID:C,IntelLLVM>:-fp-model=precise;-no-intel-lib>")
add_link_options("$<$<LINK_LANG_AND_ID:C,IntelLLVM>:-fp-model=precise;-no-intel-lib>")

include(cmake/Dependencies.cmake)

if(OFFZE_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(lib)

include(cmake/Fortran.cmake)
if(OFFZE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

if(OFFZE_BUILD_TESTS)
  add_subdirectory(test)
endif()

if(OFFZE_INSTALL)
  include(cmake/Install.cmake)
  if(offze_is_top_level)
    include(cmake/Package.cmake)
  endif()
endif()
