# Finds what the library needs, each in whatever prefix it has, and names all that is missing at once.
# Environment modules give their prefixes in CMAKE_PREFIX_PATH, or in CPATH and LIBRARY_PATH.

find_package(Threads REQUIRED)

# _offze_need(variable file debian conda spack) finds a header, or a library if the name has no suffix.
function(_offze_need variable file debian conda spack)
  if(file MATCHES "\\.h$")
    find_path(${variable} ${file} HINTS ENV CPATH ENV C_INCLUDE_PATH)
  else()
    find_library(${variable} ${file} HINTS ENV LIBRARY_PATH)
    set(file "lib${file}.so")
  endif()
  if(NOT ${variable})
    string(APPEND offze_missing "  ${file} (or set ${variable})\n"
      "      Debian: ${debian}; conda-forge: ${conda}; Spack: ${spack}\n")
    set(offze_missing "${offze_missing}" PARENT_SCOPE)
  endif()
endfunction()

set(offze_missing "")
_offze_need(OFFZE_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h
  libze-dev level-zero-devel oneapi-level-zero)
_offze_need(OFFZE_SPIRV_INCLUDE_DIR spirv/unified1/spirv.h
  spirv-headers spirv-headers "none, so unpack Khronos's SPIRV-Headers")
_offze_need(OFFZE_FFI_INCLUDE_DIR ffi.h libffi-dev libffi libffi)
_offze_need(OFFZE_FFI_LIBRARY ffi libffi-dev libffi libffi)
_offze_need(ZLIB_INCLUDE_DIR zlib.h zlib1g-dev zlib zlib)
_offze_need(ZLIB_LIBRARY z zlib1g-dev zlib zlib)
if(offze_missing)
  message(FATAL_ERROR "offze cannot be built without these. Install their packages and add their "
    "prefixes to CMAKE_PREFIX_PATH, or let cmake/quickstart fetch them.\n${offze_missing}")
endif()
find_package(ZLIB REQUIRED)

set(offze_dependency_folders "${OFFZE_LEVEL_ZERO_INCLUDE_DIR}" "${OFFZE_SPIRV_INCLUDE_DIR}"
  "${OFFZE_FFI_INCLUDE_DIR}" "${ZLIB_INCLUDE_DIR}")
