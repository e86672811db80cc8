file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(offze-bench ${sources} "${PROJECT_SOURCE_DIR}/lib/base/json.c")
offze_set_source_options(offze-bench)
target_link_libraries(offze-bench PRIVATE offze::algorithms m)
offze_add_kernels(offze-bench kernels.cl plain.cl)

offze_register_test(bench COMMAND offze-bench --quick)
foreach(name IN ITEMS reduce scan sort)
  offze_register_test(bench_first_${name} COMMAND offze-bench --first-use ${name})
endforeach()

# Each peer is a module, so that one whose libraries are absent at run time is only a skipped row.
set(peers "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/offze-bench.peers")
file(MAKE_DIRECTORY "${peers}")

function(offze_add_peer name source)
  add_library(peer_${name} MODULE peers/${source})
  offze_set_source_options(peer_${name})
  target_include_directories(peer_${name} PRIVATE ..)
  target_link_libraries(peer_${name} PRIVATE ${ARGN})
  set_target_properties(peer_${name} PROPERTIES
    OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${peers}" C_VISIBILITY_PRESET default)
  add_dependencies(offze-bench peer_${name})
endfunction()

find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
  offze_add_peer(openmp openmp.c OpenMP::OpenMP_C m)
  # ISO C would otherwise forbid fused multiply-adds and vector square roots.
  target_compile_options(peer_openmp PRIVATE -O3 -march=native -ffp-contract=fast -fno-math-errno)
endif()

find_package(OpenCL 2.0 QUIET)
if(OpenCL_FOUND)
  offze_add_peer(pocl opencl.c OpenCL::OpenCL)
  offze_add_peer(intel opencl.c OpenCL::OpenCL)
  target_compile_definitions(peer_pocl PRIVATE "PLATFORM=\"Portable Computing Language\"")
  target_compile_definitions(peer_intel PRIVATE "PLATFORM=\"Intel(R) OpenCL\"")
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
  set_source_files_properties(peers/opencl.c PROPERTIES
    COMPILE_DEFINITIONS "OFZ_BUILT_INS_DIR=\"${folder}\""
    OBJECT_DEPENDS "${folder}/plain.cl;${folder}/peers/plain_opencl.cl")
endif()

find_program(OFFZE_DPCPP icpx DOC "DPC++, for the benchmark's SYCL peer")
if(OFFZE_DPCPP)
  get_filename_component(dpcpp_folder "${OFFZE_DPCPP}" DIRECTORY)
  add_custom_command(OUTPUT "${peers}/sycl.so"
    COMMAND "${OFFZE_DPCPP}" -fsycl -O3 -shared -fPIC "-I${CMAKE_CURRENT_SOURCE_DIR}/.."
            "-Wl,-rpath,${dpcpp_folder}/../lib" "${CMAKE_CURRENT_SOURCE_DIR}/peers/sycl.cpp"
            -o "${peers}/sycl.so"
    DEPENDS peers/sycl.cpp contestant.h VERBATIM)
  target_sources(offze-bench PRIVATE "${peers}/sycl.so")
endif()

include(Gpu.cmake)
