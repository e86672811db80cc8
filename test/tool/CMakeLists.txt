foreach(topic IN ITEMS compile sources attributes stubs toolchain cmake inspect info unlaunchable
                       debug)
  offze_add_test(tool_${topic} SOURCES ${topic}_test.c LIBRARIES offze_compile)
  add_dependencies(test_tool_${topic} offze_tool)
  target_compile_definitions(test_tool_${topic} PRIVATE
    "TOOL=\"$<TARGET_FILE:offze_tool>\"" "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
    "CMAKE=\"${CMAKE_COMMAND}\"")
endforeach()
target_compile_definitions(test_tool_debug PRIVATE "LIBRARY_DIR=\"$<TARGET_FILE_DIR:offze>\"")
target_link_libraries(test_tool_info PRIVATE offze)
target_link_libraries(test_tool_unlaunchable PRIVATE offze_static)

offze_register_test(tool_selftest COMMAND offze_tool selftest LABELS device)
