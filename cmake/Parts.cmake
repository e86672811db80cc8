# How the project's own source is compiled.

function(offze_set_source_options target)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/lib")
  target_include_directories(${target} SYSTEM PRIVATE ${offze_dependency_folders})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections
    -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
    $<$<BOOL:${OFFZE_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
endfunction()

# offze_add_own_kernels(target file... [VARIANTS ...]) is for the kernels of the libraries. A program
# uses few of them.
set(OFFZE_INTEL_GPUS "" CACHE STRING "Intel GPUs that get images of the libraries' own kernels")
function(offze_add_own_kernels target)
  list(TRANSFORM OFFZE_INTEL_GPUS PREPEND --intel= OUTPUT_VARIABLE images)
  offze_add_kernels(${target} ${ARGN} OPTIONS --separate-kernels ${images})
endfunction()

# offze_add_part(name part...) makes the C files under this folder a static library, which depends
# on the parts named after it. Its objects are also in <name>_objects, for libraries to absorb.
function(offze_add_part name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_library(${name}_objects OBJECT ${sources})
  offze_set_source_options(${name}_objects)
  add_library(${name} STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${name}_objects>)
  set_target_properties(${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(${name} PUBLIC ${ARGN} Threads::Threads m ${CMAKE_DL_LIBS})
endfunction()
