option(OFFZE_BUILD_CUDA "Build the NVIDIA driver where CUDA's headers are found" ON)
if(NOT OFFZE_BUILD_CUDA)
  return()
endif()

# Only the header is needed: the driver opens libcuda at run time.
find_program(OFFZE_NVCC nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH
             PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
get_filename_component(nvcc_folder "${OFFZE_NVCC}" DIRECTORY)
find_path(OFFZE_CUDA_INCLUDE_DIR cuda.h
          HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH "${nvcc_folder}/.."
          PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES include)
if(OFFZE_CUDA_INCLUDE_DIR)
  file(STRINGS "${OFFZE_CUDA_INCLUDE_DIR}/cuda.h" cuda_version REGEX "^#define CUDA_VERSION ")
  string(REGEX MATCH "[0-9]+" cuda_version "${cuda_version}")
endif()
if(NOT cuda_version GREATER_EQUAL 12000)
  message(STATUS "offze: no cuda.h of CUDA 12 or later, so no NVIDIA driver")
  return()
endif()

offze_add_driver(ze_offze_cuda)
target_include_directories(ze_offze_cuda SYSTEM PRIVATE "${OFFZE_CUDA_INCLUDE_DIR}")
