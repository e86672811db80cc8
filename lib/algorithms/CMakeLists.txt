# Built on the public API alone. It is static, so a program carries only the kernels that it calls.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(offze_algorithms STATIC ${sources} $<TARGET_OBJECTS:offze_call_objects>)
add_library(offze::algorithms ALIAS offze_algorithms)
offze_set_source_options(offze_algorithms)
set_target_properties(offze_algorithms PROPERTIES EXPORT_NAME algorithms)
target_link_libraries(offze_algorithms PUBLIC offze::offze)

set(folder "${PROJECT_SOURCE_DIR}/kernels/algorithms")
target_include_directories(offze_algorithms PRIVATE "${folder}")
# The groups of a launch talk through atomic loads and stores, which OpenCL C 1.2 lacks.
function(add_algorithm variants)
  list(TRANSFORM ARGN PREPEND "${folder}/")
  offze_add_own_kernels(offze_algorithms ${ARGN} VARIANTS ${variants} OPTIONS -cl-std=CL2.0)
endfunction()
add_algorithm(T=int,uint,long,ulong,float,double region.cl)
add_algorithm(
  KIND=uint_sum,ulong_sum,float_sum,double_sum,uint_min,ulong_min,float_min,double_min scan.cl)
add_algorithm(FLAG=uchar,ushort,uint,ulong select.cl)
add_algorithm(KEY=uint,ulong sort.cl sort_small.cl)
