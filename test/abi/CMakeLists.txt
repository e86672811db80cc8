offze_add_test(abi_layout SOURCES layout_test.c LIBRARIES offze)

file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/offze/*.h")
list(FILTER headers EXCLUDE REGEX "/algorithms\\.h$") # it has a library of its own
offze_register_test(abi_exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh" "${CMAKE_NM}"
  $<TARGET_FILE:offze> ${headers})
