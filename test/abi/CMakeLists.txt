offze_add_test(abi_layout SOURCES layout_test.c LIBRARIES offze)

file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/offze/*.h")
list(FILTER headers EXCLUDE REGEX "/algorithms\\.h$") # it has a library of its own
offze_register_test(abi_exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh" "${CMAKE_NM}"
  $<TARGET_FILE:offze> ${headers})

offze_register_test(abi_unwind COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/unwind_test.sh" "${CMAKE_NM}"
  "${CMAKE_READELF}" $<TARGET_FILE:offze> $<TARGET_FILE:offze_tool>)
