# Adds the Fortran module, or says why not. CMake needs a language enabled in the topmost folder
# that uses it, so a parent project enables Fortran itself.

option(OFFZE_BUILD_FORTRAN "Build the Fortran module, where there is a compiler" ON)

if(OFFZE_BUILD_FORTRAN AND offze_is_top_level)
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  else()
    unset(CMAKE_Fortran_COMPILER CACHE) # so that one which is installed later is found
  endif()
endif()

if(NOT OFFZE_BUILD_FORTRAN)
  return()
elseif(NOT CMAKE_Fortran_COMPILER_LOADED)
  message(STATUS "offze: Fortran is not enabled or has no compiler, so the module is left out")
elseif(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU" AND CMAKE_Fortran_COMPILER_VERSION VERSION_LESS 12)
  message(STATUS "offze: gfortran is older than 12, so the Fortran module is left out")
else()
  add_subdirectory(lib/fortran)
endif()
