# Built on the public API alone. It is static, so a program carries only the kernels that it calls.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(offze_algorithms STATIC ${sources} $<TARGET_OBJECTS:offze_call_objects>)
add_library(offze::algorithms ALIAS offze_algorithms)
offze_set_source_options(offze_algorithms)
set_target_properties(offze_algorithms PROPERTIES EXPORT_NAME algorithms)
target_link_libraries(offze_algorithms PUBLIC offze::offze)

set(folder "${PROJECT_SOURCE_DIR}/kernels/algorithms")
target_include_directories(offze_algorithms PRIVATE "${folder}")
offze_add_own_kernels(offze_algorithms "${folder}/scan.cl" "${folder}/region.cl"
  VARIANTS T=int,uint,long,ulong,float,double)
offze_add_own_kernels(offze_algorithms "${folder}/select.cl" VARIANTS FLAG=uchar,ushort,uint,ulong)
offze_add_own_kernels(offze_algorithms "${folder}/sort.cl" VARIANTS KEY=uint,ulong)
