option(OFFZE_BUILD_FUZZERS "Build the libFuzzer targets, which need clang" OFF)
if(NOT OFFZE_BUILD_FUZZERS)
  return()
endif()

# The readers are compiled again, so that nothing else is instrumented.
set(lib "${PROJECT_SOURCE_DIR}/lib")
file(GLOB_RECURSE readers CONFIGURE_DEPENDS "${lib}/spirv/*.c")
add_library(offze_fuzzed OBJECT EXCLUDE_FROM_ALL ${readers}
  "${lib}/image/bundle.c" "${lib}/base/error.c" "${lib}/base/file.c" "${lib}/base/vector.c"
  "${lib}/base/intern.c" "${lib}/base/lock.c" "${lib}/base/arena.c")
target_link_libraries(offze_fuzzed PUBLIC ZLIB::ZLIB)
offze_set_source_options(offze_fuzzed)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(offze_fuzzed PUBLIC ${sanitizers})
target_link_options(offze_fuzzed PUBLIC ${sanitizers})

foreach(reader spirv bundle)
  add_executable(fuzz_${reader} ${reader}_fuzzer.c)
  offze_set_source_options(fuzz_${reader})
  target_link_libraries(fuzz_${reader} PRIVATE offze_fuzzed)
endforeach()
