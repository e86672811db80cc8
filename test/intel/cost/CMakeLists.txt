# The programs that count.sh runs.
find_path(OFFZE_VALGRIND_INCLUDE_DIR valgrind/callgrind.h)
if(NOT OFFZE_VALGRIND_INCLUDE_DIR)
  return()
endif()

add_library(intel_cost_main OBJECT main.c)
offze_set_source_options(intel_cost_main)
target_include_directories(intel_cost_main SYSTEM PRIVATE "${OFFZE_VALGRIND_INCLUDE_DIR}")

add_executable(intel_cost offze.c offze_loops.c raw.c level_zero.c raw_loops.c)
offze_set_source_options(intel_cost)
target_link_libraries(intel_cost PRIVATE
  intel_cost_main offze "${OFFZE_LEVEL_ZERO_LOADER}" ${CMAKE_DL_LIBS})
offze_add_kernels(intel_cost step.cl OPTIONS --no-native)

add_executable(intel_cost_cuda)
target_link_libraries(intel_cost_cuda PRIVATE intel_cost_main)
offze_add_cuda_sources(intel_cost_cuda cuda.cu OPTIONS -O2 --no-native)

find_program(OFFZE_DPCPP icpx DOC "DPC++, for the benchmarks' SYCL peers")
if(OFFZE_DPCPP)
  get_filename_component(dpcpp_folder "${OFFZE_DPCPP}" DIRECTORY)
  set(program "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/intel_cost_dpcpp")
  add_custom_command(OUTPUT "${program}"
    COMMAND "${OFFZE_DPCPP}" -fsycl -O3 -DNDEBUG -Wno-deprecated-declarations
            "-Wl,--disable-new-dtags,-rpath,${dpcpp_folder}/../lib"
            "${CMAKE_CURRENT_SOURCE_DIR}/dpcpp.cpp" $<TARGET_OBJECTS:intel_cost_main> -o "${program}"
    DEPENDS dpcpp.cpp side.h intel_cost_main $<TARGET_OBJECTS:intel_cost_main> VERBATIM)
  add_custom_target(intel_cost_peer ALL DEPENDS "${program}")
endif()

# Outside callgrind this only shows that the driver accepts every step.
offze_register_test(intel_current_cost LABELS intel
  COMMAND "${capture}" --current bmg $<TARGET_FILE:intel_cost>)
