# Links the program in the folder PROGRAM with the static library.
cmake_minimum_required(VERSION 3.20)
project(static C)

find_package(offze REQUIRED)

file(GLOB kernels "${PROGRAM}/*.cl")
get_filename_component(name "${PROGRAM}" NAME)
add_executable(${name} "${PROGRAM}/main.c")
target_link_libraries(${name} PRIVATE offze::static m)
offze_add_kernels(${name} ${kernels})
