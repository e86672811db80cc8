# The module `offze`, in a library of its own so that liboffze needs no Fortran runtime. It is
# static, since a module's symbols and its .mod files belong to the compiler that made them.
file(GLOB sources CONFIGURE_DEPENDS *.f90)
add_library(offze_fortran STATIC ${sources})
set_source_files_properties(gfortran.f90 PROPERTIES Fortran_PREPROCESS ON)
add_library(offze::fortran ALIAS offze_fortran)
set_target_properties(offze_fortran PROPERTIES
  EXPORT_NAME fortran
  INTERFACE_OFFZE_FORTRAN ON
  COMPATIBLE_INTERFACE_BOOL OFFZE_FORTRAN
  POSITION_INDEPENDENT_CODE ON
  Fortran_MODULE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/modules")
target_include_directories(offze_fortran PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/modules>")
target_compile_definitions(offze_fortran INTERFACE OFFZE_FORTRAN)
target_link_libraries(offze_fortran PUBLIC offze::algorithms)
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  # Without -frecursive, gfortran may give a local array to all threads at once.
  target_compile_options(offze_fortran PRIVATE -std=f2018 -frecursive -Wall -Wextra
    $<$<BOOL:${OFFZE_WERROR}>:-Werror>)
endif()
