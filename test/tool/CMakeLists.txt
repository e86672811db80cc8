foreach(topic IN ITEMS compile frontend sources attributes stubs toolchain cmake inspect info
                       unlaunchable debug remedy)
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

if(TARGET ze_offze_cpu)
  add_library(faulty_driver MODULE faulty_driver.c)
  offze_set_test_options(faulty_driver)
  add_dependencies(faulty_driver ze_offze_cpu)
  target_compile_definitions(faulty_driver PRIVATE "CPU_DRIVER=\"$<TARGET_FILE:ze_offze_cpu>\"")
  target_link_libraries(faulty_driver PRIVATE offze_ze -Wl,--no-as-needed $<TARGET_FILE:ze_offze_cpu>)
  set_target_properties(faulty_driver PROPERTIES OUTPUT_NAME ze_offze_cpu
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/faulty")
  add_dependencies(test_tool_remedy faulty_driver)
endif()
target_compile_definitions(test_tool_remedy PRIVATE
  "FAULTY_DIR=\"${CMAKE_CURRENT_BINARY_DIR}/faulty\"")
