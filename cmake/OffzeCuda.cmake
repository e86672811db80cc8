# offze_add_cuda_sources(target file... [SEPARABLE] [OPTIONS option...])
#
# Compiles whole CUDA files with offze-cc, with the target's include folders and definitions, and
# links the target with them and with offze::cuda. docs/cuda.md has the details.

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/OffzeKernels.cmake")

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# Adds the object that offze-cc makes of the inputs to the target, and to the list `objects`.
function(_offze_add_cuda_object target name inputs options)
  get_target_property(folder ${target} BINARY_DIR)
  string(APPEND folder "/${target}.cuda")
  string(SHA1 hash "${inputs}") # two files may have one name
  string(SUBSTRING "${hash}" 0 8 hash)
  set(object "${folder}/${name}.${hash}$<CONFIG>.o")
  set(tracking "")
  if(NOT "-dlink" IN_LIST options)
    set(tracking DEPFILE "${object}.d")
    list(APPEND options -MD -MF "${object}.d")
  endif()
  add_custom_command(OUTPUT "${object}" ${tracking}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND offze::cc ${options} ${inputs} -o "${object}"
    DEPENDS ${inputs} offze::cc
    COMMENT "Compiling CUDA ${name} for ${target}"
    VERBATIM COMMAND_EXPAND_LISTS)
  target_sources(${target} PRIVATE "${object}")
  set(objects ${objects} "${object}" PARENT_SCOPE)

  # A custom command is seen only by the targets of its own folder.
  get_target_property(home ${target} SOURCE_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    add_custom_target(${target}_cuda_${hash} DEPENDS "${object}")
    add_dependencies(${target} ${target}_cuda_${hash})
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE ITEMS "")
      string(REPLACE "$<CONFIG>" "${configuration}" built "${object}")
      set_source_files_properties("${built}" TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
    endforeach()
  endif()
endfunction()

function(offze_add_cuda_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SEPARABLE" "" "OPTIONS")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "offze_add_cuda_sources: ${target} is not a target")
  elseif(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "offze_add_cuda_sources: no files were given for ${target}")
  elseif(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "offze_add_cuda_sources: add C to project()")
  endif()
  _offze_require_tools()

  set(options -Xcompiler=-fPIC)
  # A folder such as /usr/include must come after the C++ library, whose headers wrap those of C.
  list(TRANSFORM CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES REPLACE "[^A-Za-z0-9/_-]" "."
    OUTPUT_VARIABLE implicit)
  list(JOIN implicit "|" implicit)
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  _offze_append_flag(options -I "$<FILTER:${folders},EXCLUDE,^(${implicit})$>")
  _offze_append_flag(options -idirafter= "$<FILTER:${folders},INCLUDE,^(${implicit})$>")
  _offze_append_flag(options -D "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  list(APPEND options "$<$<CONFIG:Release>:-O3>" "$<$<CONFIG:RelWithDebInfo,MinSizeRel>:-O2>"
    "$<$<CONFIG:Debug,RelWithDebInfo>:-g>" "$<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-DNDEBUG>"
    ${OFFZE_KERNEL_OPTIONS} ${arg_OPTIONS})
  set(goal -c)
  if(arg_SEPARABLE)
    set(goal -dc)
  endif()
  set(objects "")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    _offze_find_input(file)
    cmake_path(GET file FILENAME name)
    _offze_add_cuda_object(${target} "${name}" "${file}" "${options};-x;cu;${goal}")
  endforeach()
  if(arg_SEPARABLE)
    _offze_add_cuda_object(${target} device_code "${objects}" "${options};-dlink")
  endif()

  # CMake chooses a linker by a target's sources, and objects do not count.
  get_target_property(folder ${target} BINARY_DIR)
  file(CONFIGURE OUTPUT "${folder}/${target}.cuda/link.c" CONTENT "typedef int offze_unused;\n")
  target_sources(${target} PRIVATE "${folder}/${target}.cuda/link.c")

  # As properties, since a target may use only one of the two forms of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES offze::cuda stdc++ m)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES offze::cuda stdc++ m)
endfunction()

cmake_policy(POP)
