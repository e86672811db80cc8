if(NOT TARGET offze::fortran)
  offze_skip_test(fortran "the Fortran module was not built")
  return()
endif()

offze_add_test(fortran_layout SOURCES layout_test.c layout.F90 LIBRARIES offze::fortran)
set_target_properties(test_fortran_layout PROPERTIES LINKER_LANGUAGE C)

offze_add_test(fortran_api SOURCES api_test.c checks.f90 arrays.f90 forms.f90 commands.f90
  stubs.f90 algorithms.f90 interop.f90 KERNELS sample.cl LIBRARIES offze::fortran LABELS device)
offze_add_kernels(test_fortran_api multiples.cl VARIANTS FACTOR=3,10)
set_target_properties(test_fortran_api PROPERTIES LINKER_LANGUAGE C)
# The expected values are exact, and gfortran 12 takes allocation on assignment for a stray read.
# gfortran 16 is surprised at an array of assumed size, which one test passes on purpose.
set(options -std=f2018 -Wno-compare-reals -Wno-uninitialized -Wno-surprising)
target_compile_options(test_fortran_api PRIVATE "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${options}>")

offze_register_test(fortran_compile COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/compile_test.sh"
  "$<TARGET_FILE:offze_bootstrap>" "${CMAKE_Fortran_COMPILER}"
  "$<TARGET_PROPERTY:offze_fortran,Fortran_MODULE_DIRECTORY>")
