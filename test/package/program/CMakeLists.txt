cmake_minimum_required(VERSION 3.20)
project(program C)

find_package(offze 1.0 REQUIRED)

add_executable(program main.c)
target_link_libraries(program PRIVATE offze::offze)
offze_add_kernels(program table.cl)
