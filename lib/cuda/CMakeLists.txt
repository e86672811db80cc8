# CUDA's runtime API, on the public API alone. It is shared, so that a program and its plug-ins have
# the same streams, kernels and errors.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(offze_cuda SHARED ${sources})
add_library(offze::cuda ALIAS offze_cuda)
offze_set_source_options(offze_cuda)
target_compile_definitions(offze_cuda PRIVATE OFFZE_CUDA_NO_SITES)
target_link_libraries(offze_cuda PUBLIC offze::offze PRIVATE -pthread ${CMAKE_DL_LIBS})
target_include_directories(offze_cuda INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/offze/cuda>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/offze/cuda>")

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(offze_cuda PROPERTIES
  EXPORT_NAME cuda INSTALL_RPATH "$ORIGIN" LINK_DEPENDS "${exports}"
  VERSION "${PROJECT_VERSION}" SOVERSION "${PROJECT_VERSION_MAJOR}")
target_link_options(offze_cuda PRIVATE
  "LINKER:--version-script=${exports}" LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
