# `cpack` in the build folder makes a package for Debian 12.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The offze project")
set(CPACK_PACKAGE_DESCRIPTION
  "offze runs offline-compiled SPIR-V kernels from C and Fortran, on Intel GPUs
and, through drivers of its own, on CPUs and NVIDIA GPUs. This package has the
libraries, the headers and the offze command.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# dpkg-shlibdeps adds the linked libraries. These are what offze runs or opens, and what its headers
# and static library need.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-15, llvm-spirv-15, libze-dev, libffi-dev, zlib1g-dev")
if(TARGET ze_offze_cpu)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", gcc | c-compiler, libc6-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "spirv-tools")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "intel-opencl-icd, gfortran")

include(CPack)
