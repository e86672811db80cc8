# What execute.sh preloads. Each folder uses only those before it: machine, ir, decode, loader.
file(GLOB sources CONFIGURE_DEPENDS *.c machine/*.c ir/*.c decode/*.c loader/*.c)
add_library(intel_execute SHARED ${sources})
offze_set_test_options(intel_execute)
target_include_directories(intel_execute BEFORE PRIVATE .)

# Kernels spend their time here, whatever the type of the build. execute.sh checks for AVX2.
list(FILTER sources INCLUDE REGEX "/machine/[a-z_]+[.]c$")
set_source_files_properties(${sources} PROPERTIES
  COMPILE_OPTIONS "-O3;-march=haswell;-ffp-contract=off;-fno-math-errno;-fno-trapping-math")

# The library has the loader's own name, so it needs another by which to depend on the real one.
# This empty library gives that name, and serves the processes that use no Level Zero.
file(CONFIGURE OUTPUT empty.c CONTENT "extern int nothing;\n")
add_library(ze_real_loader SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
target_link_libraries(intel_execute PRIVATE ze_real_loader Threads::Threads m ${CMAKE_DL_LIBS})
target_link_options(intel_execute PRIVATE LINKER:--no-as-needed,--enable-new-dtags,-z,lazy)
set_target_properties(intel_execute PROPERTIES
  OUTPUT_NAME ze_loader SOVERSION 1 C_VISIBILITY_PRESET hidden)
set_target_properties(intel_execute ze_real_loader PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_subdirectory(tests)
