# What is installed. Every path in it is relative, so the prefix can be moved.

include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/offze")
set(generated "${PROJECT_BINARY_DIR}/package")

file(RELATIVE_PATH lib_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_property(TARGET offze_tool APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${lib_from_bin}/offze")

install(TARGETS offze offze_static offze_algorithms offze_cuda offze_tool offze_cc EXPORT offze)
install(DIRECTORY include/offze TYPE INCLUDE)
install(FILES LICENSE README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

foreach(driver IN ITEMS ze_offze_cpu ze_offze_cuda)
  if(TARGET ${driver})
    install(TARGETS ${driver} DESTINATION "${CMAKE_INSTALL_LIBDIR}/offze")
  endif()
endforeach()

if(TARGET offze_fortran)
  # Module files belong to one compiler and machine, so they are not with the headers.
  set(module_folder "${CMAKE_INSTALL_LIBDIR}/offze/fortran")
  get_target_property(built_modules offze_fortran Fortran_MODULE_DIRECTORY)
  install(TARGETS offze_fortran EXPORT offze INCLUDES DESTINATION "${module_folder}")
  install(DIRECTORY "${built_modules}/" DESTINATION "${module_folder}"
    FILES_MATCHING PATTERN "*.mod")
endif()

install(EXPORT offze NAMESPACE offze:: FILE offzeTargets.cmake DESTINATION "${package_folder}")
# A program that asks for an earlier release builds with this one.
write_basic_package_version_file("${generated}/offzeConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion)
install(FILES cmake/offzeConfig.cmake cmake/OffzeCuda.cmake cmake/OffzeKernels.cmake
  "${generated}/offzeConfigVersion.cmake" DESTINATION "${package_folder}")

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
  BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" OUTPUT_VARIABLE pc_prefix)
foreach(folder IN ITEMS BINDIR INCLUDEDIR LIBDIR)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_${folder}
    BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE pc_${folder})
endforeach()
configure_file(cmake/offze.pc.in "${generated}/offze.pc" @ONLY)
install(FILES "${generated}/offze.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
