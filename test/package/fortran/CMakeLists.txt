# Builds the Fortran example in the folder EXAMPLE with an installed offze.
cmake_minimum_required(VERSION 3.20)
project(fortran C Fortran)

find_package(offze REQUIRED COMPONENTS fortran)

add_executable(wave "${EXAMPLE}/wave.f90")
target_link_libraries(wave PRIVATE offze::fortran)
target_compile_definitions(wave PRIVATE $<$<COMPILE_LANGUAGE:C>:ONLY_FOR_C>)
offze_add_kernels(wave "${EXAMPLE}/wave.cl")
