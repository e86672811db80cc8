# offze_add_example(name kernels source...) builds bin/<name>.
function(offze_add_example name kernels)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_compile_options(${name} PRIVATE
    "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wconversion;-Wshadow>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-Wall;-Wextra;-std=f2018>"
    $<$<BOOL:${OFFZE_WERROR}>:-Werror>)
  target_link_libraries(${name} PRIVATE offze::offze m)
  offze_add_kernels(${name} ${kernels})
endfunction()

foreach(name saxpy cg nbody subscriber print_graph round_trip pump linear_ids)
  offze_add_example(${name} ${name}/${name}.cl ${name}/${name}.c)
endforeach()
target_include_directories(round_trip SYSTEM PRIVATE "${OFFZE_LEVEL_ZERO_INCLUDE_DIR}")
offze_add_example(heat heat/heat.cl heat/heat.c heat/plate.c)
offze_add_example(particles particles/particles.cl particles/particles.c)
target_link_libraries(particles PRIVATE offze::algorithms)
offze_add_example(tutorial tutorial/smooth.cl tutorial/tutorial.c)
add_subdirectory(vendor)

add_executable(histogram)
offze_add_cuda_sources(histogram histogram/histogram.cu OPTIONS -Xcompiler=-Wall,-Wextra)
if(NOT OFFZE_BUILD_TESTS) # to build offze needs no C++ library
  set_target_properties(histogram PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  offze_add_example(heat_mpi heat/heat.cl heat/heat_mpi.c heat/plate.c)
  target_link_libraries(heat_mpi PRIVATE MPI::MPI_C)
else()
  message(STATUS "offze: no MPI, so the example heat_mpi is left out")
endif()

find_package(LAPACK QUIET)
if(LAPACK_FOUND)
  offze_add_example(lapack lapack/lapack.cl lapack/lapack.c)
  target_link_libraries(lapack PRIVATE LAPACK::LAPACK)
else()
  message(STATUS "offze: no LAPACK, so the example lapack is left out")
endif()

if(TARGET offze::fortran)
  offze_add_example(wave wave/wave.cl wave/wave.f90)
  target_link_libraries(wave PRIVATE offze::fortran)
else()
  message(STATUS "offze: no Fortran module, so the example wave is left out")
endif()
