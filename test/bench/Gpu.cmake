# What offze-bench needs for its GPU rows.

offze_add_kernels(offze-bench cg.cl)

# CUB tunes itself for each architecture that it is compiled for.
set(OFFZE_BENCH_CUDA_ARCHITECTURES 80 90 CACHE STRING "What the benchmark's CUDA peer is built for")
if(TARGET ze_offze_cuda AND OFFZE_NVCC)
  # nvcc refuses a host compiler that is newer than it knows, or absent.
  execute_process(COMMAND "${OFFZE_NVCC}" -E -x cu /dev/null
    RESULT_VARIABLE nvcc_status OUTPUT_QUIET ERROR_QUIET)
endif()
if(nvcc_status EQUAL 0)
  list(TRANSFORM OFFZE_BENCH_CUDA_ARCHITECTURES
    REPLACE "^(.+)$" "-gencode=arch=compute_\\1,code=[sm_\\1,compute_\\1]" OUTPUT_VARIABLE targets)
  foreach(peer IN ITEMS cuda plain)
    add_custom_command(OUTPUT "${peers}/${peer}.so"
      COMMAND "${OFFZE_NVCC}" -O3 -std=c++17 ${targets} -shared -Xcompiler=-fPIC
              "-I${CMAKE_CURRENT_SOURCE_DIR}/.." "${CMAKE_CURRENT_SOURCE_DIR}/peers/${peer}.cu"
              -o "${peers}/${peer}.so"
      DEPENDS peers/${peer}.cu contestant.h gpu_peer.h plain.h plain.cl VERBATIM)
    target_sources(offze-bench PRIVATE "${peers}/${peer}.so")
  endforeach()
endif()
