offze_add_part(offze_compile offze_image)
file(RELATIVE_PATH includes_from_bin
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
target_compile_definitions(offze_compile_objects PRIVATE
  "OFZ_INCLUDES_FROM_BIN=\"${includes_from_bin}\"")

# See embed.h.
set(folder "${PROJECT_SOURCE_DIR}/kernels/built_ins")
target_compile_definitions(offze_compile_objects PRIVATE "OFZ_BUILT_INS_DIR=\"${folder}\"")
target_include_directories(offze_compile_objects PRIVATE "${folder}")
target_include_directories(offze_compile INTERFACE "${folder}")
file(GLOB built_ins CONFIGURE_DEPENDS "${folder}/*")
set_source_files_properties(cpu/lower.c ptx/lower.c translate/translate.c PROPERTIES
  OBJECT_DEPENDS "${built_ins}")
