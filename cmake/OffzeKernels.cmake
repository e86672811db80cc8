# offze_add_kernels(target file...
#                   [INCLUDE_DIRECTORIES folder...] [DEFINITIONS name[=value]...]
#                   [OPTIONS option...] [NAME name] [PREFIX prefix]
#                   [LINK file...] [VARIANTS name=value,value...])
#
# Compiles OpenCL C or SPIR-V files and embeds them in the target, whose sources can then include
# "<base name>.offze.h" or, in Fortran, use "<base name>_kernels". docs/commands.md has the details.

include_guard(GLOBAL)

# The functions keep these policies, whatever the caller's are.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# `offze compile` looks for its tools when it runs. This says sooner that it will find none.
function(_offze_require_tools)
  get_property(has_checked GLOBAL PROPERTY OFFZE_HAS_CHECKED_TOOLS)
  if(has_checked)
    return()
  endif()
  set_property(GLOBAL PROPERTY OFFZE_HAS_CHECKED_TOOLS TRUE)
  set(places "$ENV{PATH}")
  set(version "[0-9]*")
  if("$ENV{OFFZE_LLVM}" MATCHES "^[0-9]+$")
    set(version "$ENV{OFFZE_LLVM}")
  elseif(NOT "$ENV{OFFZE_LLVM}" STREQUAL "")
    set(places "$ENV{OFFZE_LLVM}")
  endif()

  set(missing clang llvm-spirv)
  string(REPLACE ":" ";" folders "${places}")
  foreach(folder IN LISTS folders)
    if(EXISTS "${folder}/icx")
      return()
    endif()
    foreach(tool IN LISTS missing)
      file(GLOB found "${folder}/${tool}" "${folder}/${tool}-${version}")
      if(found)
        list(REMOVE_ITEM missing ${tool})
      endif()
    endforeach()
  endforeach()
  if(missing)
    list(JOIN missing " and no " missing)
    message(FATAL_ERROR "offze finds no ${missing}, and so cannot compile kernels. It looked in "
      "${places}. Install clang and llvm-spirv of one version, such as Debian's clang-15 and "
      "llvm-spirv-15, or put oneAPI's icx in PATH. OFFZE_LLVM may name the folder of either.")
  endif()
endfunction()

# Gives the target's outputs one name each, and says so if two files want the same.
function(_offze_claim_name target name file)
  get_property(owner TARGET ${target} PROPERTY "OFFZE_KERNELS_${name}")
  if(owner)
    message(FATAL_ERROR "offze_add_kernels: ${owner} and ${file} would both make ${name}.offze.h "
      "for ${target}. Add one of them in a call of its own, with NAME <another name>.")
  endif()
  set_property(TARGET ${target} PROPERTY "OFFZE_KERNELS_${name}" "${file}")
endfunction()

function(_offze_add_kernel_file target file name linked)
  _offze_claim_name(${target} "${name}" "${file}")
  get_target_property(folder ${target} BINARY_DIR)
  string(APPEND folder "/${target}.kernels")
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations)
    string(APPEND folder "/$<CONFIG>")
  endif()
  set(bundle "${folder}/${name}.offze")
  set(sources "${bundle}.h" "${bundle}.c")
  set(module "")

  get_target_property(fortran_sources ${target} SOURCES)
  list(FILTER fortran_sources INCLUDE REGEX "\\.[fF](90|95|03|08|or)?$")
  if(fortran_sources)
    set(module "${bundle}.f90")
    list(APPEND ARGN --fortran "${module}")
    # offze::fortran gives this property: a target that lacks it could not compile the stubs.
    target_sources(${target} PRIVATE
      "$<$<BOOL:$<TARGET_PROPERTY:${target},OFFZE_FORTRAN>>:${module}>")
  endif()

  get_target_property(type ${target} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    list(APPEND ARGN --export)
  endif()
  if(NOT file MATCHES "\\.(spv|offze)$")
    _offze_require_tools()
  endif()

  # The library has kernels of its own, so its build cannot wait for the full command.
  set(tool offze::tool)
  if(TARGET offze_bootstrap)
    set(tool offze_bootstrap)
  endif()

  # CMake 3.25 crashes on a depfile in a build across configurations. There, an output that is
  # never made has the kernels compiled every time.
  set(tracking DEPFILE "${bundle}.d")
  if(has_configurations AND CMAKE_CROSS_CONFIGS)
    set(tracking "${bundle}.never")
  endif()

  add_custom_command(OUTPUT "${bundle}" ${sources} ${module} ${tracking}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND ${tool} compile "${file}" -o "${bundle}" --header "${bundle}.h" --source "${bundle}.c"
            --depfile "${bundle}.d" --plain-colons "--name=${name}" ${ARGN}
    DEPENDS "${file}" ${linked} ${tool}
    COMMENT "Compiling kernels ${name}.offze for ${target}"
    VERBATIM COMMAND_EXPAND_LISTS)
  target_sources(${target} PRIVATE ${sources})

  # The targets that link a library can launch its kernels.
  if(type STREQUAL "EXECUTABLE")
    target_include_directories(${target} PRIVATE "${folder}")
  else()
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  endif()

  # A custom command is seen only by the targets of its own folder.
  get_target_property(home ${target} SOURCE_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    string(MAKE_C_IDENTIFIER "${target}_${name}_kernels" maker)
    add_custom_target(${maker} DEPENDS "${bundle}")
    add_dependencies(${target} ${maker})
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "")
      string(REPLACE "$<CONFIG>" "${configuration}" files "${sources};${module}")
      set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
    endforeach()
  endif()
endfunction()

# A value that is a generator expression may give any number of items, or none.
function(_offze_append_flag list flag value)
  if(value MATCHES "^\\$<")
    set(${list} ${${list}} "$<$<BOOL:${value}>:${flag}$<JOIN:${value},$<SEMICOLON>${flag}>>"
      PARENT_SCOPE)
  else()
    set(${list} ${${list}} "${flag}${value}" PARENT_SCOPE)
  endif()
endfunction()

# As for any source, a relative path that is not in the source folder may be generated in the build's.
function(_offze_find_input variable)
  cmake_path(ABSOLUTE_PATH ${variable} NORMALIZE OUTPUT_VARIABLE path)
  cmake_path(ABSOLUTE_PATH ${variable} BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
    OUTPUT_VARIABLE built)
  get_source_file_property(is_generated "${built}" GENERATED)
  if(NOT EXISTS "${path}" AND (is_generated OR EXISTS "${built}"))
    set(path "${built}")
  endif()
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

function(offze_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;PREFIX;VARIANTS"
    "INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS;LINK")
  list(LENGTH arg_UNPARSED_ARGUMENTS file_count)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "offze_add_kernels: ${target} is not a target")
  elseif(file_count EQUAL 0)
    message(FATAL_ERROR "offze_add_kernels: no files were given for ${target}")
  elseif(DEFINED arg_NAME AND file_count GREATER 1)
    message(FATAL_ERROR "offze_add_kernels: NAME is for one file, not ${file_count}")
  elseif(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "offze_add_kernels: kernels are embedded as C, so add C to project()")
  endif()

  set(options "")
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    if(NOT folder MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    endif()
    _offze_append_flag(options -I "${folder}")
  endforeach()
  foreach(definition IN LISTS arg_DEFINITIONS)
    string(REGEX REPLACE "^-D" "" definition "${definition}")
    _offze_append_flag(options -D "${definition}")
  endforeach()
  set(linked "")
  foreach(file IN LISTS arg_LINK)
    _offze_find_input(file)
    list(APPEND linked "${file}")
  endforeach()
  list(APPEND options ${linked})
  if(DEFINED arg_VARIANTS)
    list(APPEND options "--variants=${arg_VARIANTS}")
  endif()
  if(DEFINED arg_PREFIX)
    list(APPEND options "--prefix=${arg_PREFIX}")
  endif()

  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    _offze_find_input(file)
    cmake_path(GET file STEM LAST_ONLY name)
    if(DEFINED arg_NAME)
      set(name "${arg_NAME}")
    endif()
    _offze_add_kernel_file(${target} "${file}" "${name}" "${linked}"
      ${options} ${OFFZE_KERNEL_OPTIONS} ${arg_OPTIONS})
  endforeach()
endfunction()

cmake_policy(POP)
