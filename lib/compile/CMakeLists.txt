offze_add_part(offze_compile offze_image)
target_include_directories(offze_compile_objects SYSTEM PRIVATE "${OFFZE_SPIRV_INCLUDE_DIR}")
offze_optimize_for_size(offze_compile_objects)
file(RELATIVE_PATH includes_from_bin
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
target_compile_definitions(offze_compile_objects PRIVATE
  "OFZ_INCLUDES_FROM_BIN=\"${includes_from_bin}\"")

# Each back end's library.c embeds the built-ins of its folder of kernels/.
target_compile_definitions(offze_compile_objects PRIVATE
  "OFZ_KERNELS_DIR=\"${PROJECT_SOURCE_DIR}/kernels\"")
foreach(back_end IN ITEMS cpu ptx)
  file(GLOB built_ins CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/${back_end}/*")
  set_source_files_properties(${back_end}/library.c PROPERTIES OBJECT_DEPENDS "${built_ins}")
endforeach()
