# Gives the libraries, the commands, offze_add_kernels and offze_add_cuda_sources. It gives
# offze::fortran if that module was built: ask for it with find_package(offze COMPONENTS fortran).

include("${CMAKE_CURRENT_LIST_DIR}/offzeTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OffzeCuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OffzeKernels.cmake")

foreach(_offze_component IN LISTS offze_FIND_COMPONENTS)
  if(TARGET offze::${_offze_component})
    set(offze_${_offze_component}_FOUND TRUE)
  elseif(offze_FIND_REQUIRED_${_offze_component})
    set(offze_FOUND FALSE)
    set(offze_NOT_FOUND_MESSAGE "This installation of offze has no offze::${_offze_component}")
  endif()
endforeach()
