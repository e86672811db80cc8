option(OFFZE_BUILD_CPU "Build the CPU driver where OpenCL is found" ON)
if(NOT OFFZE_BUILD_CPU)
  return()
endif()

find_package(OpenCL 2.1 QUIET)
if(NOT OpenCL_FOUND)
  message(STATUS "No OpenCL headers and loader (ocl-icd-opencl-dev): the CPU driver is left out")
  return()
endif()

offze_add_driver(ze_offze_cpu)
target_link_libraries(ze_offze_cpu PRIVATE offze_strict OpenCL::OpenCL)
